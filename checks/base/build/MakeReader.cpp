// GNU Make, and Automake.

#include "checks/base/build/Reader.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::tidy::cuda {

/// The first of `Wanted` that is in no `$(...)`, or else `End`.
static unsigned findOutside(const BuildReader &In, StringRef Wanted,
                            unsigned Begin, unsigned End) {
  for (; Begin < End && !Wanted.contains(In.at(Begin)); ++Begin)
    if (In.at(Begin) == '(' || In.at(Begin) == '{')
      Begin = In.findClosing(Begin, End);
  return std::min(Begin, End);
}

bool readMakeAssignment(BuildReader &In, unsigned Begin, unsigned End) {
  const unsigned Sign = findOutside(In, "=", Begin, End);
  const StringRef Left = In.trimmed(Begin, Sign), Name = Left.rtrim(":+?! \t");
  if (Sign == End || Name.empty() ||
      findOutside(In, ":", Begin, Sign) <
          In.skipSpaces(Begin, End) + Name.size())
    return false;
  // Before it may stand `export`, `override` and the like.
  BuildStatement &Added =
      In.add(Left.ends_with("+") ? BuildStatement::Addition
                                 : BuildStatement::Assignment,
             Name.substr(Name.find_last_of(" \t") + 1), Begin, End);
  Added.IsDefault = Left.ends_with("?");
  if (!Left.ends_with("!"))
    In.addWords(Added, Sign + 1, End);
  return true;
}

void readMakeFunction(BuildReader &In, BuildStatement &Into, unsigned Open,
                      unsigned Close) {
  const llvm::SaveAndRestore Inside(In.Depth, In.Depth + 1);
  const unsigned NameEnd = findOutside(In, " \t", Open + 1, Close);
  const StringRef Name = In.trimmed(Open + 1, NameEnd);
  const auto After = [&](unsigned Start) {
    return std::min(findOutside(In, ",", Start, Close) + 1, Close);
  };
  const unsigned Second = After(NameEnd), Third = After(Second);
  const StringRef First = In.trimmed(NameEnd, Second).rtrim(", ");
  const auto Add = [&](BuildStatement::Role Kind, StringRef Subject,
                       unsigned Begin, unsigned End) {
    In.addWords(In.add(Kind, Subject, Begin, End), Begin,
                findOutside(In, ",", Begin, End));
  };

  const auto HasTarget = [&](unsigned Begin, unsigned End) {
    return In.code(Begin, End).contains("sm_") ||
           In.code(Begin, End).contains("compute_");
  };
  if (Name == "addprefix" && HasTarget(NameEnd, Second)) {
    Add(BuildStatement::Loop, PatternVariable, Second, Close);
    In.addWords(Into, NameEnd, Second - 1);
  } else if (Name == "patsubst" && First == "%" && HasTarget(Second, Third)) {
    Add(BuildStatement::Loop, PatternVariable, Third, Close);
    In.addWords(Into, Second, Third - 1);
  } else if (Name == "foreach") {
    Add(BuildStatement::Loop, First, Second, Third);
    In.addWords(Into, Third, Close);
  } else if (Name == "eval") {
    if (!readMakeAssignment(In, NameEnd, Close))
      In.addWords(Into, NameEnd, Close);
  } else if (Name == "call") {
    Into.Words.push_back(
        {First, In.skipSpaces(NameEnd, Close), /*IsVariableName=*/true});
    static constexpr StringRef Positions = "123456789";
    unsigned Start = Second;
    for (size_t Index = 0; Index < Positions.size() && Start < Close;
         ++Index, Start = After(Start))
      Add(BuildStatement::Setting, Positions.substr(Index, 1), Start, Close);
  } else if (Name == "if") {
    for (const unsigned Start : {Second, Third}) {
      Start == Second ? In.openBranch(First) : void(In.nextBranch(""));
      // Each side is a variable of its own, which its text names.
      const StringRef Side = In.trimmed(Start, Close);
      Add(BuildStatement::Assignment, Side, Start, Close);
      Into.Words.push_back(
          {Side, In.skipSpaces(Start, Close), /*IsVariableName=*/true});
    }
    In.closeBranch();
  } else if (Name == "subst" || Name == "patsubst" || Name == "wordlist") {
    In.addWords(Into, Third, Close);
  } else if (llvm::is_contained(
                 {"filter", "filter-out", "word", "addprefix", "addsuffix"},
                 Name)) {
    if (Name.starts_with("filter")) {
      // What it takes out may depend on the toolkit.
      In.openBranch(First);
      Add(BuildStatement::Removal, Into.Name, NameEnd, NameEnd);
      In.closeBranch();
    }
    if (Name == "filter-out")
      Add(BuildStatement::Removal, Into.Name, NameEnd, Second);
    In.addWords(Into, Second, Close);
  } else if (llvm::is_contained({"strip", "sort", "firstword", "lastword",
                                 "wildcard", "notdir", "abspath", "basename"},
                                Name)) {
    In.addWords(Into, NameEnd, Close);
  } else if (Name == "or") {
    for (unsigned Start = NameEnd; Start < Close; Start = After(Start))
      In.addWords(Into, Start, findOutside(In, ",", Start, Close));
  } else if (!llvm::is_contained({"info", "warning", "error"}, Name)) {
    Into.Words.push_back({In.trimmed(Open - 1, Close + 1), Open - 1});
  }
}

namespace {

class MakeReader {
public:
  explicit MakeReader(BuildReader &In) : In(In), Size(In.Code.size()) {}

  void run() {
    while (takeLine() && !In.File.Problem)
      if (In.at(Begin) == '\t' && Rule) {
        readRecipe(Begin);
      } else {
        dropComment();
        if (!readDirective())
          readLine();
      }
  }

private:
  /// Joins continued lines.
  bool takeLine() {
    if (Next >= Size)
      return false;
    for (End = Begin = Next; End < Size && In.at(End) != '\n'; ++End)
      if (In.at(End) == '\\' && In.at(End + 1) == '\n')
        In.blank(End, End + 2);
      else if (In.at(End) == '\\' && End + 1 < Size)
        ++End;
    Next = End + 1;
    return true;
  }

  void dropComment() {
    unsigned At = findOutside(In, "#", Begin, End);
    while (At < End && At > Begin && In.at(At - 1) == '\\')
      At = findOutside(In, "#", At + 1, End);
    In.blank(At, End);
  }

  StringRef wordAt(unsigned Start) const {
    return In.trimmed(Start, End).take_until([](char C) {
      return isWhitespace(C) || C == '(' || C == '#';
    });
  }

  bool readDirective() {
    const StringRef Word = wordAt(Begin);
    const unsigned Rest = In.skipSpaces(Begin, End) + Word.size();
    if (StringRef("=:+?").contains(In.at(In.skipSpaces(Rest, End))))
      return false;
    if (llvm::is_contained({"ifeq", "ifneq", "ifdef", "ifndef", "if"}, Word)) {
      In.openBranch(In.trimmed(Begin, End));
    } else if (Word == "else" || Word == "endif") {
      if (!(Word == "else" ? In.nextBranch(In.trimmed(Rest, End))
                           : In.closeBranch()))
        In.fail(Begin, "this '" + Word + "' has no condition");
    } else if (llvm::is_contained({"include", "-include", "sinclude"}, Word)) {
      In.addWords(In.add(BuildStatement::Include, "", Begin, End), Rest, End);
    } else if (Word == "define") {
      readDefinition(wordAt(Rest).rtrim(":+?="));
    } else if (wordAt(Rest) == "define") {
      readDefinition(wordAt(In.skipSpaces(Rest, End) + 6).rtrim(":+?="));
    } else {
      return false;
    }
    return true;
  }

  /// Its lines may be flags, assignments or commands. Each adds to the value.
  void readDefinition(StringRef Name) {
    const unsigned Start = Begin;
    const llvm::SaveAndRestore Inside(In.Depth, In.Depth + 1);
    Rule = nullptr;
    for (unsigned Level = 1; takeLine();) {
      const StringRef Word = wordAt(Begin);
      Level += (Word == "define") - (Word == "endef");
      if (Level == 0)
        return;
      dropComment();
      if (!Word.starts_with("if") && !Word.ends_with("echo"))
        In.addWords(In.add(BuildStatement::Addition, Name, Begin, End), Begin,
                    End);
    }
    In.fail(Start, "this 'define' has no 'endef'");
  }

  void readLine() {
    if (In.trimmed(Begin, End).empty())
      return;
    Rule = nullptr;
    if (readMakeAssignment(In, Begin, End))
      return;
    const unsigned Colon = findOutside(In, ":", Begin, End);
    if (Colon == End)
      return In.addWords(In.add(BuildStatement::Command, "", Begin, End), Begin,
                         End);
    const unsigned Recipe = findOutside(In, ";", Colon, End);
    // A variable for these targets alone.
    In.openBranch(In.trimmed(Begin, Colon));
    ++In.Depth;
    const bool IsAssignment = readMakeAssignment(In, Colon + 1, Recipe);
    --In.Depth;
    In.closeBranch();
    if (IsAssignment)
      return;
    BuildStatement &Added =
        In.add(BuildStatement::Rule, In.trimmed(Begin, Colon), Begin, Recipe);
    In.addWords(Added, Colon + 1, Recipe);
    Rule = &Added;
    if (Recipe < End)
      readRecipe(Recipe + 1);
  }

  void readRecipe(unsigned Start) {
    while (Start < End && StringRef(" \t@-+").contains(In.at(Start)))
      ++Start;
    const llvm::SaveAndRestore Owner(In.Rule, Rule);
    const llvm::SaveAndRestore Outside(In.Branch);
    const llvm::SaveAndRestore Level(In.Depth);
    // Variables may complete a recipe's syntax, so it need not be whole.
    readShell(In, Start, End);
  }

  BuildReader &In;
  const unsigned Size;
  unsigned Begin = 0, End = 0, Next = 0;
  const BuildStatement *Rule = nullptr;
};

} // namespace

void readMake(BuildReader &In) { MakeReader(In).run(); }

} // namespace clang::tidy::cuda
