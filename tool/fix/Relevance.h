// Which branches of the project's `#if`s an edit may bear on.

#pragma once

#include "checks/base/check/Project.h"
#include "tool/engine/IncludeTrail.h"
#include "tool/engine/Meanings.h"
#include "tool/fix/Revision.h"

namespace clang::tidy::cuda::tool {

class Relevance {
public:
  /// `Headers` are all that the readers of an edited file may include.
  Relevance(Project &Whole, const Revision &Edited,
            std::set<std::string> Headers);

  /// Learns from more parses of the old text.
  void note(ArrayRef<const Meanings *> Parses);
  /// Of the tokens from `First` up to `End`.
  bool matters(Cursor First, Cursor End) const;

private:
  bool hasEdit(const std::string &File, unsigned From, unsigned To) const;
  void addChangedNames(const Meanings &Parsed);
  void addDeclarationAround(Cursor At);
  void addNearNames(TokenRange Some);
  bool isGivenChangedName(Cursor Macro) const;

  Project &Whole;
  const Revision &Edited;
  const std::set<std::string> Headers;
  /// The edits change the declarations or macros of these.
  llvm::StringSet<> ChangedNames;
  /// Of macros and aliases.
  llvm::StringMap<SmallVector<Cursor, 1>> Definitions;
  /// A declaration that is edited, or that uses a changed name, spells these,
  /// itself or through macros and aliases.
  llvm::StringSet<> NearNames;
  /// Saves reading a long function again for each use in it.
  std::optional<TokenRange> LastDeclaration;
  /// To the files that matter.
  IncludeTrail Trail;
};

} // namespace clang::tidy::cuda::tool
