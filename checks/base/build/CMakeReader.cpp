#include "checks/base/build/Reader.h"
#include "clang/Basic/CharInfo.h"

namespace clang::tidy::cuda {
namespace {

/// An argument as it is written, with its quotes.
struct Argument {
  unsigned Begin, End;
};

class CMakeReader {
public:
  explicit CMakeReader(BuildReader &In) : In(In), Size(In.Code.size()) {}

  void run() {
    while (skipBlanks(), At < Size && !In.File.Problem) {
      // A template's `@NAME@` may stand for commands.
      if (In.at(At) == '@') {
        At = In.skipName(At + 1, Size) + 1;
        continue;
      }
      Begin = At;
      Name = In.trimmed(At, In.skipName(At, Size));
      At = In.skipSpaces(At + Name.size(), Size);
      if (Name.empty() || In.at(At) != '(')
        return In.fail(Begin, "this is no command");
      const unsigned Open = At;
      if (!readArguments())
        return In.fail(Begin, "this command is not closed");
      if (!readControl(Name.lower(), In.trimmed(Open + 1, At - 1)))
        readCommand(Name.lower());
    }
  }

private:
  /// The end of the `[==[...]==]` that starts at `Open`; 0 if none does.
  unsigned endOfBracket(unsigned Open) const {
    const StringRef Rest = In.code(Open, Size);
    const size_t Length = Rest.find_first_not_of('=', 1);
    if (!Rest.starts_with("[") || Length == StringRef::npos ||
        Rest[Length] != '[')
      return 0;
    const size_t Close = Rest.find(("]" + Rest.slice(1, Length) + "]").str());
    return Close == StringRef::npos ? Size : Open + Close + Length + 1;
  }

  void skipBlanks() {
    while (In.at(At = In.skipSpaces(At, Size)) == '#') {
      const unsigned Bracket = endOfBracket(At + 1);
      In.blank(At, Bracket ? Bracket : In.find('\n', At, Size));
    }
  }

  bool readArguments() {
    Arguments.clear();
    ++At;
    for (unsigned Level = 1; skipBlanks(), At < Size;) {
      const unsigned Start = At;
      if (In.at(At) == '(' || In.at(At) == ')') {
        Level += In.at(At++) == '(' ? 1 : -1;
        if (Level == 0)
          return true;
        continue;
      }
      if (const unsigned Close = endOfBracket(At)) {
        // Such a text is some other program's code.
        In.blank(Start, At = Close);
        continue;
      }
      for (bool IsQuoted = false;
           At < Size && (IsQuoted || (!isWhitespace(In.at(At)) &&
                                      !StringRef("()#").contains(In.at(At))));
           ++At) {
        IsQuoted ^= In.at(At) == '"';
        At += In.at(At) == '\\';
      }
      Arguments.push_back({Start, std::min(At, Size)});
    }
    return false;
  }

  bool readControl(StringRef Command, StringRef Condition) {
    if (Command == "if") {
      In.openBranch(Condition);
    } else if (Command == "else" || Command == "elseif") {
      if (!In.nextBranch(Command == "else" ? "" : Condition))
        In.fail(Begin, "this has no 'if'");
    } else if (Command == "endif") {
      if (!In.closeBranch())
        In.fail(Begin, "this has no 'if'");
    } else if (llvm::is_contained({"function", "macro", "while", "foreach"},
                                  Command)) {
      if (Command == "foreach")
        readLoop();
      ++In.Depth;
    } else if (Command.starts_with("end")) {
      In.Depth -= In.Depth > 0;
    } else {
      return false;
    }
    return true;
  }

  StringRef text(size_t Index) const {
    return Index < Arguments.size()
               ? In.trimmed(Arguments[Index].Begin, Arguments[Index].End)
                     .trim('"')
               : "";
  }

  size_t indexOf(StringRef Keyword) const {
    size_t Index = 0;
    while (Index < Arguments.size() && text(Index) != Keyword)
      ++Index;
    return Index;
  }

  BuildStatement &add(BuildStatement::Role Kind, StringRef Subject,
                      size_t First, size_t Last = SIZE_MAX) {
    if (Subject.consume_front("ENV{"))
      Subject.consume_back("}");
    BuildStatement &Added = In.add(Kind, Subject, Begin, At);
    for (; First < std::min(Last, Arguments.size()); ++First)
      In.addWords(Added, Arguments[First].Begin, Arguments[First].End);
    return Added;
  }

  void readLoop() {
    LoopVariable = text(0);
    if (text(1) == "RANGE")
      return;
    BuildStatement &Added = add(BuildStatement::Loop, text(0), 1);
    bool AreLists = false;
    for (BuildWord &Word : Added.Words) {
      AreLists = Word.Text == "LISTS" || (AreLists && Word.Text != "ITEMS");
      Word.IsVariableName = AreLists && Word.Text != "LISTS";
    }
  }

  void readProperties(size_t First, bool HasOne) {
    if (HasOne)
      add(BuildStatement::Setting, text(First), First + 1);
    for (; !HasOne && First < Arguments.size(); First += 2)
      add(BuildStatement::Setting, text(First), First + 1, First + 2);
  }

  void readCommand(StringRef Command) {
    const StringRef Mode = text(0);
    const bool IsList = Command == "list", IsString = Command == "string";
    if (Command == "set") {
      const size_t Cache = indexOf("CACHE");
      add(BuildStatement::Assignment, Mode, 1,
          std::min(Cache, indexOf("PARENT_SCOPE")))
          .IsDefault = Cache < Arguments.size();
    } else if ((IsList || IsString) &&
               (Mode == "APPEND" || Mode == "PREPEND")) {
      add(BuildStatement::Addition, text(1), 2);
    } else if (IsList && Mode == "INSERT") {
      add(BuildStatement::Addition, text(1), 3);
    } else if (IsList && Mode == "REMOVE_ITEM") {
      add(BuildStatement::Removal, text(1), 2);
    } else if (IsList && (Mode == "FILTER" || Mode == "REMOVE_AT" ||
                          Mode.starts_with("POP_"))) {
      In.add(BuildStatement::Removal, text(1), Begin, At);
    } else if (Command == "continue") {
      In.add(BuildStatement::Removal, LoopVariable, Begin, At);
    } else if (Command.starts_with("check_")) {
      add(BuildStatement::Removal, "", 0);
    } else if (Command == "message") {
      In.add(BuildStatement::Command, Name, Begin, At);
    } else if (IsList && Mode == "GET") {
      for (BuildWord &Word :
           add(BuildStatement::Addition, text(Arguments.size() - 1), 1, 2)
               .Words)
        Word.IsVariableName = true;
    } else if (IsString && (Mode == "REPLACE" || Mode == "REGEX")) {
      const size_t Output = Mode == "REGEX" && text(1) == "REPLACE" ? 4 : 3;
      add(BuildStatement::Addition, text(Output), Output + 1);
    } else if (Command == "cuda_select_nvcc_arch_flags") {
      add(BuildStatement::Setting, "cuda_select_nvcc_arch_flags", 1);
    } else if (Command == "set_property") {
      readProperties(indexOf("PROPERTY") + 1, /*HasOne=*/true);
    } else if (Command.starts_with("set_") &&
               Command.ends_with("_properties")) {
      readProperties(indexOf("PROPERTIES") + 1, /*HasOne=*/false);
    } else if (!IsList && !IsString && Command != "option") {
      add(BuildStatement::Command, Name, 0);
    }
  }

  BuildReader &In;
  const unsigned Size;
  unsigned At = 0;
  /// Of the command that is being read.
  unsigned Begin = 0;
  StringRef Name;
  /// Of the last `foreach`.
  StringRef LoopVariable;
  std::vector<Argument> Arguments;
};

} // namespace

void readCMake(BuildReader &In) { CMakeReader(In).run(); }

} // namespace clang::tidy::cuda
