// Finds read-only loads of memory that the same kernel wrote before them, by
// stepping through device code and its callees with unknowns for values.

#ifndef CUDA_TIDY_CHECKS_LOAD_STALELOADS_H
#define CUDA_TIDY_CHECKS_LOAD_STALELOADS_H

#include "checks/analysis/Program.h"

namespace clang::tidy::cuda::analysis {

struct StaleLoad {
  const CallExpr *Load;
  /// The function that holds `Load`.
  const FunctionDecl *Function;
  /// `Load`, or the call that leads to it if it lies in a library.
  SourceLocation Loc;
  SourceLocation Write;
  /// Whether another call reaches it with memory that was not written.
  bool HasSoundCallers = false;
};

std::vector<StaleLoad> findStaleLoads(Program &Code);

} // namespace clang::tidy::cuda::analysis

#endif
