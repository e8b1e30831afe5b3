// Recognises the loads and stores of CUDA, CUB and cufetch.

#pragma once

#include "checks/base/flow/Expressions.h"

namespace clang::tidy::cuda {

struct LibraryAccess {
  enum Family {
    /// `__ldg`, `__stcg`, `atomicAdd`.
    Intrinsic,
    /// `ThreadLoad`, `threadStore`.
    Thread,
    /// `LoadDirectBlocked`, `storeBlocked`, `BlockLoad::Load`, `memcpy`.
    Tile
  };
  Family Kind;
  bool IsStore;
  /// The argument that holds the address.
  unsigned Argument;
};

std::optional<LibraryAccess> libraryAccess(const FunctionDecl &Callee);
/// The same for a call, if all its possible callees are the library's.
std::optional<LibraryAccess> libraryAccess(const CallExpr &Call,
                                           ASTContext &Context);

/// `__ldg`, and a `ThreadLoad` with `LOAD_LDG`.
bool isReadOnlyLoad(const FunctionDecl &Callee);
/// The same as inline PTX.
bool isReadOnlyLoad(const GCCAsmStmt &Assembly);

/// The enumerator that a template argument equals, such as "LOAD_LDG".
StringRef enumeratorName(const TemplateArgument &Argument);
/// The argument, if it spells an enumerator out rather than computing one.
const DeclRefExpr *spelledEnumerator(const TemplateArgumentLoc &Argument);

} // namespace clang::tidy::cuda
