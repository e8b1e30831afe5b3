// The linear and pitched binds of a program, legacy or migrated.

#pragma once

#include "checks/base/flow/Program.h"

namespace clang::tidy::cuda {

struct Bind {
  enum Function { Linear, Pitched, OffsetQuery };

  Function Kind;
  const CallExpr *Call;
  const FunctionBody *Body;
  /// Null where the texture is only known as a `textureReference`.
  QualType Texel;
  /// The arguments are not in a macro's body.
  bool IsEditable;

  const Expr &offset() const { return *Call->getArg(0); }
  const Expr &pointer() const { return *Call->getArg(2); }
  /// The texture's variable, if the call names one.
  const ValueDecl *texture() const;
  /// The last argument that is written.
  const Expr &lastArgument() const;
  bool isInTemplate() const { return Body->function().isDependentContext(); }
};

/// Each bind, and each `cudaGetTextureAlignmentOffset`.
std::vector<Bind> findBinds(Program &Code);

} // namespace clang::tidy::cuda
