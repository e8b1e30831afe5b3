// Gets each analysis in the cheapest way that gives the same result: from the
// cache, over a shared preamble, or by a plain parse.

#pragma once

#include "tool/engine/Analysis.h"
#include "tool/input/Options.h"

namespace clang::tidy::cuda::tool {

/// The results are in the order of `Jobs`, and hold both sides where they may
/// differ.
std::vector<Analysis> analyseAll(llvm::ArrayRef<Job> Jobs, const Options &Opts);

} // namespace clang::tidy::cuda::tool
