// Shell scripts, Make's recipes, and the shell code of Autoconf.

#include "checks/base/build/Reader.h"
#include "clang/Basic/CharInfo.h"

namespace clang::tidy::cuda {
namespace {

/// One of the shell's words, with its quotes.
struct Span {
  unsigned Begin, End;
};

class ShellReader {
public:
  ShellReader(BuildReader &In, unsigned Begin, unsigned End)
      : In(In), At(Begin), End(End), Outermost(In.Branch) {}

  std::optional<Note> run() {
    while (At < End && !Problem) {
      const char Stop = readWords();
      if (IsAtPattern)
        readPattern(Stop);
      else
        readCommand(Words);
      if (Stop == ';' && !Cases.empty() && StringRef(";&").contains(In.at(At)))
        ++At, IsAtPattern = true;
      else if (Stop == '\n')
        readDocuments();
      else if (Stop == BranchStart)
        In.openBranch("?");
      else if (Stop == BranchNext)
        In.nextBranch("");
      else if (Stop == BranchEnd)
        close();
    }
    return Problem;
  }

private:
  void fail(unsigned Offset, const Twine &Why) {
    if (!Problem)
      Problem = Note{In.File.place(Offset), Why.str()};
  }

  StringRef text(Span Word) const { return In.trimmed(Word.Begin, Word.End); }

  /// Steps over one character, or over all of the quotation or the
  /// substitution that it opens.
  void step(bool IsInQuotes, unsigned Level) {
    const unsigned Start = At;
    const char C = In.at(At++);
    if (C == '\\') {
      if (In.at(At++) == '\n')
        In.blank(Start, At);
      return;
    }
    const bool Opens = C == '$' && (In.at(At) == '(' || In.at(At) == '{');
    char Closing = C;
    if (Opens || (C == '(' && !IsInQuotes))
      Closing = Opens && In.at(At++) == '{' ? '}' : ')';
    else if (C != '`' && (IsInQuotes || (C != '"' && C != '\'')))
      return;
    while (At < End && In.at(At) != Closing && Level < BuildReader::MaxDepth)
      if (C == '\'')
        At += 1 + (In.at(Start - 1) == '$' && In.at(At) == '\\');
      else if (Closing == ')' && startsComment())
        In.blank(At, In.find('\n', At, End));
      else
        step(C == '"' || (IsInQuotes && Closing == '}'), Level + 1);
    if (At >= End || In.at(At) != Closing)
      fail(Start, "this quotation or bracket is not closed");
    At += At < End;
  }

  bool startsComment() const {
    return In.at(At) == '#' &&
           (At == 0 || isWhitespace(In.at(At - 1)) || In.at(At - 1) == ';');
  }

  bool endsCommand() const {
    const char C = In.at(At), Before = In.at(At - 1);
    if (C == '(')
      return Before != '=' && Before != '<' && In.at(At + 1) != '(';
    if (C == '&')
      return Before != '>' && Before != '<';
    return StringRef("\n;|)").contains(C) ||
           llvm::is_contained({BranchStart, BranchNext, BranchEnd}, C);
  }

  /// Returns what ends them.
  char readWords() {
    Words.clear();
    while (At < End && !Problem) {
      if (startsComment())
        In.blank(At, In.find('\n', At, End));
      if (In.code(At, End).starts_with("\\\n"))
        In.blank(At, At + 2);
      if (endsCommand())
        return In.at(At++);
      const unsigned Start = At;
      while (At < End && !isWhitespace(In.at(At)) && !endsCommand() && !Problem)
        step(/*IsInQuotes=*/false, 0);
      if (At == Start)
        ++At;
      else if (!Problem)
        Words.push_back({Start, std::min(At, End)});
    }
    return '\0';
  }

  bool writesFile(ArrayRef<Span> Command) const {
    return llvm::any_of(Command, [&](Span Word) {
      return text(Word).starts_with(">") && !text(Word).starts_with(">&");
    });
  }

  void noteDocuments(ArrayRef<Span> Command) {
    for (const auto &[Index, Word] : llvm::enumerate(Command)) {
      auto [Before, Mark] = text(Word).split("<<");
      if (!text(Word).contains("<<") || Mark.starts_with("<") ||
          Before.find_first_of("\"'(") != StringRef::npos)
        continue;
      Mark.consume_front("-");
      if (Mark.empty() && Index + 1 < Command.size())
        Mark = text(Command[Index + 1]);
      Documents.emplace_back(Mark.split('>').first.trim("\"'\\"),
                             writesFile(Command));
    }
  }

  void readDocuments() {
    for (const auto &[Mark, IsKept] : std::exchange(Documents, {}))
      for (bool IsLast = false; !IsLast && At < End;) {
        const unsigned LineEnd = In.find('\n', At, End);
        IsLast = In.trimmed(At, LineEnd) == Mark;
        if (IsKept && !In.trimmed(At, LineEnd).starts_with("#"))
          In.addWords(In.add(BuildStatement::Command, "", At, LineEnd), At,
                      LineEnd);
        At = LineEnd + 1;
      }
  }

  void close() {
    if (In.Branch == Outermost || !In.closeBranch())
      fail(At - 1, "this closes no condition");
  }

  void readPattern(char Stop) {
    if (!Words.empty() && text(Words.front()) == "esac") {
      IsAtPattern = false;
      readCommand(Words);
    } else if (Stop == ')' && !Words.empty()) {
      IsAtPattern = false;
      In.closeBranch();
      In.openBranch(text(Cases.back()).contains("VER") ? text(Cases.back())
                                                       : text(Words.back()));
    }
  }

  /// Up to the `then` that follows.
  StringRef conditionFrom(unsigned Begin) const {
    const StringRef Rest = In.code(Begin, End);
    return In.trimmed(
        Begin,
        Begin + std::min(Rest.size(), Rest.take_front(1000).find("then")));
  }

  /// Returns how many words the keyword takes; 0 if the first is none.
  size_t readKeyword(ArrayRef<Span> Command) {
    const StringRef First = text(Command.front());
    if (First == "if" || First == "elif") {
      const StringRef Condition = conditionFrom(Command.front().End);
      First == "if" ? In.openBranch(Condition) : void(In.nextBranch(Condition));
      IsInCondition = true;
    } else if (First == "then") {
      IsInCondition = false;
    } else if (First == "else" && In.Branch != Outermost) {
      In.nextBranch("");
    } else if (First == "fi" || (First == "esac" && !Cases.empty())) {
      close();
      if (First == "esac")
        Cases.pop_back();
    } else if (First == "case" && Command.size() > 2) {
      Cases.push_back(Command[1]);
      In.openBranch("?");
      IsAtPattern = true;
      // The first pattern may be on this line.
      if (Command.size() > 3)
        readPattern(In.at(At - 1));
      return Command.size();
    } else if (First == "for" && Command.size() > 3) {
      In.addWords(In.add(BuildStatement::Loop, text(Command[1]),
                         Command.front().Begin, Command.back().End),
                  Command[3].Begin, Command.back().End);
      return Command.size();
    } else if (First == "do" || First == "{") {
      ++In.Depth;
    } else if (First == "done" || First == "}") {
      In.Depth -= In.Depth > 0;
    } else if (!llvm::is_contained({"!", "while", "until", "time", "export",
                                    "local", "declare", "readonly", "exec"},
                                   First)) {
      return 0;
    }
    return 1;
  }

  /// `NAME=value`, `NAME+=value` or, for a command, `-DNAME:TYPE=value`.
  bool readAssignment(Span Word, bool IsSetting) {
    unsigned Start = Word.Begin + (IsSetting && In.at(Word.Begin) == '"');
    if (In.code(Start, Word.End).starts_with("-D") && IsSetting)
      Start += 2;
    const unsigned NameEnd = In.skipName(Start, Word.End);
    unsigned Sign = NameEnd + (In.at(NameEnd) == '+');
    if (In.at(Sign) == ':' && IsSetting)
      Sign = In.skipName(Sign + 1, Word.End);
    if (NameEnd == Start || Sign >= Word.End || In.at(Sign) != '=')
      return false;
    BuildStatement &Added =
        In.add(IsSetting               ? BuildStatement::Setting
               : In.at(NameEnd) == '+' ? BuildStatement::Addition
                                       : BuildStatement::Assignment,
               In.trimmed(Start, NameEnd), Word.Begin, Word.End);
    In.addWords(Added, Sign + 1, Word.End);
    return true;
  }

  /// `: ${NAME:=value}`.
  void readDefaults(ArrayRef<Span> Command) {
    for (const Span Word : Command) {
      const unsigned Start = In.find('{', Word.Begin, Word.End) + 1,
                     NameEnd = In.skipName(Start, Word.End);
      if (Start > Word.End || !StringRef(":=").contains(In.at(NameEnd)))
        continue;
      BuildStatement &Added =
          In.add(BuildStatement::Assignment, In.trimmed(Start, NameEnd),
                 Word.Begin, Word.End);
      Added.IsDefault = true;
      In.addWords(Added, In.find('=', NameEnd, Word.End) + 1, Word.End);
    }
  }

  /// Its words are a message or a pattern, and no flags.
  bool onlyHandlesText(ArrayRef<Span> Command) const {
    const std::string Name = text(Command.front()).trim("$(){}").lower();
    if (Name == "echo" || Name == "printf")
      return !writesFile(Command);
    return llvm::is_contained(
        {"[", "[[", "test", "grep", "egrep", "sed", "awk", "perl"}, Name);
  }

  void readCommand(ArrayRef<Span> Command) {
    noteDocuments(Command);
    while (const size_t Taken = Command.empty() ? 0 : readKeyword(Command))
      Command = Command.drop_front(Taken);
    if (IsInCondition)
      return;
    while (!Command.empty() &&
           readAssignment(Command.front(), /*IsSetting=*/false))
      Command = Command.drop_front();
    if (Command.empty() || onlyHandlesText(Command))
      return;
    const StringRef First = text(Command.front());
    if (First == ":")
      return readDefaults(Command);
    const bool IsInclude = First == "." || First == "source";
    BuildStatement &Added =
        In.add(IsInclude ? BuildStatement::Include : BuildStatement::Command,
               "", Command.front().Begin, Command.back().End);
    const bool TakesSettings = First.contains_insensitive("make") ||
                               First.contains("configure") || First == "env";
    for (const Span Word : Command.drop_front(IsInclude))
      if (!TakesSettings || !readAssignment(Word, /*IsSetting=*/true))
        In.addWords(Added, Word.Begin, Word.End);
  }

  BuildReader &In;
  unsigned At;
  const unsigned End;
  const BuildBranch *const Outermost;
  std::vector<Span> Words;
  /// What each open `case` tests.
  std::vector<Span> Cases;
  /// The last line of each here-document that follows this line, and whether it
  /// goes to a file.
  std::vector<std::pair<StringRef, bool>> Documents;
  bool IsAtPattern = false, IsInCondition = false;
  std::optional<Note> Problem;
};

} // namespace

std::optional<Note> readShell(BuildReader &In, unsigned Begin, unsigned End) {
  return ShellReader(In, Begin, End).run();
}

} // namespace clang::tidy::cuda
