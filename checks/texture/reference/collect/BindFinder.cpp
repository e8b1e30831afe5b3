#include "checks/texture/reference/collect/BindFinder.h"
#include "checks/base/cuda/TextureApi.h"
#include "checks/base/frontend/DeferredInstances.h"

namespace clang::tidy::cuda::texture {

/// An object belongs to the device that is current when it is asked for.
static bool changesDevice(const FunctionDecl &Callee) {
  const StringRef Name = nameOf(Callee);
  return Name == "cudaSetDevice" || Name == "cudaDeviceReset" ||
         Name.starts_with("cuCtx");
}

static bool isVirtual(const FunctionDecl &Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return Method && Method->isVirtual();
}

/// A kernel, a library's function, or a library's parameter that passes one on.
static bool isLibrarysOwn(const Expr &Pointer, const SourceManager &SM) {
  const Expr *Addressed = addressedBy(Pointer);
  const Decl *Named =
      (Addressed ? *Addressed : Pointer).getReferencedDeclOfCallee();
  return isa_and_nonnull<FunctionDecl, ParmVarDecl>(Named) &&
         (Named->hasAttr<CUDAGlobalAttr>() ||
          !isProjectCode(Named->getLocation(), SM));
}

void BindFinder::visit(const FunctionDecl &Declared) {
  if (isVirtual(Declared) && isProjectCode(Declared.getLocation(), Out.SM))
    Overridden.insert(Declared.getDeclName());
}

bool BindFinder::mayBind(const Stmt *Code, std::vector<std::string> &Foreign) {
  if (!Code)
    return false;
  const auto *Value = dyn_cast<Expr>(Code);
  if (Value && refersToLegacyClass(Value->getType()))
    return true;
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Code))
    return mayBind(Default->getExpr(), Foreign);
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Code))
    return mayBind(Default->getExpr(), Foreign);
  // Another configuration compiles other statements.
  if (isa<CompoundStmt>(Code) && isProjectCode(Code->getBeginLoc(), Out.SM) &&
      Out.Code.mayRunOtherCode(Code->getSourceRange()))
    return true;
  if (llvm::any_of(Code->children(),
                   [&](const Stmt *Part) { return mayBind(Part, Foreign); }))
    return true;

  // An object that the code makes may end in it too.
  if (isa<CXXConstructExpr, InitListExpr, CXXBindTemporaryExpr>(Code) &&
      mayBindAtEnd(Value->getType(), Foreign))
    return true;
  if (const auto *Deletion = dyn_cast<CXXDeleteExpr>(Code)) {
    const QualType Type = Deletion->getDestroyedType();
    const CXXRecordDecl *Class =
        Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
    return (Class && Class->hasDefinition() && Class->isPolymorphic() &&
            isProjectCode(Class->getLocation(), Out.SM)) ||
           mayBindAtEnd(Type, Foreign);
  }
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(Code))
    return mayBind(*Construction->getConstructor(), Code->getBeginLoc(),
                   Foreign);
  const auto *Invocation = dyn_cast<CallExpr>(Code);
  if (!Invocation || Invocation->isTypeDependent() ||
      isa<CUDAKernelCallExpr>(Invocation) ||
      isa<CXXPseudoDestructorExpr>(Invocation->getCallee()->IgnoreParens()))
    return false;
  const FunctionDecl *Callee = Invocation->getDirectCallee();
  if (!Callee)
    return !isLibrarysOwn(*Invocation->getCallee(), Out.SM);
  // A library may call what it is given.
  const auto IsCallback = [&](const Expr *Argument) {
    const QualType Type = Argument->getType();
    return (Type->isFunctionPointerType() || Type->isFunctionType()) &&
           !isLibrarysOwn(*Argument, Out.SM);
  };
  return (!isProjectCode(Callee->getLocation(), Out.SM) &&
          llvm::any_of(Invocation->arguments(), IsCallback)) ||
         mayBind(*Callee, Code->getBeginLoc(), Foreign);
}

bool BindFinder::mayBindAtEnd(QualType Destroyed,
                              std::vector<std::string> &Foreign) {
  const CXXRecordDecl *Class =
      Destroyed.isNull()
          ? nullptr
          : Destroyed->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->hasTrivialDestructor())
    return false;
  if (const CXXDestructorDecl *Own = Class->getDestructor()) {
    const bool IsProjects = isProjectCode(Own->getLocation(), Out.SM);
    const FunctionDecl *Defined = definitionOf(*Own);
    if (Defined ? mayBindIn(*Defined, Foreign)
                : IsProjects && Own->isUserProvided())
      return true;
  }
  const auto Binds = [&](const auto &Part) {
    return mayBindAtEnd(Part.getType(), Foreign);
  };
  return llvm::any_of(Class->bases(), Binds) ||
         llvm::any_of(llvm::make_pointee_range(Class->fields()), Binds);
}

bool BindFinder::mayBind(const FunctionDecl &Callee, SourceLocation Call,
                         std::vector<std::string> &Foreign) {
  // Thrust and CUB switch devices to ask about them, and switch back.
  if (changesDevice(Callee))
    return ownerOf(Call, Out.SM) != Owner::Toolkit;
  if (Callee.isNoReturn() || runsOnDeviceAlone(Callee))
    return false;
  const bool IsProjects = isProjectCode(Callee.getLocation(), Out.SM);
  if (isVirtual(Callee) && !IsProjects)
    return isProjectCode(Call, Out.SM) ||
           Overridden.contains(Callee.getDeclName());

  const FunctionDecl *Defined = definitionOf(Callee);
  // One that is defaulted may have no body.
  if (!Defined)
    Defined = Callee.getDefinition();
  if (!Defined && (Callee.isTrivial() || Callee.getBuiltinID() ||
                   Callee.isImplicit() || !IsProjects))
    return false;
  if (!Defined || isVirtual(Callee)) {
    Foreign.push_back(nameOf(Callee).str());
    return Foreign.back().empty();
  }

  return mayBindIn(*Defined, Foreign);
}

bool BindFinder::mayBindIn(const FunctionDecl &Defined,
                           std::vector<std::string> &Foreign) {
  // A function that is still being read counts as binding, which errs safely.
  if (Summaries.try_emplace(&Defined).second) {
    Summary Own;
    Own.Binds = mayBind(Defined.getBody(), Own.Foreign);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Defined))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        Own.Binds = Own.Binds || mayBind(Initializer->getInit(), Own.Foreign);
    sortAndUnique(Own.Foreign);
    Summaries[&Defined] = std::move(Own);
  }
  llvm::append_range(Foreign, Summaries[&Defined].Foreign);
  return Summaries[&Defined].Binds;
}

} // namespace clang::tidy::cuda::texture
