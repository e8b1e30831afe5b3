#include "checks/port/build-flags/Removal.h"
#include "clang/Basic/CharInfo.h"

namespace clang::tidy::cuda::flags {
namespace {

bool isQuote(char C) { return C == '"' || C == '\''; }

class Remover {
public:
  explicit Remover(const BuildStatement &From)
      : From(From), File(*From.File), Text(File.Text) {}

  std::vector<Edit> run(ArrayRef<WordRange> Ranges) {
    if (addsNothingWithout(Ranges))
      return {erase({File.lineStart(From.Begin), File.nextLine(From.End - 1)})};
    std::vector<WordRange> Runs;
    for (WordRange Next : Ranges) {
      if (!balance(Next))
        return {};
      for (widen(Next);
           !Runs.empty() && skipForward(Runs.back().End) >= Next.Begin;
           Runs.pop_back()) {
        Next.Begin = Runs.back().Begin;
        widen(Next);
      }
      Runs.push_back(Next);
    }
    std::vector<Edit> Edits;
    for (const WordRange Run : Runs) {
      WordRange Wide = withSeparator(Run);
      if (!Edits.empty())
        Wide.Begin = std::max(Wide.Begin, Edits.back().end());
      Edits.push_back(erase(Wide));
    }
    return Edits;
  }

private:
  Edit erase(WordRange Range) const {
    return {File.place(Range.Begin), Range.End - Range.Begin, ""};
  }
  char at(unsigned Offset) const {
    return Offset < Text.size() ? Text[Offset] : '\n';
  }

  bool isSeparator(unsigned Offset) const {
    const char C = at(Offset);
    return isWhitespace(C) ||
           (C == '\\' && isVerticalWhitespace(at(Offset + 1))) || C == ';' ||
           (C == ',' && (File.Language == BuildLanguage::Script ||
                         (isDigit(at(Offset - 1)) && isDigit(at(Offset + 1)))));
  }
  unsigned skipForward(unsigned Offset) const {
    while (Offset < From.End && isSeparator(Offset))
      ++Offset;
    return Offset;
  }
  unsigned skipBack(unsigned Offset) const {
    while (Offset > From.Begin && isSeparator(Offset - 1))
      --Offset;
    return Offset;
  }

  /// Nothing but a comment shares its first and last lines with the range.
  bool fillsLines(WordRange Range) const {
    const StringRef After =
        Text.slice(Range.End, File.nextLine(Range.End)).trim();
    return Text.slice(File.lineStart(Range.Begin), Range.Begin)
               .trim()
               .empty() &&
           (After.empty() || After.starts_with("#"));
  }

  /// The shell allows no empty branch.
  bool mayGo() const {
    if (File.Language == BuildLanguage::CMake ||
        File.Language == BuildLanguage::Make)
      return !From.OfRule;
    return !From.Branch && !From.IsNested;
  }

  bool addsNothingWithout(ArrayRef<WordRange> Ranges) const {
    return From.Kind == BuildStatement::Addition && mayGo() &&
           fillsLines({From.Begin, From.End}) &&
           llvm::all_of(From.Words, [&](const BuildWord &Word) {
             return (Word.isVariable() && Word.variables()[0] == From.Name) ||
                    llvm::any_of(Ranges, [&](WordRange Range) {
                      return Range.Begin <= Word.Offset &&
                             Word.end() <= Range.End;
                    });
           });
  }

  /// As in `-gencode "arch=..."`, where the last quote follows the last word.
  bool balance(WordRange &Range) const {
    for (const char Quote : {'"', '\''}) {
      if (Text.slice(Range.Begin, Range.End).count(Quote) % 2 == 0)
        continue;
      if (at(Range.End) == Quote)
        ++Range.End;
      else if (at(Range.Begin - 1) == Quote)
        --Range.Begin;
      else
        return false;
    }
    return true;
  }

  /// Takes in quotes that hold nothing else.
  void widen(WordRange &Range) const {
    unsigned Before = skipBack(Range.Begin);
    const unsigned After = skipForward(Range.End);
    if (Text.take_front(Before).ends_with("SHELL:"))
      Before -= 6;
    if (Before > From.Begin && isQuote(at(Before - 1)) &&
        at(Before - 1) == at(After) &&
        Text.slice(From.Begin, Before).count(at(After)) % 2 == 1 &&
        at(Before - 2) != '=' && !isOnlyArgument({Before - 1, After + 1}))
      Range = {Before - 1, After + 1};
  }

  /// A property needs a value, if only an empty one.
  bool isOnlyArgument(WordRange Range) const {
    return From.Kind == BuildStatement::Setting &&
           Range.Begin <= From.Words.front().Offset &&
           From.Words.back().end() <= Range.End;
  }

  WordRange withSeparator(WordRange Run) const {
    if (File.Language != BuildLanguage::Make && fillsLines(Run) &&
        Run.End < From.End &&
        !Text.take_front(File.lineStart(Run.Begin)).rtrim().ends_with("\\"))
      return {File.lineStart(Run.Begin), File.nextLine(Run.End)};
    const unsigned Before = skipBack(Run.Begin), After = skipForward(Run.End);
    // A quote there closes a quotation if one is open.
    const bool IsLast =
        After >= From.End || StringRef(")]}>#").contains(at(After)) ||
        (isQuote(at(After)) &&
         Text.slice(From.Begin, After).count(at(After)) % 2 == 1);
    const bool EndsLine = Text.slice(Run.End, After).contains('\n');
    const bool IsFirst =
        Before == Run.Begin ||
        Text.slice(File.lineStart(Before), Before).contains('#');
    return (IsLast || EndsLine) && !IsFirst
               ? WordRange{Before, Run.End}
               : WordRange{Run.Begin, IsLast && EndsLine ? Run.End : After};
  }

  const BuildStatement &From;
  const BuildFile &File;
  const StringRef Text;
};

} // namespace

std::vector<Edit> removeWords(const BuildStatement &From,
                              ArrayRef<WordRange> Ranges) {
  return Remover(From).run(Ranges);
}

} // namespace clang::tidy::cuda::flags
