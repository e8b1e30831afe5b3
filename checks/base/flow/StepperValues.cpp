#include "checks/base/flow/Stepper.h"

namespace clang::tidy::cuda {

/// The value of a number or pointer; the address of an lvalue or a class.
Sum Stepper::evaluate(const Expr *Whole) {
  const Expr *E = Whole->IgnoreParens();
  if (++Steps > MostSteps || E->isInstantiationDependent())
    return {};
  if (isa<UnaryExprOrTypeTraitExpr, IntegerLiteral, CXXBoolLiteralExpr,
          ImplicitCastExpr, DeclRefExpr, SubstNonTypeTemplateParmExpr>(E) &&
      E->isPRValue())
    if (const std::optional<int64_t> Value = constantValue(*E, Context))
      return Sum::number(*Value);

  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return addressOf(*Name->getDecl());
  if (isa<CXXThisExpr>(E))
    return Frames.back().This;
  if (const auto *Cast = dyn_cast<CastExpr>(E)) {
    const Sum Operand = evaluate(Cast->getSubExpr());
    return Cast->getCastKind() == CK_LValueToRValue &&
                   !E->getType()->isRecordType()
               ? read(Operand, E->getType())
               : Operand;
  }
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    const Sum Object = evaluate(Member->getBase());
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    if (!Field)
      return addressOf(*Member->getMemberDecl());
    const Sum Address = fieldOf(Object, *Field);
    return Field->getType()->isReferenceType()
               ? read(Address, Context.VoidPtrTy)
               : Address;
  }
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
    const Sum Base = evaluate(Subscript->getBase());
    return Base.plus(evaluate(Subscript->getIdx()),
                     sizeInBytes(E->getType(), Context));
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return evaluateUnary(*Unary);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return evaluateBinary(*Binary);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return evaluateChoice(*Choice);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return evaluateCall(*Call);
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(E))
    return construct(*Construction);
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E)) {
    Sum Value = evaluate(Temporary->getSubExpr());
    if (E->getType()->isRecordType())
      return Value;
    const Sum Address = temporary();
    Memory[Address] = Value;
    return Address;
  }
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return evaluateList(*List);
  if (isa<FullExpr, CXXBindTemporaryExpr>(E))
    return evaluate(cast<Expr>(*E->child_begin()));
  if (!isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(E))
    for (const Stmt *Child : E->children())
      execute(Child);
  return E->getType()->isRecordType() ? temporary() : fresh(E->getType());
}

Sum Stepper::evaluateList(const InitListExpr &List) {
  const RecordDecl *Class = List.getType()->getAsRecordDecl();
  std::vector<Sum> Values;
  for (const Expr *Item : List.inits())
    Values.push_back(Item ? evaluate(Item) : Sum());
  if (Values.size() == 1 && List.isTransparent())
    return Values.front();
  const Sum Object = temporary();
  if (Class && Class->getNumFields() == Values.size())
    for (const auto &[Field, Value] : llvm::zip(Class->fields(), Values))
      store(fieldOf(Object, *Field), Value, Field->getType());
  return Object;
}

Sum Stepper::evaluateUnary(const UnaryOperator &Unary) {
  Sum Operand = evaluate(Unary.getSubExpr());
  if (Unary.isIncrementDecrementOp()) {
    const Sum Old = read(Operand, Unary.getType());
    assign(*Unary.getSubExpr(), Operand,
           Old.plus(Sum::number(Unary.isIncrementOp() ? 1 : -1),
                    stepOf(Unary.getType())));
    return Unary.isPrefix() ? Operand : Old;
  }
  if (Unary.getOpcode() == UO_Minus)
    return Sum().plus(Operand, -1);
  if (Unary.getOpcode() == UO_Not || Unary.getOpcode() == UO_LNot)
    return opaque(UnaryOperator::getOpcodeStr(Unary.getOpcode()).data(),
                  {Operand}, Unary.getType());
  return Operand;
}

Sum Stepper::combine(BinaryOperatorKind Kind, const BinaryOperator &Binary,
                     const Sum &Left, const Sum &Right) {
  const QualType Type = Binary.getType();
  if (Kind == BO_Add && Binary.getRHS()->getType()->isPointerType())
    return Right.plus(Left, stepOf(Type));
  if ((Kind == BO_Add || Kind == BO_Sub) &&
      !Binary.getRHS()->getType()->isPointerType())
    return Left.plus(Right, Kind == BO_Add ? stepOf(Type) : -stepOf(Type));
  if (Kind == BO_Mul && Right.isConstant())
    return Sum().plus(Left, Right.Constant);
  if (Kind == BO_Mul && Left.isConstant())
    return Sum().plus(Right, Left.Constant);
  if (Kind == BO_Shl && Right.isConstant() && Right.Constant >= 0 &&
      Right.Constant < 32)
    return Sum().plus(Left, int64_t{1} << Right.Constant);
  return opaque(BinaryOperator::getOpcodeStr(Kind).data(), {Left, Right}, Type);
}

Sum Stepper::evaluateBinary(const BinaryOperator &Binary) {
  if (!Binary.isAssignmentOp()) {
    const Sum Left = evaluate(Binary.getLHS());
    const Sum Right = evaluate(Binary.getRHS());
    return Binary.isCommaOp()
               ? Right
               : combine(Binary.getOpcode(), Binary, Left, Right);
  }
  Sum Value = evaluate(Binary.getRHS());
  const Sum Address = evaluate(Binary.getLHS());
  if (Binary.isCompoundAssignmentOp())
    Value =
        combine(BinaryOperator::getOpForCompoundAssignment(Binary.getOpcode()),
                Binary, read(Address, Binary.getType()), Value);
  assign(*Binary.getLHS(), Address, Value);
  return Address;
}

Sum Stepper::evaluateChoice(const ConditionalOperator &Choice) {
  std::vector<Sum> Values;
  branch(*Choice.getCond(), [&](bool IsTrue) {
    Values.push_back(
        evaluate(IsTrue ? Choice.getTrueExpr() : Choice.getFalseExpr()));
  });
  return either(Values.front(), Values.back());
}

Sum Stepper::evaluateCall(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  Sum This;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call);
      Member && Member->getImplicitObjectArgument())
    This = evaluate(Member->getImplicitObjectArgument());
  std::vector<Sum> Arguments;
  for (const Expr *Argument : Call.arguments())
    Arguments.push_back(evaluate(Argument));
  if (Method && isa<CXXOperatorCallExpr>(Call) && !Arguments.empty() &&
      !Method->isExplicitObjectMemberFunction()) {
    This = Arguments.front();
    Arguments.erase(Arguments.begin());
  }
  if (!Callee || isa<CUDAKernelCallExpr>(Call))
    return fresh(Call.getType());

  if (Method && Method->isTrivial() && Arguments.size() == 1 &&
      Method->getOverloadedOperator() == OO_Equal) {
    write(This, sizeInBytes(Call.getType(), Context), Call.getExprLoc());
    store(This, Arguments[0], Call.getType());
    return This;
  }
  // std::move and its kin are built in, and have no body.
  if (Callee->isInStdNamespace() && Callee->getBuiltinID() &&
      Call.isGLValue() && Arguments.size() == 1)
    return Arguments[0];
  const std::optional<LibraryAccess> Library = libraryAccess(*Callee);
  if (Library && Library->Argument < Arguments.size() &&
      Call.getArg(Library->Argument)->getType()->isPointerType()) {
    access(Call, *Library, Arguments[Library->Argument]);
    return Call.getType()->isRecordType()
               ? temporary()
               : fresh(Call.getType(), Variation::ByThread);
  }
  if (std::optional<Sum> Result =
          enter(*Callee, Call.getExprLoc(), This, Arguments))
    return *Result;
  return Call.getType()->isRecordType()
             ? temporary()
             : opaque(Callee, Arguments, Call.getType());
}

void Stepper::access(const CallExpr &Call, const LibraryAccess &Library,
                     Sum Address) {
  if (!Library.IsStore)
    return VisitLoad(
        Call,
        {Address, std::max<int64_t>(sizeInBytes(Call.getType(), Context), 1)},
        *this);
  const int64_t Bytes = std::max<int64_t>(
      stepOf(Call.getArg(Library.Argument)->IgnoreImpCasts()->getType()), 1);
  if (Library.Kind == LibraryAccess::Tile)
    Address = Address.plus(fresh(Context.IntTy, Variation::ByThread), Bytes);
  write(Address, Bytes, Call.getExprLoc());
}

Sum Stepper::construct(const CXXConstructExpr &Construction) {
  const CXXConstructorDecl &Constructor = *Construction.getConstructor();
  const Sum Object = temporary();
  std::vector<Sum> Arguments;
  for (const Expr *Argument : Construction.arguments())
    Arguments.push_back(evaluate(Argument));
  if (Constructor.isCopyOrMoveConstructor())
    store(Object, Arguments[0], Construction.getType());
  else
    enter(Constructor, Construction.getExprLoc(), Object, Arguments);
  return Object;
}

} // namespace clang::tidy::cuda
