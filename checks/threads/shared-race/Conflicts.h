// Runs the shared memory accesses of one witness, and finds those that race.

#pragma once

#include "checks/base/flow/trace/Witness.h"
#include "llvm/ADT/MapVector.h"

namespace clang::tidy::cuda {

/// A write and a read of one cell by two threads, in either order.
struct Conflict {
  const Event *Earlier, *Later;

  bool CrossesWarps;
  /// The first event since the last barrier.
  const Event *Phase;
};

struct Conflicts {
  using Places = std::pair<SourceLocation, SourceLocation>;

  llvm::MapVector<Places, Conflict> Found;
  /// The accesses that some thread has made.
  llvm::DenseSet<SourceLocation> Made;

  void add(Trace &Run, Witness &Example);
};

/// Whether a thread surely reads a cell of the object that none ever writes.
bool readsUnwritten(const Object &Shared, Trace &Run, Witness &Example);

inline bool isSharedAccess(const Event &One) {
  return One.isAccess() && One.Address->Base->Space == Object::Shared &&
         One.Address->Base->Variable;
}

} // namespace clang::tidy::cuda
