#pragma once

#include "checks/base/cuda/Job.h"
#include "checks/base/edit/ChangeSet.h"

namespace clang::tidy::cuda::tool {

/// Whether the changes include the runtime, or the jobs do already.
bool needsRuntime(ArrayRef<FileChange> Changes, ArrayRef<Job> Jobs);

/// Adds a copy of the runtime as `Folder/cufetch`, and points the includes that
/// `Changes` add at it by relative paths.
llvm::Error vendorRuntime(llvm::StringRef Folder, FileStore &Files,
                          std::vector<FileChange> &Changes);

} // namespace clang::tidy::cuda::tool
