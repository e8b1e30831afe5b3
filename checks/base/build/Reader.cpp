#include "checks/base/build/Reader.h"
#include "clang/Basic/CharInfo.h"

namespace clang::tidy::cuda {

BuildReader::BuildReader(BuildFile &File) : File(File), Code(File.Text) {
  if (File.Text.starts_with("\xEF\xBB\xBF"))
    blank(0, 3);
  // A backslash then stands right before its line's end, however that is saved.
  for (size_t At = 0; (At = Code.find("\r\n", At)) != std::string::npos; ++At)
    Code.replace(At, 2, At > 0 && Code[At - 1] == '\\' ? "\n " : " \n");
}

void BuildReader::blank(unsigned Begin, unsigned End) {
  std::fill(Code.begin() + Begin, Code.begin() + End, ' ');
}

unsigned BuildReader::find(char C, unsigned Begin, unsigned End) const {
  return std::min<size_t>(code(0, End).find(C, Begin), End);
}

unsigned BuildReader::skipSpaces(unsigned Begin, unsigned End) const {
  while (Begin < End && isWhitespace(Code[Begin]))
    ++Begin;
  return Begin;
}

unsigned BuildReader::skipName(unsigned Begin, unsigned End) const {
  while (Begin < End && isAsciiIdentifierContinue(Code[Begin]))
    ++Begin;
  return Begin;
}

unsigned BuildReader::findClosing(unsigned Open, unsigned End) const {
  const char Opening = Code[Open], Closing = Opening == '(' ? ')' : '}';
  for (unsigned Level = 0; Open < End; ++Open) {
    Level += Code[Open] == Opening;
    if (Code[Open] == Closing && --Level == 0)
      return Open;
  }
  return End;
}

StringRef BuildReader::trimmed(unsigned Begin, unsigned End) const {
  Begin = skipSpaces(Begin, End);
  return File.Text.substr(Begin, code(Begin, End).rtrim().size());
}

BuildStatement &BuildReader::add(BuildStatement::Role Kind, StringRef Name,
                                 unsigned Begin, unsigned End) {
  Begin = skipSpaces(Begin, End);
  return File.Statements.emplace_back(
      BuildStatement{Kind,
                     Name,
                     Begin,
                     unsigned(Begin + trimmed(Begin, End).size()),
                     {},
                     &File,
                     Branch,
                     Rule,
                     /*IsDefault=*/false,
                     /*IsNested=*/Depth > 0});
}

static bool isQuote(char C) { return C == '"' || C == '\''; }

unsigned BuildReader::endOfWord(unsigned Begin, unsigned End) const {
  const bool IsCMake = File.Language == BuildLanguage::CMake;
  int Angles = 0;
  for (unsigned At = Begin; At < End; ++At) {
    const char C = Code[At], Next = At + 1 < End ? Code[At + 1] : ' ';
    Angles += (C == '<') - (C == '>');
    if (isWhitespace(C) || C == ';' || C == ')' || C == '}' ||
        (IsCMake && Angles < 0) ||
        (C == '\\' && (isWhitespace(Next) || Next == ';')))
      return At;
    if (C == '\\') {
      ++At;
    } else if (C == '$' && (Next == '(' || Next == '{')) {
      At = findClosing(At + 1, End);
    } else if (C == '(' || C == '{') {
      // As in `2.1(2.0)` and `$ENV{NAME}`.
      const unsigned Close = findClosing(At, End);
      if (Close == End || code(At, Close).contains(' '))
        return At;
      At = Close;
    } else if (isQuote(C)) {
      // The quotes of `code="sm_80,compute_80"` are part of the word.
      const unsigned Close = find(C, At + 1, End);
      if (At == Begin || Code[At - 1] != '=' || Close == End ||
          code(At, Close).find_first_of(" \t\n;") != StringRef::npos)
        return At;
      At = Close;
    }
  }
  return End;
}

/// Steps into syntax that only wraps words. Returns `Begin` if there is none.
unsigned BuildReader::skipOpener(BuildStatement &Into, unsigned Begin,
                                 unsigned End) {
  const StringRef Rest = code(Begin, End);
  if (File.Language == BuildLanguage::CMake) {
    if (Rest.starts_with("SHELL:"))
      return Begin + 6;
    // `$<condition:words>`.
    int Angles = 0;
    for (size_t At = 2; Rest.starts_with("$<$") && At < Rest.size(); ++At) {
      Angles += (Rest[At] == '<') - (Rest[At] == '>');
      if (Rest[At] == ':' && Angles <= 0)
        return Begin + At + 1;
    }
    return Begin;
  }
  if (!Rest.starts_with("$(") && !Rest.starts_with("${"))
    return Begin;
  const unsigned NameEnd = skipName(Begin + 2, End);
  if (File.Language != BuildLanguage::Make) {
    if (Rest[1] != '{' || at(NameEnd) != ':' ||
        !StringRef("-=").contains(at(NameEnd + 1)))
      return Begin;
    // `${NAME:-words}`.
    Into.Words.push_back(
        {trimmed(Begin + 2, NameEnd), Begin + 2, /*IsVariableName=*/true});
    return NameEnd + 2;
  }
  const unsigned Close = findClosing(Begin + 1, End);
  if (Close == End || !StringRef(" \t-").contains(at(NameEnd)) ||
      (Close + 1 < End && endOfWord(Close + 1, End) > Close + 1 &&
       at(Close + 1) != '$'))
    return Begin;
  readMakeFunction(*this, Into, Begin + 1, Close);
  return Close + 1;
}

void BuildReader::addWords(BuildStatement &Into, unsigned Begin, unsigned End) {
  if (Depth > MaxDepth)
    return fail(Begin, "it nests deeper than the limit of 200");
  while (Begin < End) {
    if (const unsigned Inner = skipOpener(Into, Begin, End); Inner > Begin) {
      Begin = Inner;
      continue;
    }
    const unsigned Stop = endOfWord(Begin, End);
    if (Stop > Begin) {
      const BuildWord &Added = Into.Words.emplace_back(
          BuildWord{File.Text.slice(Begin, Stop), Begin});
      if (Into.Kind == BuildStatement::Assignment &&
          llvm::is_contained(Added.variables(), Into.Name))
        Into.Kind = BuildStatement::Addition;
    }
    Begin = std::max(Stop, Begin + 1);
  }
}

void BuildReader::openBranch(StringRef Condition) {
  Branch = &File.Branches.emplace_back(BuildBranch{Branch, Condition});
}

bool BuildReader::nextBranch(StringRef Condition) {
  if (Branch)
    Branch = &File.Branches.emplace_back(
        BuildBranch{Branch->Outer, Condition, Branch});
  return Branch;
}

bool BuildReader::closeBranch() {
  return Branch && (Branch = Branch->Outer, true);
}

void BuildReader::fail(unsigned Offset, const Twine &Why) {
  if (!File.Problem)
    File.Problem = Note{File.place(Offset), Why.str()};
}

} // namespace clang::tidy::cuda
