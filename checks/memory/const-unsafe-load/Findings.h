#pragma once

#include "checks/base/check/Check.h"
#include "checks/base/flow/LibraryLoads.h"
#include "checks/base/flow/trace/Traces.h"

namespace clang::tidy::cuda {

/// Load functions that only read, and yet take a pointer to non-const.
void findMutableSources(Unit &Code);
/// Casts that drop const only to feed a library's load.
void findConstCasts(Unit &Code);
/// The same on the host, for a kernel or one of CUB's algorithms.
void findHostCasts(Unit &Code);
/// Read-only loads of memory that the same kernel wrote before them.
void findStaleLoads(Unit &Code);
/// Launches that give one buffer as a read-only input and as an output.
void findAliasedArguments(Unit &Code);
/// Read-only loads in a kernel that waits for another, and with `EarlyReads`
/// any load before the wait.
void findUnorderedLoads(Unit &Code, bool EarlyReads);

/// The name by which a free function is called.
struct CalleeName {
  explicit CalleeName(const CallExpr &Call);

  /// Whether a pointer type is among the template arguments.
  bool isGivenPointer() const;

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
                          FixBuilder &Repair);

} // namespace clang::tidy::cuda
