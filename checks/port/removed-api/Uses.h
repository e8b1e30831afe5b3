// Decides which tokens are uses of a removed API that the project must change.

#pragma once

#include "checks/port/removed-api/Meanings.h"

namespace clang::tidy::cuda::removed {

struct Use {
  Cursor At;
  /// Where the AST has nothing, `IsRemovedApi` is false and tokens decided.
  Meaning Means;
  /// For `WarpInstruction`: where it starts in the string at `At`.
  unsigned Column = 0;

  Place place() const { return {At.file().path(), At->Offset + Column}; }
};

/// In the order of the files and their tokens.
std::vector<Use> findUses(Unit &Code);

/// Whether the project defines it in some configuration of a new toolkit.
bool isMacroSomewhere(const RemovedApi &Api, const UnitText &Text);

/// Whether the project has its own `cub` or `thrust`, which keeps what it has.
bool hasOwnCopy(StringRef Library, const Unit &Code);

/// The first token of `name[i]` in `name[i].field`, given the field's token.
Cursor simpleBase(Cursor Field);

inline const MacroInfo *findMacro(StringRef Name, const Preprocessor &PP) {
  return PP.getMacroInfo(PP.getIdentifierInfo(Name));
}

} // namespace clang::tidy::cuda::removed
