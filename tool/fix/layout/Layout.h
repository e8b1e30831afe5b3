// Lays out the statements that the fixes changed: as the project's
// `.clang-format` asks or, with none, by breaking lines that grew too long.

#pragma once

#include "tool/fix/Fixer.h"

namespace clang::tidy::cuda::tool {

/// Edits of the fixed text. They change only white space between its tokens.
llvm::Expected<std::vector<Edit>> layOut(const FixedProject &Done,
                                         Surveyor &Reader);

} // namespace clang::tidy::cuda::tool
