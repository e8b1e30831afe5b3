#ifndef CUDA_TIDY_TOOL_ANALYSIS_OBSOLETEFLAGS_H
#define CUDA_TIDY_TOOL_ANALYSIS_OBSOLETEFLAGS_H

#include "tool/Finding.h"
#include "tool/input/Job.h"

namespace clang::tidy::cuda::tool {

/// The part of `cuda-removed-api` that is in the commands: targets and
/// standards that the toolkit no longer takes. Each is reported once.
std::vector<Finding> findObsoleteFlags(llvm::ArrayRef<Job> Jobs);

} // namespace clang::tidy::cuda::tool

#endif
