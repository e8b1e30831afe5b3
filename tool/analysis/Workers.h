#ifndef CUDA_TIDY_TOOL_ANALYSIS_WORKERS_H
#define CUDA_TIDY_TOOL_ANALYSIS_WORKERS_H

#include "tool/analysis/Analysis.h"

namespace clang::tidy::cuda::tool {

/// Analyses each job in a process of its own, so that a crash costs one file.
/// The results are in the order of the jobs.
std::vector<Analysis> analyseAll(llvm::ArrayRef<Job> Jobs,
                                 const Options &Given);

} // namespace clang::tidy::cuda::tool

#endif
