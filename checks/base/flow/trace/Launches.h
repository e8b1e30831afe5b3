// How a traced kernel is launched, or may be.

#pragma once

#include "checks/base/flow/Program.h"
#include "checks/base/flow/trace/Witness.h"

namespace clang::tidy::cuda {

class Launches {
public:
  Launches(Trace &Run, Program &Code);

  Arguments Given;
  /// Those of the launches in sight, or of CUB's classes. Where neither tells,
  /// the usual ones that keep within the kernel's bounds and its shared arrays.
  /// The likeliest comes first.
  std::vector<Shape> Shapes;
  bool IsShapeKnown = false;

  /// The run with large round inputs, and a few more that get to the events for
  /// which `IsWanted`, or out of a loop that they are in.
  std::vector<Witness>
  witnesses(Shape Block, llvm::function_ref<bool(const Event &)> IsWanted,
            bool InventsData = false) const;

private:
  void guessShapes(Shape Partial, unsigned MostThreads);
  bool staysInBounds(Shape Block) const;

  Trace &Run;
};

/// The size of a shared variable; 0 if the launch gives it.
int64_t sizeOfShared(const Object &Shared);

} // namespace clang::tidy::cuda
