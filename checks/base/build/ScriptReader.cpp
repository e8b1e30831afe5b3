// Meson, Python and JSON. A statement's words are those of its strings, and
// indentation tells what a condition covers.

#include "checks/base/build/Reader.h"

namespace clang::tidy::cuda {

/// Returns where the statement that starts at `At` ends. JSON has one a line.
static unsigned
findStrings(BuildReader &In, unsigned At,
            std::vector<std::pair<unsigned, unsigned>> &Strings) {
  const unsigned Size = In.Code.size();
  const bool IsJson = StringRef(In.File.Path).ends_with_insensitive(".json");
  for (int Level = 0;
       At < Size && (In.at(At) != '\n' || (Level > 0 && !IsJson)); ++At) {
    const char C = In.at(At);
    Level += StringRef("([{").contains(C) - StringRef(")]}").contains(C);
    if (C == '#')
      In.blank(At, In.find('\n', At, Size));
    At += C == '\\';
    if (C != '"' && C != '\'')
      continue;
    const std::string Quote(
        In.code(At, Size).starts_with(std::string(3, C)) ? 3 : 1, C);
    const unsigned Start = At += Quote.size();
    while (At < Size && !In.code(At, Size).starts_with(Quote))
      At += 1 + (In.at(At) == '\\');
    if (At >= Size)
      In.fail(Start - 1, "this string is not closed");
    // Triple quotes hold documentation.
    else if (Quote.size() == 1)
      Strings.emplace_back(Start, At);
    At += Quote.size() - 1;
  }
  return std::min(At, Size);
}

void readScript(BuildReader &In) {
  // That of each open condition.
  std::vector<size_t> Indents;
  for (unsigned Begin = 0, End = 0; Begin < In.Code.size(); Begin = End + 1) {
    std::vector<std::pair<unsigned, unsigned>> Strings;
    End = findStrings(In, Begin, Strings);
    const StringRef Line = In.trimmed(Begin, End);
    if (Line.empty())
      continue;
    const unsigned Start = In.skipSpaces(Begin, End);
    const size_t Indent = In.File.indentation(Start).size();
    const StringRef First = In.trimmed(Start, In.skipName(Start, End));
    const bool IsOtherSide = First == "else" || First == "elif";
    for (; !Indents.empty() && Indents.back() >= Indent + IsOtherSide;
         Indents.pop_back())
      In.closeBranch();
    const StringRef Condition = Line.substr(First.size()).trim(": ");
    if (First == "if") {
      In.openBranch(Condition);
      Indents.push_back(Indent);
    } else if (IsOtherSide) {
      if (!Indents.empty() && Indents.back() == Indent)
        In.nextBranch(Condition);
    } else if (!Strings.empty() &&
               !llvm::is_contained({"print", "message", "raise", "error"},
                                   First)) {
      // As in `"CMAKE_CUDA_ARCHITECTURES": "52;61"`.
      const StringRef Key = In.trimmed(Strings[0].first, Strings[0].second);
      const bool IsSetting =
          Strings.size() == 2 && Key.contains("CUDA") && Key == Key.upper();
      BuildStatement &Added =
          In.add(IsSetting ? BuildStatement::Setting : BuildStatement::Command,
                 IsSetting ? Key : "", Begin, End);
      for (const auto &[From, To] : llvm::drop_begin(Strings, IsSetting))
        In.addWords(Added, From, To);
    }
  }
  In.Branch = nullptr;
}

} // namespace clang::tidy::cuda
