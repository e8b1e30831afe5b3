// What the AST says about the tokens that spell a name in the table.

#pragma once

#include "checks/base/check/Unit.h"
#include "checks/base/cuda/RemovedApis.h"

namespace clang::tidy::cuda::removed {

/// A token in a macro or a template can mean several things at once.
struct Meaning {
  const RemovedApi *Api = nullptr;
  bool IsRemovedApi = false;
  bool IsSomethingElse = false;
  bool IsDeclaredByPrelude = false;
  /// The token is the end of the name, and a macro pastes on the rest.
  bool IsPasted = false;
  /// A field that is assigned, or whose address is taken.
  bool NeedsLValue = false;
  bool IsInDeviceCode = false;
  /// Each resolved call or member access that it names.
  llvm::SmallVector<const Expr *, 1> Uses = {};

  /// This toolkit lacks it, whatever guards it.
  bool isMissingHere() const {
    return IsDeclaredByPrelude && Api->Kind == ApiKind::Name &&
           !Api->IsCommonWord;
  }
};

struct Meanings {
  llvm::DenseMap<const RawToken *, Meaning> ByToken;
  /// Names that the project declares for anything at all.
  llvm::StringSet<> Declared;
  /// Those that it declares so that calls compile without the toolkit's.
  llvm::StringSet<> Replaced;
};

Meanings findMeanings(Unit &Code);

/// The token that spells `Loc`, if the project has it.
inline Cursor projectToken(Unit &Code, SourceLocation Loc) {
  return isProjectCode(Code.SM.getSpellingLoc(Loc), Code.SM)
             ? Code.Places.token(Loc)
             : Cursor();
}

} // namespace clang::tidy::cuda::removed
