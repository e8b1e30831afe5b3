#ifndef CUDA_TIDY_TOOL_REPORT_DIFF_H
#define CUDA_TIDY_TOOL_REPORT_DIFF_H

#include "tool/fix/ChangeSet.h"

namespace clang::tidy::cuda::tool {

/// A unified diff that `patch -p1` and `git apply` take in the working folder.
void printDiff(const FileChange &Change, llvm::raw_ostream &Out);

} // namespace clang::tidy::cuda::tool

#endif
