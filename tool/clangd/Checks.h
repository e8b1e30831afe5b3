// Runs our checks inside clangd.

#ifndef CUDA_TIDY_TOOL_CLANGD_CHECKS_H
#define CUDA_TIDY_TOOL_CLANGD_CHECKS_H

#include "clang-tidy/ClangTidyOptions.h"

namespace clang::tidy::cuda::editor {

inline bool isOurs(llvm::StringRef Check) { return Check.starts_with("cuda-"); }

/// Registers each of our checks again, in a form that suits clangd. Call it
/// from `main`, when the originals have been registered.
void adaptChecks();

/// Turns on the checks that cuda-tidy would run on `File`.
void enableChecks(ClangTidyOptions &Options, llvm::StringRef File);

} // namespace clang::tidy::cuda::editor

#endif
