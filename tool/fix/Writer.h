#pragma once

#include "checks/base/edit/ChangeSet.h"

namespace clang::tidy::cuda::tool {

/// Writes all of `Changes` or none. New contents are complete on disk before
/// any file is replaced, and signals wait until the last one is.
llvm::Error writeChanges(llvm::ArrayRef<FileChange> Changes);

} // namespace clang::tidy::cuda::tool
