#include "checks/texture/reference/collect/FieldUse.h"
#include "checks/base/source/Ownership.h"

namespace clang::tidy::cuda::texture {
namespace {

enum class Need { Proxy, Value, Address };

bool isOnlyRead(const Surroundings &Around, size_t Steps, unsigned Depth = 0);

/// Whether `User` is done with `Argument`, a const reference, when it returns.
bool keepsNoReference(const Stmt *User, const Stmt *Argument, unsigned Depth) {
  const FunctionDecl *Callee = nullptr;
  const ParmVarDecl *Parameter = nullptr;
  if (const auto *Call = dyn_cast_or_null<CallExpr>(User)) {
    // In a template, its instantiations show what the use is.
    if (Call->isTypeDependent())
      return true;
    Callee = Call->getDirectCallee();
    if (Callee)
      Parameter = parameterFor(*Call, *Callee,
                               positionOf(*Call, *cast<Expr>(Argument)));
  } else if (const auto *Made = dyn_cast_or_null<CXXConstructExpr>(User)) {
    Callee = Made->getConstructor();
    const unsigned Position =
        llvm::find(Made->arguments(), Argument) - Made->arg_begin();
    if (Position < Callee->getNumParams())
      Parameter = Callee->getParamDecl(Position);
  }
  if (!Parameter)
    return false;
  ASTContext &Context = Callee->getASTContext();
  if (!isProjectCode(Callee->getLocation(), Context.getSourceManager()))
    return true;
  if (!Callee->hasBody(Callee) || Depth > 4)
    return false;
  bool IsRead = true;
  Search Walk(Context);
  Walk.on<DeclRefExpr>([&](const DeclRefExpr &Name) {
    if (Name.getDecl() ==
        Callee->getParamDecl(Parameter->getFunctionScopeIndex()))
      IsRead &= isOnlyRead(Walk.Around, 0, Depth + 1);
  });
  Walk.run(const_cast<FunctionDecl *>(Callee));
  return IsRead;
}

/// Whether the lvalue `Steps` above is only read from there on.
bool isOnlyRead(const Surroundings &Around, size_t Steps, unsigned Depth) {
  for (;; ++Steps) {
    const Stmt *Parent = Around.above(Steps + 1);
    const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Parent);
    if (Cast && Cast->getCastKind() == CK_LValueToRValue)
      return true;
    if (Cast || isa_and_nonnull<ParenExpr, ConditionalOperator>(Parent))
      continue;
    if (Depth > 0 && isa_and_nonnull<ReturnStmt>(Parent))
      return true;
    const auto *Value = cast<Expr>(Around.above(Steps));
    if (!Value->getType().isConstQualified() ||
        !keepsNoReference(Parent, Value, Depth))
      return false;
    // A function such as `max` may return the reference.
    const auto *Result = cast<Expr>(Parent);
    if (!Result->isGLValue() ||
        !ASTContext::hasSameType(Result->getType(), Value->getType()))
      return true;
  }
}

/// The parameter in a macro's body for which `Whole` is the argument, if an
/// edit of the argument would also change a string or an assignment.
SourceLocation sensitiveParameter(SourceRange Whole, Locator &Places) {
  const SourceManager &SM = Places.SM;
  SourceLocation Parameter;
  if (!SM.isMacroArgExpansion(Whole.getBegin()) ||
      !SM.isMacroArgExpansion(Whole.getEnd()) ||
      !SM.isAtStartOfImmediateMacroExpansion(Whole.getBegin(), &Parameter) ||
      !SM.isAtEndOfImmediateMacroExpansion(Whole.getEnd().getLocWithOffset(
          int(Places.token(Whole.getEnd())->Text.size()))))
    return {};
  const Cursor Use = Places.token(Parameter);
  if (!Use->InDirective || !isProjectCode(SM.getSpellingLoc(Parameter), SM))
    return {};
  for (Cursor At = Use->InDirective->subject(); At < Use->InDirective->End;
       ++At)
    if (At.is(Use->Text) && ((At - 1).is(tok::hash) || (At + 1).is(tok::equal)))
      return Parameter;
  return {};
}

Need needOfScalar(const Surroundings &Around, size_t Steps) {
  const size_t UserSteps = Around.skipImplicit(Steps + 1);
  const Stmt *User = Around.above(UserSteps);
  if (const auto *Operator = dyn_cast_or_null<BinaryOperator>(User))
    if (!Operator->isCompoundAssignmentOp() ||
        (!Operator->isShiftAssignOp() && Operator->getOpcode() != BO_RemAssign))
      return Need::Proxy;
  // A proxy has the size of its field.
  if (const auto *Trait = dyn_cast_or_null<UnaryExprOrTypeTraitExpr>(User))
    return Trait->getKind() == UETT_SizeOf ? Need::Proxy : Need::Value;
  if (!isOnlyRead(Around, Steps)) {
    // In a template, its instantiations show what the use is.
    const auto *Dependent = dyn_cast_or_null<Expr>(User);
    const bool IsUndecided = Dependent
                                 ? Dependent->isTypeDependent()
                                 : Around.Declarations.back()->isTemplated();
    return IsUndecided ? Need::Proxy : Need::Address;
  }
  if (!User) {
    const auto *Variable = dyn_cast<VarDecl>(Around.Declarations.back());
    return Variable && !Variable->getType()->getContainedDeducedType()
               ? Need::Proxy
               : Need::Value;
  }
  return isa<ExplicitCastExpr, UnaryOperator, IfStmt, WhileStmt>(User)
             ? Need::Proxy
             : Need::Value;
}

/// The format's proxy converts to a real reference, and has an address.
Need needOfFormat(const Surroundings &Around) {
  const Stmt *User = Around.user();
  if (const auto *Call = dyn_cast_or_null<CallExpr>(User)) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    return !Callee || !Callee->getPrimaryTemplate() ||
                   calleeName(*Call).starts_with("cudaBind")
               ? Need::Proxy
               : Need::Value;
  }
  if (isa_and_nonnull<UnaryOperator, BinaryOperator>(User))
    return Need::Proxy;
  const auto *Variable = dyn_cast<VarDecl>(Around.Declarations.back());
  return !User && Variable && !Variable->getType()->getContainedDeducedType() &&
                 Variable->getInitStyle() != VarDecl::ListInit
             ? Need::Proxy
             : Need::Value;
}

/// Whether the variable's declaration names the class, and no template's
/// parameter does.
bool isSpelledAsReference(const Expr &Base) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(namedDecl(Base));
  if (!Variable)
    return false;
  QualType Type = Variable->getType().getNonReferenceType();
  if (Type->isPointerType())
    Type = Type->getPointeeType();
  return !Type->getAs<SubstTemplateTypeParmType>() &&
         !Variable->getType()->getContainedDeducedType() &&
         isa<RecordType, TemplateSpecializationType>(Type.getTypePtr());
}

} // namespace

void recordFieldUse(const MemberExpr &Field, const NodeId &Node,
                    const Surroundings &Around, Recorder &Out) {
  const StringRef Name = Field.getMemberDecl()->getName();
  const size_t Next = Around.skipImplicit(1);
  size_t Steps = 0;
  Need Needed = Need::Address;
  if (Name == "addressMode") {
    if (isa_and_nonnull<ArraySubscriptExpr>(Around.above(Next)))
      Needed = needOfScalar(Around, Steps = Next);
    else if (isa_and_nonnull<UnaryExprOrTypeTraitExpr>(Around.above(Next)))
      Needed = Need::Proxy;
  } else if (Name == "channelDesc") {
    Needed = isa_and_nonnull<MemberExpr>(Around.above(Next))
                 ? needOfScalar(Around, Steps = Next)
                 : needOfFormat(Around);
  } else if (!Name.starts_with("__")) {
    Needed = needOfScalar(Around, 0);
  }

  SourceRange Whole = Around.above(Steps)->getSourceRange();
  if (Needed == Need::Address && !Around.above(Steps + 1) &&
      (Out.Places.token(Whole.getBegin()) - 2).is("decltype"))
    Needed = Need::Value;
  const SourceLocation Parameter = sensitiveParameter(Whole, Out.Places);
  if (Parameter.isValid())
    Whole = Parameter;
  // A template may serve a type whose fields have the same names.
  const bool MayServeOthers = Node == Out.indirect() && Around.function() &&
                              Around.function()->isTemplateInstantiation() &&
                              Out.Places.isPlain(Whole.getBegin()) &&
                              Out.Places.isPlain(Whole.getEnd()) &&
                              !isSpelledAsReference(*Field.getBase());
  if (Needed == Need::Value && (MayServeOthers || Parameter.isValid())) {
    Out.insertBefore(Node, When::Always, Whole.getBegin(), "cufetch::valueOf(",
                     Rank::Opening, Purpose::NamesRuntime);
    Out.insertAfter(Node, When::Always, Whole.getEnd(), ")");
  } else if (Needed == Need::Value)
    Out.insertAfter(Node, When::Always, Whole.getEnd(), ".get()");
  else if (Needed == Need::Address)
    Out.restrict(Node, Limit::NoRewrite, Field.getMemberLoc(),
                 "'" + Name +
                     "' is changed through a pointer, a reference or "
                     "an operator that the runtime cannot see");
}

} // namespace clang::tidy::cuda::texture
