#ifndef CUDA_TIDY_TOOL_PREAMBLE_BUILDER_H
#define CUDA_TIDY_TOOL_PREAMBLE_BUILDER_H

#include "tool/preamble/Recipe.h"

namespace clang::tidy::cuda::tool {

/// A packed preamble, without the headers that are missing or do not compile.
/// Clang may crash on its input, so call this in a worker.
std::string buildPreamble(const Recipe &Wanted);

} // namespace clang::tidy::cuda::tool

#endif
