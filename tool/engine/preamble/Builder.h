#pragma once

#include "tool/engine/preamble/Recipe.h"

namespace clang::tidy::cuda::tool {

/// A packed preamble, without the headers that are missing or do not compile.
/// Clang may crash on its input, so call this in a worker.
std::string buildPreamble(const Recipe &Wanted);

} // namespace clang::tidy::cuda::tool
