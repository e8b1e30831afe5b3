#include "checks/texture/reference/collect/SettledCalls.h"
#include "clang/AST/TypeLoc.h"

namespace clang::tidy::cuda::texture {
namespace {

bool isSettledType(TypeLoc Written, Recorder &Out) {
  for (; Written; Written = Written.getNextTypeLoc()) {
    const NamedDecl *Named = namedType(Written).first;
    if (Written.getBeginLoc().isMacroID() || Written.getEndLoc().isMacroID() ||
        isa<AutoType, DecltypeType, SubstTemplateTypeParmType,
            TemplateTypeParmType, TemplateSpecializationType>(
            Written.getTypePtr()) ||
        (isa_and_nonnull<TypedefNameDecl>(Named) &&
         ownerOf(Named->getLocation(), Out.SM) != Owner::Toolkit))
      return false;
  }
  return true;
}

/// Another branch may declare the name with another type.
bool isSettledName(const ValueDecl &Named, const FunctionDecl &Caller,
                   Recorder &Out) {
  if (!isProjectCode(Named.getLocation(), Out.SM))
    return true;
  const auto *Declared = dyn_cast<DeclaratorDecl>(&Named);
  const auto *Function = dyn_cast<FunctionDecl>(&Named);
  const SourceRange Scope = Named.getParentFunctionOrMethod()
                                ? Caller.getSourceRange()
                                : SourceRange();
  return Declared && Declared->getTypeSourceInfo() &&
         isSettledType(Declared->getTypeSourceInfo()->getTypeLoc(), Out) &&
         (Function ||
          llvm::none_of(Out.Code.inactiveSpellings(nameOf(Named), Scope),
                        [](Cursor At) { return bool(At.declaredType()); }));
}

} // namespace

bool isSettled(const CallExpr &Invocation, const FunctionDecl &Caller,
               Recorder &Out) {
  const auto IsOpen = [&](const Stmt &Part) {
    const auto *Value = dyn_cast<Expr>(&Part);
    const auto *Cast = dyn_cast<ExplicitCastExpr>(&Part);
    const ValueDecl *Named =
        isa<DeclRefExpr, MemberExpr>(Part) ? namedDecl(*Value) : nullptr;
    return !Value || Value->isInstantiationDependent() ||
           isa<SubstNonTypeTemplateParmExpr, CXXTemporaryObjectExpr>(Part) ||
           Part.getBeginLoc().isMacroID() || Part.getEndLoc().isMacroID() ||
           (Cast &&
            !isSettledType(Cast->getTypeInfoAsWritten()->getTypeLoc(), Out)) ||
           (Named && !isSettledName(*Named, Caller, Out));
  };
  const Expr *Callee = Invocation.getCallee()->IgnoreParenImpCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(Callee);
  const auto *Member = dyn_cast<MemberExpr>(Callee);
  const NestedNameSpecifierLoc Qualifier = Name     ? Name->getQualifierLoc()
                                           : Member ? Member->getQualifierLoc()
                                                    : NestedNameSpecifierLoc();
  const TypeLoc Class = Qualifier ? Qualifier.getAsTypeLoc() : TypeLoc();
  return (Name ? !Name->hasExplicitTemplateArgs()
               : Member && !Member->hasExplicitTemplateArgs()) &&
         isSettledType(Class, Out) &&
         !Out.Code.mayRunOtherCode(Invocation.getSourceRange()) &&
         !anyStatement(&Invocation, IsOpen);
}

bool hasSettledParameters(const FunctionDecl &Declared, Recorder &Out) {
  return llvm::all_of(Declared.parameters(), [&](const ParmVarDecl *One) {
    return One->getTypeSourceInfo() &&
           isSettledType(One->getTypeSourceInfo()->getTypeLoc(), Out);
  });
}

} // namespace clang::tidy::cuda::texture
