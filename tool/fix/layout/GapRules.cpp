#include "tool/fix/layout/GapRules.h"
#include "clang/Format/Format.h"

namespace clang::tidy::cuda::tool {
namespace {

SmallVector<StringRef> commentsIn(StringRef Gap) {
  SmallVector<StringRef> Comments;
  while (!(Gap = Gap.substr(Gap.find('/'))).empty()) {
    const size_t Close = Gap.find("*/", 2);
    const size_t Length = Gap.starts_with("//")      ? Gap.find('\n')
                          : Close == StringRef::npos ? Close
                                                     : Close + 2;
    Comments.push_back(Gap.take_front(Length).rtrim());
    Gap = Gap.substr(Length);
  }
  return Comments;
}

/// All but its white space and backslashes.
std::string inkOf(StringRef Gap) {
  std::string Ink;
  llvm::copy_if(Gap, std::back_inserter(Ink),
                [](char C) { return !llvm::isSpace(C) && C != '\\'; });
  return Ink;
}

/// As the preprocessor sees it, which first joins continued lines.
bool separates(StringRef Gap) {
  while (Gap.consume_front("\\\n") || Gap.consume_front("\\\r\n")) {
  }
  return !Gap.empty();
}

/// Whether it and the next token are chevrons, as in a launch's `<< <`.
bool splitsChevrons(Cursor At) {
  return (At.is(tok::less, tok::lessless) &&
          (At + 1).is(tok::less, tok::lessless)) ||
         (At.is(tok::greater, tok::greatergreater) &&
          (At + 1).is(tok::greater, tok::greatergreater));
}

} // namespace

GapRules::GapRules(const TokenizedFile &File, Stringizing &Strings)
    : Strings(Strings) {
  if (!File.text().contains("clang-format o"))
    return;
  for (Cursor At = File.begin() - 1; At != File.end(); ++At)
    for (const StringRef Comment : commentsIn(gapAfter(At))) {
      const unsigned Offset = Comment.begin() - File.text().begin();
      const bool IsOff = !TurnedOff.empty() && TurnedOff.back().second == ~0U;
      if (!IsOff && format::isClangFormatOff(Comment))
        TurnedOff.emplace_back(Offset, ~0U);
      else if (IsOff && format::isClangFormatOn(Comment))
        TurnedOff.back().second = Offset;
    }
}

bool GapRules::isPinned(const Passage &Lines) const {
  const TokenizedFile &File = Lines.First.file();
  const unsigned Start = File.lineStart(Lines.First->Offset),
                 End = Lines.token(Lines.size() - 1)->end();
  if (llvm::any_of(TurnedOff, [&](std::pair<unsigned, unsigned> Off) {
        return Off.first < End && Lines.First->Offset < Off.second;
      }))
    return true;
  // It is not C++, as with a template's `@NAME@`.
  if (llvm::any_of(
          TokenRange(Lines.First, Lines.token(Lines.size())),
          [](const RawToken &Token) { return Token.Kind == tok::unknown; }))
    return true;
  // These comments go by lines, so no token may leave or join theirs.
  const StringRef Own = File.text().slice(Start, File.lineEnd(End));
  const StringRef Above =
      File.text().slice(File.lineStart(Start - (Start > 0)), Start);
  return Own.contains("NOLINT") || Above.contains("NOLINTNEXTLINE") ||
         Own.count('\r') != Own.count("\r\n");
}

bool GapRules::allows(const Passage &Lines, size_t Index, StringRef Gap) {
  const Cursor At = Lines.token(Index);
  const StringRef Old = Lines.oldGap(Index);
  if (Gap == Old)
    return true;
  if (inkOf(Gap) != inkOf(Old))
    return false;
  const Directive *Line = At->InDirective;
  if (Line && At + 1 != Line->End &&
      (Line->Name != "define" || At + 1 < bodyOf(*Line)))
    return false;
  const bool IsLast = Index + 1 == Lines.size();
  if (IsLast && Gap.contains('\n'))
    return false;
  if (splitsChevrons(At))
    return false;
  if (IsLast || separates(Gap) == separates(Old))
    return true;
  // `#define A (x)` has no parameter.
  if (Line && At + 1 == bodyOf(*Line))
    return separates(Gap);
  return !Strings.mayQuoteGapAfter(At);
}

bool GapRules::allows(const Passage &Lines) {
  for (const auto &[Index, Gap] : llvm::enumerate(Lines.Gaps))
    if (!allows(Lines, Index, Gap))
      return false;
  // The last word shows whether a macro goes on.
  const auto InContext = [&](const Passage &One) {
    const Directive *Line = One.First->InDirective;
    return (Line && Line->Hash != One.First ? "#define macro " : "") +
           One.text() + "\nnext";
  };
  return haveSameTokens(
      TokenizedFile(InContext(Lines)),
      TokenizedFile(InContext({Lines.First, Lines.token(Lines.size() - 1)})));
}

bool haveSameTokens(const TokenizedFile &A, const TokenizedFile &B) {
  const auto Describe = [](Cursor At) {
    return std::tuple(At->Text, At->InDirective != nullptr,
                      At.sharesLineWith(At - 1), At.definesFunctionMacro());
  };
  for (Cursor One = A.begin(), Other = B.begin(); One || Other; ++One, ++Other)
    if (Describe(One) != Describe(Other))
      return false;
  return true;
}

} // namespace clang::tidy::cuda::tool
