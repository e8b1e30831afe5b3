// Classes whose destructor destroys a texture object.

#pragma once

#include "checks/base/check/Unit.h"
#include "checks/base/flow/trace/Traces.h"

namespace clang::tidy::cuda {

/// Whether the call returns only when the work before it is done.
bool waitsForDevice(StringRef Callee);
/// Whether it leads to such a call, or to code of the project that is out of
/// sight.
bool mayWaitWithin(const FunctionDecl &Function);

class Owners {
public:
  explicit Owners(Unit &Code);

  /// The call in the class's own destructor, if each object makes it.
  const CallExpr *destructionIn(const CXXRecordDecl &Class);
  /// The same for it or for a part of it, also behind a smart pointer, if that
  /// destructor waits for nothing.
  const CallExpr *destructionBy(QualType Type);
  /// The same, where a copy of the class copies the bare handle.
  const CallExpr *destructionOfCopy(const CXXRecordDecl &Class);
  bool isEmpty() const { return Destructions.empty(); }

private:
  /// By the destructor as it is written.
  llvm::DenseMap<const FunctionDecl *, const CallExpr *> Destructions;
  llvm::DenseMap<const CXXRecordDecl *, const CallExpr *> Known;
};

} // namespace clang::tidy::cuda
