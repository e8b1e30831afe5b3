#include "tool/fix/layout/Backslashes.h"

namespace clang::tidy::cuda::tool {
namespace {

/// How a macro's lines are filled up to their backslashes.
struct Padding {
  /// 0 if they are not aligned.
  unsigned Column;
  unsigned TabWidth;
  bool HasTabs;

  std::string after(StringRef Code) const {
    const unsigned Width = widthOf(Code, TabWidth);
    if (Width >= Column)
      return " ";
    return HasTabs ? std::string(Column / TabWidth - Width / TabWidth, '\t')
                   : std::string(Column - Width, ' ');
  }
  friend bool operator<(const Padding &A, const Padding &B) {
    return std::tie(A.TabWidth, A.Column, A.HasTabs) <
           std::tie(B.TabWidth, B.Column, B.HasTabs);
  }
};

/// That of most of the macro's lines outside the passage.
Padding paddingAround(const Passage &Lines, unsigned TabWidth) {
  constexpr unsigned TerminalTabWidth = 8;
  const TokenizedFile &File = Lines.First.file();
  const Directive &Macro = *Lines.First->InDirective;
  const StringRef Parts[] = {
      File.text().slice(File.lineStart(Macro.Hash->Offset),
                        File.lineStart(Lines.First->Offset)),
      File.text().slice(File.lineEnd(Lines.token(Lines.size() - 1)->end()),
                        Macro.NextLine)};
  std::map<Padding, unsigned> Votes;
  for (const StringRef Part : Parts)
    for (StringRef Line : llvm::split(Part, '\n'))
      if (Line = Line.rtrim(); Line.consume_back("\\"))
        for (const unsigned Tab : std::set{TabWidth, TerminalTabWidth})
          // A line that is padded shows by itself that there is a column.
          Votes[{widthOf(Line, Tab), Tab, Line.ends_with("\t")}] +=
              1 + (Line.ends_with("  ") || Line.ends_with("\t"));
  const auto Most = llvm::max_element(Votes, llvm::less_second());
  return Most != Votes.end() && Most->second > 1 ? Most->first
                                                 : Padding{0, TabWidth, false};
}

} // namespace

void alignBackslashes(Passage &Lines, unsigned TabWidth, unsigned Limit) {
  if (!Lines.First->InDirective ||
      !Lines.First.sharesLineWith(Lines.token(Lines.size() - 1)))
    return;
  const Padding Usual = paddingAround(Lines, TabWidth);
  bool IsNew = false;
  for (auto [Index, Gap] : llvm::enumerate(Lines.Gaps)) {
    const bool IsChanged = Gap != Lines.oldGap(Index);
    IsNew |= IsChanged;
    if (!Lines.endsLine(Index))
      continue;
    StringRef Rest = StringRef(Gap).split('\n').first.rtrim();
    const std::string Code =
        Lines.lineBefore(Index) + Lines.token(Index)->Text.str();
    if (Rest.consume_back("\\") &&
        (IsNew || widthOf(Code + Rest.str(), TabWidth) >= Limit)) {
      const StringRef Comment = Rest.rtrim();
      Gap.replace(Comment.size(), Rest.size() - Comment.size(),
                  Usual.after(Code + Comment.str()));
    }
    IsNew = IsChanged;
  }
}

} // namespace clang::tidy::cuda::tool
