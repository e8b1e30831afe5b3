// Runs the barriers and warp operations of one witness, and finds those at
// which a thread is missing.

#pragma once

#include "checks/base/flow/trace/Witness.h"
#include "llvm/ADT/MapVector.h"

namespace clang::tidy::cuda {

struct Absence {
  const Event *At;
  /// The condition that keeps a thread away. Null if the thread is there, and
  /// the mask lacks it.
  const Path *Cause;
};

struct Absences {
  llvm::MapVector<SourceLocation, Absence> Found;
  /// Those that some thread has reached.
  llvm::DenseSet<SourceLocation> Reached;

  /// A thread that only leaves the kernel is not waited for, and counts only
  /// with `CountsExits`.
  void add(const Trace &Run, Witness &Example, bool CountsExits);
};

inline bool isMeeting(const Event &One) {
  return One.Kind == Event::Barrier ||
         (One.Kind == Event::WarpOperation && One.Held);
}

} // namespace clang::tidy::cuda
