#include "checks/base/flow/Effects.h"
#include "checks/base/cuda/TextureApi.h"
#include "checks/base/flow/Expressions.h"

namespace clang::tidy::cuda {

static bool isLibrarys(const Decl &Declared) {
  return !isProjectCode(Declared.getLocation(),
                        Declared.getASTContext().getSourceManager());
}

bool isLibraryAccessor(const FunctionDecl &Callee) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  return Method && isLibrarys(*asWritten(Callee)) && !Method->isVirtual() &&
         (llvm::is_contained({"size", "length", "empty", "data", "c_str", "get",
                              "begin", "end", "front", "back"},
                             nameOf(Callee)) ||
          (Callee.getOverloadedOperator() == OO_Subscript &&
           !nameOf(*Method->getParent()).contains("map")));
}

/// It touches nothing of the program's but what its arguments lead to.
bool Effects::isKnownLibrary(const FunctionDecl &Callee) const {
  if (isInRuntime(Callee) || isCudaFunction(Callee) || Callee.getBuiltinID())
    return true;
  return isLibrarys(*asWritten(Callee)) &&
         (Callee.isExternC() || Callee.isConstexpr() ||
          isInNamespace(Callee, "cub") ||
          Callee.getOverloadedOperator() == OO_LessLess);
}

bool Effects::exposesMemory(const Expr &Argument, QualType Parameter) const {
  const Expr &Bare = *Argument.IgnoreParenCasts();
  if (!Parameter->isPointerType() && !Parameter->isReferenceType())
    return Parameter->isRecordType() &&
           !isLibrarys(*Parameter->getAsRecordDecl());
  const QualType Target = Parameter->getPointeeType();
  if (Target.isConstQualified() || IsOnDevice(Bare) ||
      Bare.isNullPointerConstant(Code.Context,
                                 Expr::NPC_ValueDependentIsNotNull))
    return false;
  // A handle, a file, a stream or a texture holds none of the program's data.
  if (const RecordDecl *Class = Target->getAsRecordDecl();
      Class && (isInRuntime(*Class) || refersToLegacyClass(Target) ||
                (isLibrarys(*Class) &&
                 (!Class->getDefinition() || nameOf(*Class) == "_IO_FILE" ||
                  nameOf(*Class) == "basic_ostream"))))
    return false;
  // A variable that is handed over by name is seen to change.
  const Expr *Place =
      Parameter->isReferenceType() ? &Bare : addressedBy(Argument);
  const ValueDecl *Named = Place ? namedDecl(*Place) : nullptr;
  return !Named || Named->getType()->isReferenceType() ||
         Named->getType()->isRecordType();
}

bool Effects::mayCallWrite(const FunctionDecl &Callee,
                           ArrayRef<const Expr *> Arguments,
                           const Expr *Object) {
  if (isLibraryAccessor(Callee) ||
      (Callee.isTrivial() && isa<CXXConstructorDecl>(Callee)))
    return false;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  if (isKnownLibrary(Callee) || Callee.hasAttr<CUDAGlobalAttr>()) {
    if (Method && !isa<CXXConstructorDecl>(Method) && !Method->isConst() &&
        !isInRuntime(Callee) && !isInNamespace(Callee, "cub") &&
        Callee.getOverloadedOperator() != OO_LessLess)
      return true;
    for (const auto &[Index, Argument] : llvm::enumerate(Arguments))
      if (exposesMemory(*Argument, Index < Callee.getNumParams()
                                       ? Callee.getParamDecl(Index)->getType()
                                       : Argument->getType()) &&
          (Index < Callee.getNumParams() ||
           !nameOf(Callee).ends_with("printf")))
        return true;
    return false;
  }
  const FunctionDecl *Definition = nullptr;
  if (isLibrarys(*asWritten(Callee)) || !Callee.getBody(Definition) ||
      (Method && Method->isVirtual()))
    return true;
  if (!Entered.insert({Definition, Object}).second)
    return false;
  const FunctionBody &Inner = Code.bodyOf(*Definition);
  const ValueDecl *Named = Object ? namedDecl(*Object) : nullptr;
  const SourceRange Text = Definition->getSourceRange();
  if (Code.mayRunOtherCode(Text) ||
      (Named && !Code.inactiveSpellings(nameOf(*Named), Text).empty()))
    return true;
  return llvm::any_of(Inner.statements(), [&](const Stmt *S) {
    const auto *Use = dyn_cast<Expr>(S);
    return mayWrite(*S, Inner, Object) ||
           (Named && Use && namedDecl(*Use) == Named && Inner.mayChange(*Use));
  });
}

bool Effects::mayAssign(const Expr &Use, const FunctionBody &Body,
                        const Expr *Object) const {
  if (!Use.isGLValue() || isa<ParenExpr, CastExpr, BinaryOperator>(Use))
    return false;
  const QualType Type = Use.getType();
  // Bytes and whole structures may hold an object of any type.
  const bool HoldsAny = Type->isCharType() || Type->isRecordType();
  if (Object ? !HoldsAny &&
                   !Code.Context.hasSameUnqualifiedType(Type, Object->getType())
             : !HoldsAny && !Type->isPointerType())
    return false;
  const ValueDecl *Named = namedDecl(Use);
  const bool IsIndirect = !Named || Named->getType()->isReferenceType();
  const ValueDecl *Wanted = Object ? namedDecl(*Object) : nullptr;
  // A structure, a field or a global can be what a pointer leads to.
  const bool IsTarget =
      Named && (Type->isRecordType() ||
                (Object && !Named->getParentFunctionOrMethod() &&
                 (!Wanted || Wanted->getType()->isReferenceType())));
  const RecordDecl *Class = Type->getAsRecordDecl();
  const auto *Call = dyn_cast_or_null<CallExpr>(Body.user(Use));
  // What a call does is asked about by itself.
  if (Class && (isInRuntime(*Class) || refersToLegacyClass(Type) ||
                isa_and_nonnull<MemberExpr>(Body.user(Use)) || Call))
    return false;
  return (IsIndirect || IsTarget) && Body.mayChange(Use) &&
         !Body.initializedBy(Use);
}

bool Effects::mayWrite(const Stmt &S, const FunctionBody &Body,
                       const Expr *Object) {
  if (const auto *Call = dyn_cast<CallExpr>(&S)) {
    const auto Callees = possibleCallees(*Call, Code.Context);
    return Callees.empty() ||
           llvm::any_of(Callees, [&](const FunctionDecl *Callee) {
             const bool HasObject =
                 isa<CXXOperatorCallExpr>(Call) && isa<CXXMethodDecl>(Callee);
             return mayCallWrite(*Callee,
                                 ArrayRef(Call->getArgs(), Call->getNumArgs())
                                     .drop_front(HasObject),
                                 Object);
           });
  }
  if (const auto *Declaration = dyn_cast<DeclStmt>(&S))
    return llvm::any_of(Declaration->decls(), [&](const Decl *One) {
      return isa<VarDecl>(One) &&
             cast<VarDecl>(One)->needsDestruction(Code.Context);
    });
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&S))
    return !Made->getConstructor()->getParent()->hasTrivialDestructor() ||
           mayCallWrite(*Made->getConstructor(),
                        ArrayRef(Made->getArgs(), Made->getNumArgs()), Object);
  if (const auto *New = dyn_cast<CXXNewExpr>(&S))
    return New->getNumPlacementArgs() > 0;
  if (isa<CXXDeleteExpr, CXXBindTemporaryExpr, CXXUnresolvedConstructExpr,
          AsmStmt, AtomicExpr>(S))
    return true;
  return isa<Expr>(S) && mayAssign(cast<Expr>(S), Body, Object);
}

} // namespace clang::tidy::cuda
