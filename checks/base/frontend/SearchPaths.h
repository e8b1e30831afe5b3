#pragma once

#include "checks/base/source/IncludeGraph.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda {

/// The searched folder that holds the CUDA runtime's headers; empty if none.
llvm::StringRef toolkitIncludeFolder(const Preprocessor &PP);
/// Whether that is of CUDA 13 or later, with CUB and Thrust 3.
bool hasCcclFolder(const Preprocessor &PP);

/// The folders that this parse searches, in order.
SearchPath searchPathOf(const Preprocessor &PP);

/// Searches `include/cccl` as nvcc does, the prelude's `wrappers/` before it,
/// and the stand-ins in the prelude's `missing/` when all else fails.
void extendSearchPaths(Preprocessor &PP);

} // namespace clang::tidy::cuda
