#include "tool/fix/layout/Habits.h"
#include "tool/fix/layout/Passage.h"

namespace clang::tidy::cuda::tool {

Habits Habits::of(const TokenizedFile &File, unsigned TabWidth) {
  const auto Lead = [&](Cursor At) {
    return File.text().slice(File.lineStart(At->Offset), At->Offset);
  };
  std::map<StringRef, unsigned> Steps, Continuations;
  const auto Count = [&](auto &Counts, Cursor Above, Cursor Below) {
    if (StringRef Added = indentationOf(Lead(Below));
        Added.consume_front(indentationOf(Lead(Above))) && !Added.empty())
      ++Counts[Added];
  };
  unsigned Aligned = 0, Hanging = 0;
  for (Cursor At = File.begin(); At; ++At) {
    const bool EndsLine = gapAfter(At).contains('\n');
    if (At.is(tok::l_brace) && EndsLine && (At + 1).isCode())
      Count(Steps, At, At + 1);
    if (!At.is(tok::l_paren))
      continue;
    const std::vector<Cursor> Starts = At.arguments();
    for (size_t Index = 0; Index + 1 < Starts.size(); ++Index) {
      if (!gapAfter(Starts[Index] - 1).contains('\n'))
        continue;
      if (!EndsLine && widthOf(Lead(Starts[Index]), TabWidth) ==
                           widthOf(Lead(At + 1), TabWidth)) {
        ++Aligned;
      } else {
        // A list that starts on its own line says nothing about the others.
        Hanging += !EndsLine;
        Count(Continuations, At, Starts[Index]);
      }
      break;
    }
  }

  const auto Commonest = [&](const auto &Counts, StringRef Otherwise) {
    constexpr unsigned Deepest = 8;
    std::pair<StringRef, unsigned> Best(Otherwise, 0);
    for (const auto &[Text, Uses] : Counts)
      if (Uses > Best.second && widthOf(Text, TabWidth) <= Deepest)
        Best = {Text, Uses};
    return Best.first.str();
  };
  const std::string Step = Commonest(Steps, "  ");
  return {Step, Commonest(Continuations, Step == "\t" ? "\t" : "    "),
          Aligned >= Hanging};
}

} // namespace clang::tidy::cuda::tool
