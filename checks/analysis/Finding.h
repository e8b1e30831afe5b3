// What an analysis returns: a warning, its notes and its fix, as plain data.

#ifndef CUDA_TIDY_CHECKS_ANALYSIS_FINDING_H
#define CUDA_TIDY_CHECKS_ANALYSIS_FINDING_H

#include "checks/analysis/Expressions.h"

namespace clang::tidy::cuda::analysis {

/// Edits that are made together. If one falls in a macro's body or in a system
/// header, none is made.
class Fix {
public:
  struct Include {
    StringRef Header;
    SourceLocation Use;
  };

  explicit Fix(const ASTContext &Context) : Context(&Context) {}

  void insertBefore(SourceRange Tokens, const Twine &Text);
  void insertAfter(SourceRange Tokens, const Twine &Text);
  void replace(SourceRange Tokens, const Twine &Text);
  void replace(CharSourceRange Characters, const Twine &Text);
  /// Removes from the start of `From` to the start of `Until`.
  void removeUpTo(SourceRange From, SourceRange Until);
  /// Removes from the end of `Kept` to the end of `Last`.
  void removeAfter(SourceRange Kept, SourceRange Last);
  /// Asks for one of the runtime's headers above `Use`.
  void include(StringRef Header, SourceLocation Use) {
    Includes.push_back({Header, Use});
  }
  void append(const Fix &Other);
  void abandon() { IsAbandoned = true; }

  bool isAbandoned() const { return IsAbandoned; }
  bool isUsable() const { return !IsAbandoned && !Edits.empty(); }
  bool hasSameEdits(const Fix &Other) const;
  ArrayRef<FixItHint> edits() const { return Edits; }
  ArrayRef<Include> includes() const { return Includes; }

private:
  const ASTContext *Context;
  std::vector<FixItHint> Edits;
  std::vector<Include> Includes;
  bool IsAbandoned = false;
};

struct Note {
  SourceLocation Loc;
  std::string Text;
};

struct Finding {
  Finding(SourceLocation Loc, const Twine &Message, const ASTContext &Context)
      : Loc(Loc), Message(Message.str()), Repair(Context) {}

  void note(SourceLocation At, const Twine &Text) {
    Notes.push_back({At, Text.str()});
  }
  /// Hangs the fix on a note, as it needs a person's judgement.
  void suggest(SourceLocation At, const Twine &Text) {
    Suggestion = Note{At, Text.str()};
  }

  SourceLocation Loc;
  std::string Message;
  std::vector<Note> Notes;
  std::optional<Note> Suggestion;
  Fix Repair;
  /// Found in a template's own text, and so true of every instantiation.
  bool IsInTemplate = false;
};

} // namespace clang::tidy::cuda::analysis

#endif
