// Most of the time for a file that calls Thrust goes into instantiating Thrust.
// A report leaves out the functions that cannot lead back to the project's
// code, until a check asks for one.

#pragma once

#include "clang/AST/TemplateBase.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/ADT/SetVector.h"

namespace clang::tidy::cuda {

/// The definition, if the unit has one. Ask this wherever the function may be
/// a library's.
const FunctionDecl *definitionOf(const FunctionDecl &Function);

/// While it exists, it defers in the parse whose consumer it is.
class InstanceDeferrer : public SemaConsumer {
public:
  InstanceDeferrer();
  ~InstanceDeferrer() override;

  void InitializeSema(Sema &S) override { Semantics = &S; }
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *Instance) override;

  /// If `definitionOf` has missed one, this instantiates it with all that it
  /// needs, and returns true. What the checks found is then void.
  bool supplyWanted();

private:
  friend const FunctionDecl *definitionOf(const FunctionDecl &);

  void addCallees(const Stmt &Code);
  bool isLibrarys(const Decl &Declared);
  bool isLibrarys(QualType Type);
  bool isLibrarys(ArrayRef<TemplateArgument> Arguments);

  Sema *Semantics = nullptr;
  llvm::DenseMap<const Decl *, bool> IsLibrarys;
  llvm::DenseSet<const FunctionDecl *> Deferred;
  llvm::SetVector<FunctionDecl *> Wanted;
};

} // namespace clang::tidy::cuda
