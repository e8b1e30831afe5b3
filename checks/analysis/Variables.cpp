#include "checks/analysis/Variables.h"
#include "clang/AST/StmtCXX.h"

namespace clang::tidy::cuda::analysis {
namespace {

bool isMutableReference(QualType Type) {
  return Type->isReferenceType() &&
         !Type.getNonReferenceType().isConstQualified();
}

bool repeats(const Stmt &S, const ASTContext &Context) {
  if (const auto *Do = dyn_cast<DoStmt>(&S))
    return constantValue(*Do->getCond(), Context) != 0;
  return isa<ForStmt, WhileStmt, CXXForRangeStmt>(S);
}

/// Whether running `Parent` always runs `Child`.
bool alwaysRuns(const Stmt &Child, const Stmt &Parent) {
  if (const auto *If = dyn_cast<IfStmt>(&Parent))
    return &Child != If->getThen() && &Child != If->getElse();
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(&Parent))
    return &Child == Choice->getCond();
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Parent))
    return !Binary->isLogicalOp() || &Child == Binary->getLHS();
  if (const auto *For = dyn_cast<ForStmt>(&Parent))
    return &Child == For->getInit();
  return !isa<WhileStmt, CXXForRangeStmt, SwitchStmt, CXXTryStmt, LambdaExpr>(
      Parent);
}

} // namespace

bool mayChange(const Expr &Use, const FunctionBody &Body) {
  const Expr &Whole = Body.wrapped(Use);
  const Stmt *User = Body.parent(Whole);
  if (!User || Whole.isPRValue() || Whole.getType().isConstQualified())
    return false;
  if (const auto *Binary = dyn_cast<BinaryOperator>(User))
    return Binary->isAssignmentOp() && Binary->getLHS() == &Whole;
  if (const auto *Unary = dyn_cast<UnaryOperator>(User))
    return Unary->isIncrementDecrementOp() || Unary->getOpcode() == UO_AddrOf;
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(User))
    return isMutableReference(Cast->getTypeAsWritten());
  if (const auto *Member = dyn_cast<MemberExpr>(User))
    return !Member->isArrow() && isa<CXXMethodDecl>(Member->getMemberDecl()) &&
           !cast<CXXMethodDecl>(Member->getMemberDecl())->isConst();
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(User);
      Operator && Operator->isTypeDependent())
    return Operator->getArg(0) == &Whole &&
           (Operator->isAssignmentOp() ||
            llvm::is_contained({OO_PlusPlus, OO_MinusMinus, OO_Amp},
                               Operator->getOperator()));
  // Outside templates, only a reference parameter leaves an argument an lvalue.
  if (const auto *Call = dyn_cast<CallExpr>(User)) {
    if (!Call->isTypeDependent())
      return true;
    const auto Callees =
        possibleCallees(*Call, Body.function().getASTContext());
    const unsigned Index =
        llvm::find(Call->arguments(), &Whole) - Call->arguments().begin();
    return Callees.empty() ||
           llvm::any_of(Callees, [&](const FunctionDecl *Callee) {
             const ParmVarDecl *Parameter = parameterFor(*Call, *Callee, Index);
             return Parameter && isMutableReference(Parameter->getType());
           });
  }
  if (const VarDecl *Other = Body.initializedBy(Whole))
    return isMutableReference(Other->getType());
  return isa<CXXConstructExpr, InitListExpr, LambdaExpr, ConditionalOperator,
             CXXUnresolvedConstructExpr, ParenListExpr>(User);
}

const Expr *addressedBy(const Expr &E) {
  const Expr *Bare = E.IgnoreParenCasts();
  if (const auto *Address = dyn_cast<UnaryOperator>(Bare);
      Address && Address->getOpcode() == UO_AddrOf)
    return Address->getSubExpr()->IgnoreParens();
  if (const auto *Address = dyn_cast<CXXOperatorCallExpr>(Bare);
      Address && Address->isTypeDependent() &&
      Address->getOperator() == OO_Amp && Address->getNumArgs() == 1)
    return Address->getArg(0)->IgnoreParens();
  return nullptr;
}

const Expr *onlyValueOf(const Expr &E, const FunctionBody &Body) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(namedDecl(E));
  if (!Variable || !Variable->hasLocalStorage() || isa<ParmVarDecl>(Variable) ||
      Variable->getType()->isReferenceType())
    return nullptr;
  const BinaryOperator *Assignment = nullptr;
  for (const Expr *Use : Body.uses(*Variable)) {
    if (!mayChange(*Use, Body))
      continue;
    const auto *Binary = dyn_cast<BinaryOperator>(Body.user(*Use));
    if (Assignment || !Binary || Binary->getOpcode() != BO_Assign ||
        Body.contains(*Binary, E) || !dominates(*Binary, E, Body))
      return nullptr;
    Assignment = Binary;
  }
  if (Assignment)
    return Assignment->getRHS();
  const Expr *Initializer = Variable->getInit();
  return Initializer && !Body.contains(*Initializer, E) ? Initializer : nullptr;
}

const Expr &resolved(const Expr &E, const FunctionBody &Body) {
  const Expr *Bare = E.IgnoreParenCasts();
  const Expr *Value = onlyValueOf(*Bare, Body);
  return Value ? resolved(*Value, Body) : *Bare;
}

bool dominates(const Stmt &Earlier, const Stmt &Later,
               const FunctionBody &Body) {
  if (!Body.precedes(Earlier, Later))
    return false;
  for (const Stmt *Child = &Earlier; !Body.contains(*Child, Later);) {
    const Stmt *Parent = Body.parent(*Child);
    if (!Parent || !alwaysRuns(*Child, *Parent))
      return false;
    Child = Parent;
  }
  // A jump may land between them.
  return llvm::none_of(Body.statements(), [&](const Stmt *S) {
    if (!isa<LabelStmt, SwitchCase>(S) || !Body.precedes(Earlier, *S) ||
        !Body.precedes(*S, Later))
      return false;
    while (isa<SwitchCase>(S) && Body.parent(*S))
      S = Body.parent(*S);
    return isa<LabelStmt>(S) || Body.contains(*S, Earlier);
  });
}

bool mayRunBetween(const Stmt &S, const Stmt &From, const Stmt &To,
                   const FunctionBody &Body) {
  if (!Body.precedes(From, S) || Body.contains(From, S) || Body.contains(S, To))
    return false;
  if (Body.precedes(S, To) || Body.contains(To, S))
    return true;
  for (const Stmt *Outer = &To; Outer && !Body.contains(*Outer, From);
       Outer = Body.parent(*Outer))
    if (repeats(*Outer, Body.function().getASTContext()) &&
        Body.contains(*Outer, S))
      return true;
  return false;
}

bool shareLoop(const Stmt &A, const Stmt &B, const FunctionBody &Body) {
  for (const Stmt *Outer = &A; Outer; Outer = Body.parent(*Outer))
    if (repeats(*Outer, Body.function().getASTContext()) &&
        Body.contains(*Outer, B))
      return true;
  return false;
}

} // namespace clang::tidy::cuda::analysis
