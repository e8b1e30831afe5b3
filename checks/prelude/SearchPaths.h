#ifndef CUDA_TIDY_CHECKS_PRELUDE_SEARCHPATHS_H
#define CUDA_TIDY_CHECKS_PRELUDE_SEARCHPATHS_H

#include "llvm/ADT/StringRef.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace clang::tidy::cuda {

/// The searched folder that holds the CUDA runtime's headers; empty if none.
llvm::StringRef toolkitIncludeFolder(const Preprocessor &PP);

/// Searches `include/cccl` as nvcc does, the prelude's `wrappers/` before it,
/// and the stand-ins in the prelude's `missing/` when all else fails.
void extendSearchPaths(Preprocessor &PP);

} // namespace clang::tidy::cuda

#endif
