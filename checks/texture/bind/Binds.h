// The linear and pitched binds of a program, legacy or migrated.

#ifndef CUDA_TIDY_CHECKS_TEXTURE_BIND_BINDS_H
#define CUDA_TIDY_CHECKS_TEXTURE_BIND_BINDS_H

#include "checks/analysis/Program.h"

namespace clang::tidy::cuda::analysis {

struct Bind {
  enum Function { Linear, Pitched, OffsetQuery };

  Function Kind;
  const CallExpr *Call;
  const FunctionBody *Body;
  /// Null where the texture is only known as a `textureReference`.
  QualType Texel;

  const Expr &offset() const { return *Call->getArg(0); }
  const Expr &pointer() const { return *Call->getArg(2); }
  /// The texture's variable, if the call names one.
  const ValueDecl *texture() const;
  /// The last argument that is written.
  const Expr &lastArgument() const;
  bool isInTemplate() const { return Body->function().isDependentContext(); }
  /// Whether the arguments are not in a macro's body, and so may be edited.
  bool isEditable() const;
};

/// Each bind, and each `cudaGetTextureAlignmentOffset`.
std::vector<Bind> findBinds(Program &Code);

} // namespace clang::tidy::cuda::analysis

#endif
