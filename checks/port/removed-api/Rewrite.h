// The edits for one use. Each changes a token or inserts text, so that it
// composes with other checks' edits.

#pragma once

#include "checks/port/removed-api/Uses.h"

namespace clang::tidy::cuda::removed {

struct Rewrite {
  /// Empty where no edit is sure to build.
  std::vector<Edit> Edits;
  /// What a person must confirm; empty if the meaning is kept.
  StringRef Judgement;
  /// What the edits write in place of the name, if they do.
  std::string Replacement;
  /// The runtime's header that they need, if any.
  StringRef Header;
};

Rewrite rewrite(const Use &Found, Unit &Code);

/// Whether the use needs the field itself, and not just its value.
bool needsLValue(const Use &Found);

} // namespace clang::tidy::cuda::removed
