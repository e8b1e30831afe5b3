// Which changes of white space leave a program, and its comments' orders to
// tools, as they are.

#pragma once

#include "tool/fix/layout/Passage.h"
#include "tool/fix/layout/Stringizing.h"

namespace clang::tidy::cuda::tool {

class GapRules {
public:
  GapRules(const TokenizedFile &File, Stringizing &Strings);

  /// Whether its lines must stay as they are, as when a comment asks for that.
  bool isPinned(const Passage &Lines) const;
  /// Whether `Gap` may follow that token.
  bool allows(const Passage &Lines, size_t Index, StringRef Gap);
  /// Whether all its gaps may be as they are now.
  bool allows(const Passage &Lines);

private:
  Stringizing &Strings;
  /// From each `clang-format off` to its `on`.
  std::vector<std::pair<unsigned, unsigned>> TurnedOff;
};

/// With the same tokens in the same directives.
bool haveSameTokens(const TokenizedFile &A, const TokenizedFile &B);

} // namespace clang::tidy::cuda::tool
