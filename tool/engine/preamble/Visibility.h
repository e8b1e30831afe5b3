// Makes a unit see only those headers of its preamble that it has included so
// far. Macros of the others are hidden. Declarations cannot be, so any contact
// with one is a mismatch, and the unit must be parsed in another way.

#pragma once

#include "tool/engine/preamble/Preamble.h"
#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include <set>

namespace clang {
class Decl;
class MacroDirective;
class Preprocessor;
} // namespace clang

namespace clang::tidy::cuda::tool {

class Visibility : public PPCallbacks {
public:
  /// `Mismatch` gets the first reason why the parse may differ from a plain
  /// one.
  Visibility(const Contents &Shared, Preprocessor &PP, std::string &Mismatch);

  /// The preamble's header that holds `Loc`, if one does.
  const PreambleHeader *headerAt(SourceLocation Loc);
  /// Whether a plain parse has read `Written` when it comes to `Use`; by
  /// default, to the end.
  bool isVisible(SourceLocation Written, SourceLocation Use = {});
  bool seesEveryHeader() const;
  void refuse(const Twine &Why);

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override;
  void InclusionDirective(SourceLocation Hash, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override;
  void MacroDefined(const Token &Name, const MacroDirective *) override;
  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override;

private:
  struct HiddenMacro {
    /// The preamble's last directive for it, and the one that we put on top.
    MacroDirective *Precompiled, *Current;
  };

  std::optional<unsigned> indexOf(FileEntryRef File);
  void reach(unsigned Header, SourceLocation Loc,
             std::vector<unsigned> &Reached);
  void hideIfUnreached(StringRef Word, SourceLocation Loc);
  void update(IdentifierInfo &Name, HiddenMacro &Macro, SourceLocation Loc);
  void noteProjectMacro(const Token &Name);
  void checkOrder(const PreambleHeader &Header, SourceLocation Hash);
  void checkProjectMacros(const PreambleHeader &Header);

  const Contents &Shared;
  Preprocessor &PP;
  std::string &Mismatch;
  llvm::StringMap<unsigned> IndexByPath;
  llvm::DenseMap<FileID, std::optional<unsigned>> IndexByFile;
  /// For each header: the `#include` that led to it; invalid if it is implicit.
  std::vector<std::optional<SourceLocation>> ReachedAt;
  /// Those of the headers that have been reached.
  std::set<uint64_t> SkippedMacros;
  llvm::DenseSet<StringRef> SeenWords;
  llvm::MapVector<IdentifierInfo *, HiddenMacro> Hidden;
  /// What the project has defined or undefined, and the preamble mentions.
  llvm::SetVector<StringRef> ProjectMacros;
};

} // namespace clang::tidy::cuda::tool
