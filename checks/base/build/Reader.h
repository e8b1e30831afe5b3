// What the readers of the build languages share.

#pragma once

#include "checks/base/build/BuildFile.h"

namespace clang::tidy::cuda {

class BuildReader {
public:
  /// Reading recurses on what is nested.
  static constexpr unsigned MaxDepth = 200;

  explicit BuildReader(BuildFile &File);

  BuildFile &File;
  /// The text, in which a reader blanks out what is no code.
  std::string Code;
  const BuildBranch *Branch = nullptr;
  const BuildStatement *Rule = nullptr;
  /// Of loops, functions and statements.
  unsigned Depth = 0;

  StringRef code(unsigned Begin, unsigned End) const {
    return StringRef(Code).slice(Begin, End);
  }
  char at(unsigned Offset) const {
    return Offset < Code.size() ? Code[Offset] : '\0';
  }
  void blank(unsigned Begin, unsigned End);
  /// Where `C` is next, or else `End`.
  unsigned find(char C, unsigned Begin, unsigned End) const;
  unsigned skipSpaces(unsigned Begin, unsigned End) const;
  unsigned skipName(unsigned Begin, unsigned End) const;
  /// The `)` or `}` that matches the one at `Open`, or else `End`.
  unsigned findClosing(unsigned Open, unsigned End) const;
  /// The file's text there, without the spaces around it.
  StringRef trimmed(unsigned Begin, unsigned End) const;

  BuildStatement &add(BuildStatement::Role Kind, StringRef Name, unsigned Begin,
                      unsigned End);
  /// Gives `Into` the words from `Begin` to `End`. An assignment that mentions
  /// its own variable becomes an addition.
  void addWords(BuildStatement &Into, unsigned Begin, unsigned End);

  void openBranch(StringRef Condition);
  /// These return false where no branch is open.
  bool nextBranch(StringRef Condition);
  bool closeBranch();
  void fail(unsigned Offset, const Twine &Why);

private:
  unsigned endOfWord(unsigned Begin, unsigned End) const;
  unsigned skipOpener(BuildStatement &Into, unsigned Begin, unsigned End);
};

void readCMake(BuildReader &In);
void readMake(BuildReader &In);
void readAutoconf(BuildReader &In);
void readScript(BuildReader &In);
/// One of Make's assignments, if the text is one.
bool readMakeAssignment(BuildReader &In, unsigned Begin, unsigned End);
/// `Open` and `Close` are the parentheses of `$(name ...)`.
void readMakeFunction(BuildReader &In, BuildStatement &Into, unsigned Open,
                      unsigned Close);

/// In `Code`, these stand around and between a macro's arguments that are
/// branches.
inline constexpr char BranchStart = '\1', BranchNext = '\2', BranchEnd = '\3';
/// Returns why the text is not understood, if it is not.
std::optional<Note> readShell(BuildReader &In, unsigned Begin, unsigned End);

} // namespace clang::tidy::cuda
