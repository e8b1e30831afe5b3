#pragma once

#include "tool/fix/layout/Passage.h"

namespace clang::tidy::cuda::tool {

/// In a macro, puts the backslashes of the passage's new lines, and of those
/// that are wider than `Limit`, as the macro's other lines have theirs.
void alignBackslashes(Passage &Lines, unsigned TabWidth, unsigned Limit);

} // namespace clang::tidy::cuda::tool
