// The lines of a file that may be laid out anew: those that a fix changed, with
// the rest of their statements.

#pragma once

#include "checks/base/edit/ChangeSet.h"

namespace clang::tidy::cuda::tool {

/// Whole lines, as their tokens and the gaps between. Only the gaps can change.
struct Passage {
  Passage(Cursor First, Cursor Last);

  Cursor First;
  /// What follows each token: white space, comments and backslashes. The last
  /// one ends before its line's end.
  std::vector<std::string> Gaps;

  size_t size() const { return Gaps.size(); }
  Cursor token(size_t Index) const { return First + std::ptrdiff_t(Index); }
  StringRef oldGap(size_t Index) const;
  void restore();

  bool endsLine(size_t Index) const {
    return Index + 1 == size() || StringRef(Gaps[Index]).contains('\n');
  }
  /// What stands before this token on its line.
  std::string lineBefore(size_t Index) const;
  /// The white space that starts that line.
  std::string indentation(size_t Index) const;
  bool isWholeMacro() const;

  /// From the first token on.
  std::string text() const;
  std::vector<Edit> edits() const;
};

/// `File` is the text that `Change` makes.
std::vector<Passage> changedPassages(const TokenizedFile &File,
                                     const FileChange &Change);

/// A block's brace counts as a statement, as do the heads of an `if` and of a
/// `#define`.
bool startsStatement(Cursor At);
/// A `{` that holds statements or members, and not values.
bool opensBlock(Cursor At);
/// The first token after a `#define`'s name and parameters.
Cursor bodyOf(const Directive &Macro);
/// The last `>` of the configuration that this `<<` opens; false if it has
/// none.
Cursor endOfLaunch(Cursor Open);
/// The text between this token and the next.
StringRef gapAfter(Cursor At);

/// The columns that one line takes. If it is not UTF-8, each byte has one.
unsigned widthOf(StringRef Line, unsigned TabWidth);
inline StringRef indentationOf(StringRef Line) {
  return Line.take_front(Line.find_first_not_of(" \t"));
}

} // namespace clang::tidy::cuda::tool
