// Recognises the loads and stores of CUDA, CUB and cufetch.

#ifndef CUDA_TIDY_CHECKS_LOAD_LIBRARYLOADS_H
#define CUDA_TIDY_CHECKS_LOAD_LIBRARYLOADS_H

#include "checks/analysis/Finding.h"

namespace clang::tidy::cuda::analysis {

inline constexpr llvm::StringLiteral LoadHeader = "cufetch/load.cuh";
inline constexpr llvm::StringLiteral StoreHeader = "cufetch/store.cuh";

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

/// The enumerator that a template argument equals, such as "LOAD_LDG".
StringRef enumeratorName(const TemplateArgument &Argument);
/// The argument, if it spells an enumerator out rather than computing one.
const DeclRefExpr *spelledEnumerator(const TemplateArgumentLoc &Argument);

/// The name by which a free function is called.
struct CalleeName {
  explicit CalleeName(const CallExpr &Call);

  /// The name with its qualifier.
  SourceRange Name;
  ArrayRef<TemplateArgumentLoc> Arguments;
  SourceLocation RAngle;
};

/// Whether this CUB's `ThreadLoad` is ambiguous for a const pointer under
/// `LOAD_DEFAULT` and `LOAD_VOLATILE`.
bool threadLoadRejectsConst(const FunctionDecl &ThreadLoad);
/// Turns `cub::ThreadLoad<...>` into `cufetch::threadLoad<cufetch::Modifier>`.
void useRuntimeThreadLoad(const CallExpr &Call, StringRef Modifier,
                          Fix &Repair);

} // namespace clang::tidy::cuda::analysis

#endif
