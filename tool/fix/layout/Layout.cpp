#include "tool/fix/layout/Layout.h"
#include "tool/fix/layout/Backslashes.h"
#include "tool/fix/layout/LineBreaker.h"
#include "tool/fix/layout/ProjectStyle.h"
#include "tool/fix/layout/Reformat.h"

namespace clang::tidy::cuda::tool {
namespace {

/// With no style, a line may grow to the second of these or to the file's
/// longest. Its pieces are kept as short as the file's lines, within the two.
constexpr unsigned NarrowLine = 80, WideLine = 100;
constexpr unsigned UsualTabWidth = 4;

Margins marginsOf(StringRef OldText, unsigned TabWidth) {
  unsigned Longest = 0;
  OldText.consume_front("\xEF\xBB\xBF");
  for (const StringRef Line : llvm::split(OldText, '\n'))
    Longest = std::max(Longest, widthOf(Line.rtrim('\r'), TabWidth));
  return {std::max(WideLine, Longest),
          std::clamp(Longest, NarrowLine, WideLine), TabWidth};
}

void layOutPlainly(MutableArrayRef<Passage> Passages, LineBreaker &Breaker,
                   Margins Room) {
  for (Passage &One : Passages) {
    Breaker.breakLines(One, Room);
    alignBackslashes(One, Room.TabWidth, Room.Limit);
  }
}

/// Takes what `Rules` allow of the gaps. Returns whether that is all of them.
bool adopt(Passage &One, ArrayRef<std::string> Gaps, GapRules &Rules) {
  bool IsWhole = true;
  for (const auto &[Index, Gap] : llvm::enumerate(Gaps)) {
    if (Rules.allows(One, Index, Gap)) {
      One.Gaps[Index] = Gap;
      continue;
    }
    IsWhole = false;
    // The rest of the layout counts on where the lines end.
    if (One.endsLine(Index) !=
        (Index + 1 == Gaps.size() || StringRef(Gap).contains('\n'))) {
      One.restore();
      break;
    }
  }
  return IsWhole;
}

void layOutInStyle(MutableArrayRef<Passage> Passages,
                   const format::FormatStyle &Style, GapRules &Rules,
                   LineBreaker &Breaker, Margins Plain) {
  const unsigned Limit = Style.ColumnLimit;
  for (auto &&[One, Gaps] : llvm::zip(Passages, reformat(Passages, Style))) {
    const bool IsFormatted = !Gaps.empty() && adopt(One, Gaps, Rules);
    // libFormat passes over what it cannot read.
    if (Limit > 0)
      Breaker.breakLines(One,
                         {IsFormatted ? std::max(Limit, Plain.Limit) : Limit,
                          Limit, Plain.TabWidth});
    if (!IsFormatted || !One.isWholeMacro())
      alignBackslashes(One, Plain.TabWidth, 0);
  }
}

std::vector<Edit> layOutFile(const FileChange &Change,
                             const TokenizedFile &File,
                             const std::optional<format::FormatStyle> &Style,
                             Stringizing &Strings) {
  std::vector<Passage> Passages = changedPassages(File, Change);
  GapRules Rules(File, Strings);
  llvm::erase_if(Passages, [&](const Passage &One) {
    return Rules.isPinned(One) ||
           (Style && Style->SkipMacroDefinitionBody && One.First->InDirective);
  });
  if (Passages.empty())
    return {};

  const Margins Plain = marginsOf(
      *Change.Before, Style ? std::max(1U, Style->TabWidth) : UsualTabWidth);
  LineBreaker Breaker(*Change.Before, Rules);
  if (Style)
    layOutInStyle(Passages, *Style, Rules, Breaker, Plain);
  else
    layOutPlainly(Passages, Breaker, Plain);

  FileChange Laid{File.path(), File.text(), {}};
  for (const Passage &One : Passages)
    if (Rules.allows(One))
      llvm::append_range(Laid.Edits, One.edits());
  if (!Laid.Edits.empty() && !haveSameTokens(File, TokenizedFile(Laid.after())))
    return {};
  return Laid.Edits;
}

} // namespace

llvm::Expected<std::vector<Edit>> layOut(const FixedProject &Done,
                                         Surveyor &Reader) {
  Project &Whole = *Done.Left.Whole;
  Stringizing Strings(Whole, *Done.Left.Graph, Reader.jobs());
  StyleFinder Styles(Reader.Configured);
  std::vector<Edit> Edits;
  for (const FileChange &Change : Done.Edited.changes()) {
    if (Whole.build().has(Change.Path))
      continue;
    std::optional<format::FormatStyle> Style;
    if (llvm::Error Problem = Styles.find(Change.Path).moveInto(Style))
      return Problem;
    if (!Style || !Style->DisableFormat)
      llvm::append_range(
          Edits,
          layOutFile(Change, Whole.Files.tokens(Change.Path), Style, Strings));
  }
  return Edits;
}

} // namespace clang::tidy::cuda::tool
