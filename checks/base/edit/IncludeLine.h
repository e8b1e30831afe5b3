// Writes an `#include` line as the file's own are written, and finds it a place
// among them.

#pragma once

#include "checks/base/edit/Finding.h"

namespace clang::tidy::cuda {

/// The line for `Header` at `Offset`, in the style of the directives of `In`.
Edit includeLineAt(const TokenizedFile &File, unsigned Offset, const Branch *In,
                   StringRef Header);

/// Where a line for `Spelling`, which has its quotes or brackets, stands with
/// its kind: below one of `Lines` or, unless that is `Pinned`, above it.
/// Nothing if none is of its kind.
std::optional<unsigned> offsetAmong(ArrayRef<const Directive *> Lines,
                                    const Directive *Pinned,
                                    StringRef Spelling);

} // namespace clang::tidy::cuda
