// Parses the edited text before it is written: in every unit that reads it, on
// both sides, and on each side of the `#if`s that bear on it.

#pragma once

#include "tool/engine/Survey.h"
#include "tool/fix/Revision.h"

namespace clang::tidy::cuda::tool {

/// A fix that must not be made as it is.
struct Rejection {
  const Fix *Rejected;
  Note Why;
  /// If valid, only the finding there steps down, of those that share the fix.
  Place Only = {};
};

/// `Fixes` belong to the findings of `Found`, which is of the text as `Current`
/// leaves it. Once none is rejected, all may be made together.
std::vector<Rejection> takeSecondLook(ArrayRef<const Fix *> Fixes,
                                      const Survey &Found, const Texts &Current,
                                      Surveyor &Reader);

} // namespace clang::tidy::cuda::tool
