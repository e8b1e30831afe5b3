// Takes words out of a statement, and leaves it as its author would have.

#pragma once

#include "checks/base/build/BuildFile.h"

namespace clang::tidy::cuda::flags {

/// From the start of one word to the end of the same or a later one.
struct WordRange {
  unsigned Begin, End;
};

/// `Ranges` are in order. Their quotes and separators go too, and so does the
/// statement if it would add nothing. There are no edits if a range opens a
/// quotation that it does not close.
std::vector<Edit> removeWords(const BuildStatement &From,
                              ArrayRef<WordRange> Ranges);

} // namespace clang::tidy::cuda::flags
