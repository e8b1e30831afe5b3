#include "checks/texture/reference/collect/SettledCalls.h"
#include "clang/AST/TypeLoc.h"

namespace clang::tidy::cuda::texture {
namespace {

/// Built from the language's types and the toolkit's, or else from `Allowed`
/// under its own name.
bool isSettledType(TypeLoc Written, const Decl &User, const Decl *Allowed,
                   Recorder &Out) {
  for (; Written; Written = Written.getNextTypeLoc()) {
    if (Written.getBeginLoc().isMacroID() || Written.getEndLoc().isMacroID())
      return false;
    const Type *Kind = Written.getTypePtr();
    if (isa<BuiltinType, PointerType, ReferenceType, ArrayType, ParenType,
            FunctionType>(Kind) ||
        Written.getAs<QualifiedTypeLoc>())
      continue;
    const NamedDecl *Named = namedType(Written).first;
    if (!isa<RecordType, TypedefType>(Kind) || !Named || Written.getPrefix())
      return false;
    if (ownerOf(Named->getLocation(), Out.SM) != Owner::Toolkit &&
        !(Allowed && Named->getCanonicalDecl() == Allowed->getCanonicalDecl() &&
          isAround(*Named, *User.getDeclContext())))
      return false;
  }
  return true;
}

/// Another branch may declare the name with another type.
bool isSettledName(const ValueDecl &Named, const FunctionDecl &Caller,
                   const Decl *Allowed, Recorder &Out) {
  if (!isProjectCode(Named.getLocation(), Out.SM))
    return ownerOf(Named.getLocation(), Out.SM) != Owner::Library;
  const auto *Variable = dyn_cast<VarDecl>(&Named);
  return Variable && Variable->isLocalVarDeclOrParm() &&
         Variable->getTypeSourceInfo() &&
         isSettledType(Variable->getTypeSourceInfo()->getTypeLoc(), *Variable,
                       Allowed, Out) &&
         llvm::none_of(
             Out.Code.inactiveSpellings(nameOf(Named), Caller.getSourceRange()),
             [](Cursor At) { return bool(At.declaredType()); });
}

bool isSettledPart(const Stmt &Part, const FunctionDecl &Caller,
                   Recorder &Out) {
  const auto *Value = dyn_cast<Expr>(&Part);
  if (!Value || Value->isInstantiationDependent() ||
      Part.getBeginLoc().isMacroID() || Part.getEndLoc().isMacroID())
    return false;
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&Part))
    return isSettledType(Cast->getTypeInfoAsWritten()->getTypeLoc(), Caller,
                         nullptr, Out);
  if (isa<DeclRefExpr, MemberExpr>(Part))
    return namedDecl(*Value) &&
           isSettledName(*namedDecl(*Value), Caller, nullptr, Out);
  // A built-in variable such as `threadIdx.x` is one of the last two.
  return isTransparent(&Part) ||
         isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr, UnaryOperator,
             BinaryOperator, ConditionalOperator, ArraySubscriptExpr, CallExpr,
             PseudoObjectExpr, OpaqueValueExpr, MSPropertyRefExpr>(Part);
}

} // namespace

bool hasSettledArguments(const CallExpr &Invocation, const FunctionDecl &Caller,
                         ArrayRef<const FunctionDecl *> Overloads,
                         Recorder &Out) {
  const auto IsSettled = [&](const ParmVarDecl *One) {
    return One->getTypeSourceInfo() &&
           isSettledType(One->getTypeSourceInfo()->getTypeLoc(), *One, nullptr,
                         Out);
  };
  const auto IsOpen = [&](const Stmt &Part) {
    return !isSettledPart(Part, Caller, Out);
  };
  return llvm::all_of(Overloads,
                      [&](const FunctionDecl *One) {
                        return !One->isTemplated() &&
                               llvm::all_of(One->parameters(), IsSettled);
                      }) &&
         !Out.Code.mayRunOtherCode(Invocation.getSourceRange()) &&
         llvm::none_of(
             llvm::drop_begin(Invocation.arguments(),
                              isa<CXXOperatorCallExpr>(Invocation)),
             [&](const Expr *One) { return anyStatement(One, IsOpen); });
}

bool hasSettledClass(const CallExpr &Invocation, const FunctionDecl &Caller,
                     Recorder &Out) {
  const auto *Method =
      dyn_cast_or_null<CXXMethodDecl>(Invocation.getDirectCallee());
  if (!Method || Out.Code.mayRunOtherCode(Invocation.getSourceRange()))
    return false;
  const Expr *Callee = Invocation.getCallee()->IgnoreParenImpCasts();
  const auto *Member = dyn_cast<MemberExpr>(Callee);
  const Expr *Object = isa<CXXOperatorCallExpr>(Invocation)
                           ? Invocation.getArg(0)
                       : Member ? Member->getBase()
                                : nullptr;
  const bool IsInClass = Caller.getDeclContext() == Method->getParent();
  if (!Object) {
    const auto *Name = dyn_cast<DeclRefExpr>(Callee);
    if (!Name || !Name->getQualifier())
      return Name && IsInClass;
    const TypeLoc Class = Name->getQualifierLoc().getAsTypeLoc();
    return Class && isSettledType(Class, Caller, Method->getParent(), Out);
  }
  Object = Object->IgnoreParenImpCasts();
  if (isa<CXXThisExpr>(Object))
    return IsInClass;
  return isa<DeclRefExpr>(Object) && !Object->getBeginLoc().isMacroID() &&
         isSettledName(*namedDecl(*Object), Caller, Method->getParent(), Out);
}

} // namespace clang::tidy::cuda::texture
