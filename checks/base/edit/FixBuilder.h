#pragma once

#include "checks/base/edit/Locator.h"

namespace clang::tidy::cuda {

/// Writes a `Fix` from the AST's locations. If one edit falls in a macro's body
/// or outside the project's code, the whole is abandoned.
class FixBuilder {
public:
  explicit FixBuilder(Locator &Places) : Places(&Places) {}

  void insertBefore(SourceRange Tokens, const Twine &Text) {
    replace(begin(Tokens), begin(Tokens), Text);
  }
  void insertAfter(SourceRange Tokens, const Twine &Text) {
    replace(end(Tokens), end(Tokens), Text);
  }
  void replace(SourceRange Tokens, const Twine &Text) {
    replace(begin(Tokens), end(Tokens), Text);
  }
  /// The characters from `Begin` up to `End`.
  void replace(SourceLocation Begin, SourceLocation End, const Twine &Text);
  void add(Edit Added);
  /// Removes from the start of `From` to the start of `Until`.
  void removeUpTo(SourceRange From, SourceRange Until) {
    replace(begin(From), begin(Until), "");
  }
  /// Removes from the end of `Before` to the end of `Last`.
  void removeAfter(SourceRange Before, SourceRange Last) {
    replace(end(Before), end(Last), "");
  }
  /// Asks for one of the runtime's headers above `Use`.
  void include(StringRef Header, SourceLocation Use) {
    Result.Includes.push_back({Header.str(), Places->reported(Use)});
  }
  /// Notes that the edits change this declaration, if other files can see it.
  void changes(const NamedDecl &Declared);
  /// Notes that calls of this name may select another overload afterwards.
  void reselects(StringRef Name) { Result.Reselected.push_back(Name.str()); }

  void abandon() { IsAbandoned = true; }

  bool isAbandoned() const { return IsAbandoned; }
  bool isUsable() const { return !IsAbandoned && !Result.Edits.empty(); }
  /// Null unless it is usable.
  std::shared_ptr<Fix> build() const;

private:
  SourceLocation begin(SourceRange Tokens) const {
    return Places->writtenRange(Tokens).getBegin();
  }
  SourceLocation end(SourceRange Tokens) const {
    return Places->writtenRange(Tokens).getEnd();
  }

  Locator *Places;
  Fix Result;
  bool IsAbandoned = false;
};

} // namespace clang::tidy::cuda
