// Gets each analysis in the cheapest way that gives the same result: from the
// cache, over a shared preamble, or by a plain parse.

#ifndef CUDA_TIDY_TOOL_ANALYSIS_ANALYSER_H
#define CUDA_TIDY_TOOL_ANALYSIS_ANALYSER_H

#include "tool/analysis/Analysis.h"

namespace clang::tidy::cuda::tool {

/// The results are in the order of `Jobs`, and hold both sides where they may
/// differ.
std::vector<Analysis> analyseAll(llvm::ArrayRef<Job> Jobs,
                                 const Options &Given);

} // namespace clang::tidy::cuda::tool

#endif
