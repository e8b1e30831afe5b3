#pragma once

#include "checks/base/edit/ChangeSet.h"

namespace clang::tidy::cuda::tool {

/// A unified diff that `patch -p1` and `git apply` take in the working folder.
void printDiff(const FileChange &Change, llvm::raw_ostream &Out);

} // namespace clang::tidy::cuda::tool
