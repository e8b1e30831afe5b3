#pragma once

#include "tool/fix/layout/Passage.h"
#include "clang/Format/Format.h"

namespace clang::tidy::cuda::tool {

/// The gaps that libFormat gives each of these passages of one file, if its
/// first line keeps its indentation. Empty where it has none that fit there.
std::vector<std::vector<std::string>> reformat(ArrayRef<Passage> Passages,
                                               format::FormatStyle Style);

} // namespace clang::tidy::cuda::tool
