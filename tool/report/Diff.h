#pragma once

#include "checks/base/edit/ChangeSet.h"

namespace clang::tidy::cuda::tool {

/// A unified diff that `patch -p1` and `git apply` take in `Root`. If that is
/// empty, it is the working folder, or the nearest above that holds all files.
void printDiff(ArrayRef<FileChange> Changes, StringRef Root,
               llvm::raw_ostream &Out);

} // namespace clang::tidy::cuda::tool
