// What the AST says about the tokens that spell a name in the table.

#ifndef CUDA_TIDY_CHECKS_REMOVED_MEANINGS_H
#define CUDA_TIDY_CHECKS_REMOVED_MEANINGS_H

#include "checks/removed/ProjectText.h"
#include "checks/removed/RemovedApis.h"
#include "llvm/ADT/StringSet.h"

namespace clang {
class ASTContext;
class Expr;
} // namespace clang

namespace clang::tidy::cuda {

/// A token in a macro or a template can mean several things at once.
struct Meaning {
  const RemovedApi *Api = nullptr;
  bool IsRemovedApi = false;
  bool IsSomethingElse = false;
  /// Only the prelude declares it, so this toolkit lacks it whatever guards it.
  bool IsMissingHere = false;
  /// The token is the end of the name, and a macro pastes on the rest.
  bool IsPasted = false;
  /// A field that is assigned, or whose address is taken.
  bool NeedsLValue = false;
  bool IsInDeviceCode = false;
  /// Each resolved call or member access that it names.
  llvm::SmallVector<const Expr *, 1> Uses;
};

struct Meanings {
  llvm::DenseMap<const RawToken *, Meaning> ByToken;
  /// Names that the project declares for anything at all.
  llvm::StringSet<> Declared;
  /// Those that it declares so that calls compile without the toolkit's.
  llvm::StringSet<> Replaced;
};

Meanings findMeanings(ASTContext &Context, const ProjectText &Project);

} // namespace clang::tidy::cuda

#endif
