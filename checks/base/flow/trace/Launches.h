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

  /// Whether a launch is seen to give it a number that suits the block.
  bool isRound(const Atom &Input) const;
  /// Whether the launches' constants keep all threads from it.
  bool rulesOut(const Path *When) const;

  /// The run with large round inputs, and a few more that get to the events for
  /// which `IsWanted`, or out of a loop that they are in.
  std::vector<Witness>
  witnesses(Shape Block, llvm::function_ref<bool(const Event &)> IsWanted,
            bool InventsData = false) const;

private:
  void readArguments(unsigned Index, ArrayRef<Occurrence<CallExpr>> Calls,
                     Program &Code);
  void guessShapes(Shape Partial, unsigned MostThreads);
  bool staysInBounds(Shape Block) const;

  Trace &Run;
  /// Parameters, with the offset of a field.
  llvm::DenseSet<std::pair<const VarDecl *, int64_t>> Round;
};

/// The size of a shared variable; 0 if the launch gives it.
int64_t sizeOfShared(const Object &Shared);

} // namespace clang::tidy::cuda
