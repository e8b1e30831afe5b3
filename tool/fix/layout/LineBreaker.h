// Breaks lines that are too long, and changes nothing else of their layout.

#pragma once

#include "tool/fix/layout/GapRules.h"
#include "tool/fix/layout/Habits.h"

namespace clang::tidy::cuda::tool {

struct Margins {
  /// A line that is wider than `Limit` is broken into pieces of `Target`.
  unsigned Limit, Target, TabWidth;
};

class LineBreaker {
public:
  /// `OldText` is the file before the fixes, and shows its habits.
  LineBreaker(StringRef OldText, GapRules &Rules)
      : OldText(OldText), Rules(Rules) {}

  void breakLines(Passage &Lines, Margins Room);

private:
  const StringRef OldText;
  GapRules &Rules;
  std::optional<Habits> Usual;
};

} // namespace clang::tidy::cuda::tool
