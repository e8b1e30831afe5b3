#include "checks/base/flow/FunctionBody.h"
#include "clang/Analysis/Analyses/ExprMutationAnalyzer.h"

namespace clang::tidy::cuda {

FunctionBody::FunctionBody(const FunctionDecl &Definition)
    : Function(Definition) {
  forEachStatement(Definition, [&](const Stmt &S) {
    Nodes[&S].Order = Statements.size();
    Statements.push_back(&S);
    for (const Stmt *Child : S.children())
      if (Child)
        Nodes[Child].Parent = &S;
    if (isa<DeclRefExpr, MemberExpr>(S))
      if (const ValueDecl *Named = namedDecl(cast<Expr>(S)))
        Uses[Named].push_back(cast<Expr>(&S));
  });
}

const Expr &FunctionBody::wrapped(const Expr &E) const {
  const Expr *Outer = &E;
  while (isTransparent(parent(*Outer)))
    Outer = cast<Expr>(parent(*Outer));
  return *Outer;
}

const VarDecl *FunctionBody::initializedBy(const Expr &E) const {
  const Expr &Whole = wrapped(E);
  if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(parent(Whole)))
    for (const Decl *D : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D);
          Variable && Variable->getInit() == &Whole)
        return Variable;
  return nullptr;
}

bool FunctionBody::contains(const Stmt &Outer, const Stmt &Inner) const {
  const Stmt *S = &Inner;
  while (S && S != &Outer)
    S = parent(*S);
  return S;
}

ArrayRef<const Expr *> FunctionBody::uses(const ValueDecl &D) const {
  const auto Found = Uses.find(D.getCanonicalDecl());
  return Found == Uses.end() ? ArrayRef<const Expr *>() : Found->second;
}

bool FunctionBody::mayChange(const Expr &Use) const {
  const Expr &Whole = wrapped(Use);
  const Stmt *User = parent(Whole);
  if (!User || Whole.isPRValue() || Whole.getType().isConstQualified())
    return false;
  const auto [Known, IsNew] = Changes.try_emplace(&Whole);
  return IsNew ? Known->second = findChange(Whole, *User) : Known->second;
}

SmallVector<const Expr *> FunctionBody::repeatsOf(const CallExpr &Call) const {
  constexpr size_t MostUses = 64;
  const auto *Method = dyn_cast<CXXMemberCallExpr>(&Call);
  const ValueDecl *Object =
      Method && Method->getImplicitObjectArgument()
          ? namedDecl(*Method->getImplicitObjectArgument())
          : nullptr;
  SmallVector<const Expr *> Found;
  for (const Expr *Use :
       Object ? uses(*Object).take_front(MostUses) : ArrayRef<const Expr *>())
    if (const auto *Member = dyn_cast_or_null<MemberExpr>(user(*Use)))
      if (const auto *Other = dyn_cast_or_null<CallExpr>(user(*Member));
          Other && isSameExpression(*Other, Call, Function.getASTContext()))
        Found.push_back(Other);
  return Found;
}

const CallExpr *FunctionBody::callGivenAddress(const Expr &E) const {
  const Stmt *Address = user(E);
  return operatorOf(Address) == OO_Amp
             ? dyn_cast_or_null<CallExpr>(user(*cast<Expr>(Address)))
             : nullptr;
}

const CallExpr *FunctionBody::callGiven(const Expr &E) const {
  const Stmt *User = user(E);
  while (operatorOf(User) == OO_Amp || isa_and_nonnull<CastExpr>(User))
    User = user(*cast<Expr>(User));
  return dyn_cast_or_null<CallExpr>(User);
}

bool FunctionBody::isCapture(const Expr &Use) const {
  const auto *Lambda = dyn_cast_or_null<LambdaExpr>(user(Use));
  return Lambda &&
         llvm::any_of(Lambda->captures(), [&](const LambdaCapture &One) {
           return One.capturesVariable() &&
                  One.getCapturedVar() == namedDecl(Use);
         });
}

bool FunctionBody::findChange(const Expr &Whole, const Stmt &User) const {
  ASTContext &Context = Function.getASTContext();
  const auto *Result = dyn_cast<Expr>(&User);
  // A field or an item that changes is asked about by itself.
  if (const auto *Member = dyn_cast<MemberExpr>(&User);
      (Member && !isa<CXXMethodDecl>(Member->getMemberDecl())) ||
      isa<ArraySubscriptExpr, CXXDependentScopeMemberExpr>(User))
    return false;
  if (Result && !isa<CastExpr>(Result) && addressedBy(*Result))
    return true;
  // The analyzer takes each operand of a dependent operator or call for
  // changed.
  if (Result && Result->isTypeDependent()) {
    if (const OverloadedOperatorKind Kind = operatorOf(&User);
        Kind && Kind != OO_Call)
      return (CXXOperatorCallExpr::isAssignmentOp(Kind) &&
              Whole.getBeginLoc() == Result->getBeginLoc()) ||
             Kind == OO_PlusPlus || Kind == OO_MinusMinus;
    if (const auto *Call = dyn_cast<CallExpr>(&User))
      return !takesCopy(*Call, Whole, Context);
  }
  // It searches all that it is given, and only a new name can carry a change
  // beyond the statement.
  const Stmt *Scope = &User;
  while (isa<Expr>(Scope) && isa_and_nonnull<Expr, DeclStmt>(parent(*Scope)))
    Scope = parent(*Scope);
  const auto *Declaration = dyn_cast<DeclStmt>(Scope);
  if (Declaration && llvm::any_of(Declaration->decls(), [](const Decl *D) {
        return isa<VarDecl>(D) &&
               cast<VarDecl>(D)->getType()->isReferenceType();
      }))
    Scope = Function.getBody();
  // An object may keep a reference that it is built from, for a later change.
  return isa<InitListExpr, CXXUnresolvedConstructExpr, ParenListExpr>(User) ||
         ExprMutationAnalyzer(*Scope, Context)
             .isMutated(Whole.IgnoreParenImpCasts());
}

const Expr *FunctionBody::onlyValueOf(const Expr &E) const {
  const auto *Variable = dyn_cast_or_null<VarDecl>(namedDecl(E));
  if (!Variable || !Variable->hasLocalStorage() || isa<ParmVarDecl>(Variable) ||
      Variable->getType()->isReferenceType())
    return nullptr;
  const BinaryOperator *Assignment = nullptr;
  for (const Expr *Use : uses(*Variable)) {
    if (!mayChange(*Use))
      continue;
    const auto *Binary = dyn_cast<BinaryOperator>(user(*Use));
    if (Assignment || !Binary || Binary->getOpcode() != BO_Assign ||
        !dominates(*Binary, E))
      return nullptr;
    Assignment = Binary;
  }
  if (Assignment)
    return Assignment->getRHS();
  const Expr *Initializer = Variable->getInit();
  return Initializer && !contains(*Initializer, E) ? Initializer : nullptr;
}

const Expr &FunctionBody::resolved(const Expr &E) const {
  const Expr *Bare = E.IgnoreParenCasts();
  const Expr *Value = onlyValueOf(*Bare);
  return Value ? resolved(*Value) : *Bare;
}

} // namespace clang::tidy::cuda
