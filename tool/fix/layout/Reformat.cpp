#include "tool/fix/layout/Reformat.h"
#include "tool/fix/Revision.h"
#include "tool/fix/layout/GapRules.h"

namespace clang::tidy::cuda::tool {
namespace {

using format::FormatStyle;

/// Turns off all that would change a token or a comment.
void keepToWhiteSpace(FormatStyle &Style) {
  Style.BreakStringLiterals = Style.FixNamespaceComments = false;
  Style.InsertBraces = Style.RemoveBracesLLVM = Style.RemoveSemicolon = false;
  Style.EnumTrailingComma = FormatStyle::ETC_Leave;
  Style.InsertTrailingCommas = FormatStyle::TCS_None;
  Style.IntegerLiteralSeparator =
      format::getLLVMStyle().IntegerLiteralSeparator;
  Style.NumericLiteralCase = format::getLLVMStyle().NumericLiteralCase;
  Style.QualifierAlignment = FormatStyle::QAS_Leave;
  Style.RawStringFormats.clear();
  Style.ReflowComments = FormatStyle::RCS_Never;
  Style.RemoveParentheses = FormatStyle::RPS_Leave;
  Style.SeparateDefinitionBlocks = FormatStyle::SDS_Leave;
  Style.SortUsingDeclarations = FormatStyle::SUD_Never;
}

/// libFormat takes `<< <` for two operators. So it is shown a plain launch of
/// the same width, and the gaps of such a configuration stay.
std::string maskSpacedLaunches(ArrayRef<Passage> Passages) {
  std::string Text = Passages.front().First.file().text().str();
  for (const Passage &One : Passages)
    for (Cursor At = One.First + 1; At < One.token(One.size()); ++At) {
      const Cursor Last = At.opensLaunch() ? endOfLaunch(At) : Cursor();
      if (!Last || (gapAfter(At).empty() && gapAfter(Last - 1).empty()))
        continue;
      const unsigned Start = (At - 1)->end(), Length = Last->end() - Start;
      Text.replace(Start, Length,
                   "<<<" + std::string(Length - strlen("<<<>>>"), '_') + ">>>");
    }
  return Text;
}

/// libFormat holds each token against each range, so in a huge file one range
/// takes several passages, with the lines between.
std::vector<tooling::Range> rangesOf(ArrayRef<const Passage *> Passages) {
  constexpr size_t MaxComparisons = 50'000'000;
  const TokenizedFile &File = Passages.front()->First.file();
  const size_t Tokens = File.end() - File.begin();
  const size_t PerRange = 1 + Tokens * Passages.size() / MaxComparisons;
  std::vector<tooling::Range> Ranges;
  while (!Passages.empty()) {
    const ArrayRef<const Passage *> Some = Passages.take_front(PerRange);
    const unsigned Start = Some.front()->First->Offset;
    Ranges.emplace_back(
        Start, Some.back()->token(Some.back()->size() - 1)->end() - Start);
    Passages = Passages.drop_front(Some.size());
  }
  return Ranges;
}

/// One run of libFormat, of which only the passages' own gaps are read.
class Attempt {
public:
  Attempt(ArrayRef<const Passage *> Passages, StringRef Shown,
          const FormatStyle &Style)
      : Shown(Shown), Path(Passages.front()->First.file().path()),
        TabWidth(std::max(1U, Style.TabWidth)) {
    FileChange Change{Path, Shown, {}};
    for (const tooling::Replacement &One :
         format::reformat(Style, Shown, rangesOf(Passages)))
      Change.Edits.push_back({{Path, One.getOffset()},
                              One.getLength(),
                              One.getReplacementText().str()});
    Formatted = Revision({std::move(Change)});
    Text = *Formatted.texts().at(Path);
  }

  /// How much deeper the passage stands than libFormat would have it.
  int shiftOf(const Passage &One) const {
    return int(widthOf(One.lineBefore(0), TabWidth)) -
           int(widthOf(leadOf(One), TabWidth));
  }

  /// Whether libFormat would have it go on from the line above.
  bool isJoined(const Passage &One) const {
    const Cursor Above = One.First - 1;
    return Above &&
           Text.begin() + moved(Above->end() - 1) >= leadOf(One).begin();
  }

  std::vector<std::string> gapsOf(const Passage &One) const {
    std::vector<std::string> Gaps;
    for (size_t Index = 0; Index < One.size(); ++Index) {
      const Cursor At = One.token(Index);
      StringRef Gap = Text.substr(moved(At->end() - 1) + 1);
      const StringRef Old = One.oldGap(Index);
      if (Shown.substr(At->Offset, At->Text.size() + Old.size()) !=
          (At->Text + Old).str()) {
        if (Index + 1 == One.size() || Old.contains('\n') ||
            Text.slice(moved(At->Offset), moved(At[1].Offset)).contains('\n'))
          return {};
        Gaps.emplace_back(Old);
      } else if (const Directive *Next = At[1].InDirective;
                 Next && Next->Hash == At + 1) {
        Gaps.emplace_back(Old);
      } else if (Index + 1 < One.size()) {
        Gap = Gap.take_front(Text.begin() + moved(At[1].Offset) - Gap.begin());
        if (isJoined(One) && Gap.contains('\n'))
          return {};
        Gaps.push_back(fitted(Gap, One, At.file().newlineAt(At->end())));
      } else {
        Gap = Gap.take_front(Gap.find_first_of("\r\n"));
        // It may have joined the line below to this one.
        const bool IsAlone =
            !(At + 1) || Text.begin() + moved(At[1].Offset) > Gap.end();
        Gaps.emplace_back(IsAlone ? Gap : Old);
      }
    }
    return Gaps;
  }

private:
  unsigned moved(unsigned Offset) const {
    return Formatted.forward({Path, Offset}).Offset;
  }

  StringRef leadOf(const Passage &One) const {
    StringRef Lead = Text.take_front(moved(One.First->Offset));
    Lead.consume_front("\xEF\xBB\xBF");
    return Lead.substr(Lead.rfind('\n') + 1);
  }

  /// With the file's line ends, and indented from the passage's first line.
  std::string fitted(StringRef Gap, const Passage &One,
                     StringRef Newline) const {
    std::string Result;
    bool IsFirst = true;
    for (StringRef Line : llvm::split(Gap, '\n')) {
      Line.consume_back("\r");
      const StringRef Indentation = indentationOf(Line);
      const bool IsBlank = Line.empty() && Line.end() != Gap.end();
      if (std::exchange(IsFirst, false))
        Result = Line;
      else
        Result += Newline.str() + (IsBlank ? "" : shifted(Indentation, One)) +
                  Line.drop_front(Indentation.size()).str();
    }
    return Result;
  }

  std::string shifted(StringRef Indentation, const Passage &One) const {
    const std::string Own = One.indentation(0);
    const StringRef Theirs = indentationOf(leadOf(One));
    const int Width = int(widthOf(Indentation, TabWidth)) + shiftOf(One);
    if (Own == Theirs)
      return Indentation.str();
    if (Indentation.consume_front(Theirs))
      if (const std::string Moved = Own + Indentation.str();
          int(widthOf(Moved, TabWidth)) == Width)
        return Moved;
    const int Rest = Width - int(widthOf(Own, TabWidth));
    return Rest >= 0 ? Own + std::string(Rest, ' ')
                     : std::string(std::max(Width, 0), ' ');
  }

  const StringRef Shown;
  const std::string Path;
  const unsigned TabWidth;
  Revision Formatted;
  StringRef Text;
};

} // namespace

std::vector<std::vector<std::string>> reformat(ArrayRef<Passage> Passages,
                                               FormatStyle Style) {
  keepToWhiteSpace(Style);
  const std::string Shown = maskSpacedLaunches(Passages);
  const auto All = llvm::to_vector(llvm::make_pointer_range(Passages));
  const Attempt First(All, Shown, Style);
  const int Limit = int(Style.ColumnLimit);

  std::vector<std::vector<std::string>> Gaps(Passages.size());
  std::map<int, std::vector<const Passage *>> ByShift;
  for (const Passage *One : All)
    if (const int Shift = First.shiftOf(*One);
        Shift != 0 && Limit > 0 && !First.isJoined(*One))
      ByShift[Shift].push_back(One);
    else
      Gaps[One - Passages.begin()] = First.gapsOf(*One);
  // Where the file is indented in another way, so much less room is left.
  for (const auto &[Shift, Some] : ByShift) {
    Style.ColumnLimit = std::max(Limit - Shift, 1);
    const Attempt Narrower(Some, Shown, Style);
    for (const Passage *One : Some)
      Gaps[One - Passages.begin()] = Narrower.gapsOf(*One);
  }
  return Gaps;
}

} // namespace clang::tidy::cuda::tool
