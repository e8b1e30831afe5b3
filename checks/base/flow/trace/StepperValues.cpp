#include "checks/base/flow/trace/Stepper.h"
#include "clang/AST/RecordLayout.h"

namespace clang::tidy::cuda {

/// The value of a number or pointer; the address of an lvalue or a class.
Value Stepper::evaluate(const Expr *Whole) {
  const Expr *E = Whole->IgnoreParens();
  if (isStopped() || E->isInstantiationDependent() || E->containsErrors())
    return Build.fresh(FromUnknown);
  if (E->isPRValue() && E->getType()->isIntegralOrEnumerationType() &&
      !isa<BinaryOperator, PseudoObjectExpr>(E)) {
    const auto [Entry, IsNew] = Constants.try_emplace(E);
    if (IsNew)
      if (const std::optional<int64_t> Number = constantValue(*E, Context))
        Entry->second = Build.number(*Number);
    if (Entry->second)
      return Entry->second;
  }

  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return addressOf(*Name->getDecl());
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evaluateCast(*Cast);
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    const Value Holder = evaluate(Member->getBase());
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    if (!Field)
      return addressOf(*Member->getMemberDecl());
    const Value Address = fieldOf(Holder, *Field);
    return Field->getType()->isReferenceType()
               ? load(Address, Context.VoidPtrTy)
               : Address;
  }
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
    const Value Base = evaluate(Subscript->getBase());
    return Build.plus(Base, evaluate(Subscript->getIdx()),
                      sizeOf(E->getType()));
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return evaluateUnary(*Unary);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return evaluateBinary(*Binary);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return evaluateCall(*Call);
  return evaluateOther(*E);
}

Value Stepper::evaluateOther(const Expr &E) {
  const QualType Type = E.getType();
  if (isa<CXXThisExpr>(E))
    return Frames.back().This;
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
    return evaluateChoice(*Choice);
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&E))
    return construct(*Construction);
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&E)) {
    const Value Held = evaluate(Temporary->getSubExpr());
    if (Type->isRecordType() || Type->isArrayType())
      return Held;
    const Value Address = newObject(Object::Local);
    store(Address, Held, Type);
    return Address;
  }
  if (const auto *List = dyn_cast<InitListExpr>(&E))
    return evaluateList(*List);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&E))
    return evaluateLambda(*Lambda);
  if (const auto *Property = dyn_cast<PseudoObjectExpr>(&E);
      Property && Property->getResultExpr())
    return evaluate(Property->getResultExpr());
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&E))
    return evaluate(Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&E))
    return evaluate(Default->getExpr());
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&E))
    return evaluate(Rewritten->getSemanticForm());
  if (isa<FullExpr, CXXBindTemporaryExpr, SubstNonTypeTemplateParmExpr>(E))
    return evaluate(cast<Expr>(*E.child_begin()));
  if (const auto *Real = dyn_cast<FloatingLiteral>(&E))
    return Real->getValue().isZero()
               ? Build.number(0)
               : Build.atom(Operation::Opaque, 0, {},
                            int64_t(llvm::hash_value(Real->getValue())));
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr, CXXNullPtrLiteralExpr,
          GNUNullExpr>(E)) {
    if (!Type->isRecordType() && !Type->isArrayType())
      return Build.number(0);
    const Value Made = newObject(Object::Local);
    fill(Made, sizeOf(Type), Build.number(0), E.getExprLoc());
    return Made;
  }
  if (!isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, CXXTypeidExpr>(E))
    for (const Stmt *Child : E.children())
      execute(Child);
  if (isa<CXXThrowExpr>(E)) {
    if (isOnHost() && Frames.size() == 1 && !Catchers && !isStopped())
      record(Event::Return, E.getExprLoc());
    jump(Path::Exit, E.getExprLoc());
  }
  return unknown(E.isGLValue() ? Context.VoidPtrTy : Type);
}

Value Stepper::evaluateCast(const CastExpr &Cast) {
  const Expr &Inner = *Cast.getSubExpr();
  if (Cast.getCastKind() == CK_FunctionToPointerDecay ||
      Cast.getCastKind() == CK_BuiltinFnToFnPtr)
    return Build.fresh(FromInput);
  if (const auto Builtin = builtinVariableIn(*Inner.IgnoreParens());
      Builtin && Cast.getCastKind() == CK_LValueToRValue) {
    if (Builtin->first == "threadIdx" || Builtin->first == "blockDim")
      Result.Axes = std::max(Result.Axes, Builtin->second + 1);
    return builtinVariable(Builtin->first, Builtin->second);
  }
  const Value Operand = evaluate(&Inner);
  const auto Pointee = [](QualType Type) {
    return Type->isPointerType() ? Type->getPointeeType() : Type;
  };
  switch (Cast.getCastKind()) {
  case CK_LValueToRValue:
    return Cast.getType()->isRecordType() ? Operand : read(Operand, Inner);
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
  case CK_FloatingToBoolean:
  case CK_MemberPointerToBoolean:
    return Build.truth(Operand);
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
    return Operand->is(0)
               ? Operand
               : Build.atom(Operation::Opaque, 0, Operand, Cast.getCastKind());
  case CK_LValueToRValueBitCast:
    return unknown(Cast.getType());
  case CK_IntegralCast:
    if (const unsigned Bits = Context.getIntWidth(Cast.getType());
        Operand->isConstant() && Bits < 64)
      return Cast.getType()->isSignedIntegerOrEnumerationType()
                 ? Build.number(llvm::SignExtend64(Operand->Constant, Bits))
                 : Build.asUnsigned(Operand, Bits);
    return Operand;
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived: {
    const bool IsUp = Cast.getCastKind() != CK_BaseToDerived;
    const CXXRecordDecl *Class =
        Pointee(IsUp ? Inner.getType() : Cast.getType())->getAsCXXRecordDecl();
    int64_t Offset = 0;
    for (const CXXBaseSpecifier *Step : Cast.path()) {
      if (Step->isVirtual() || !Class || Class->isInvalidDecl())
        return unknown(Context.VoidPtrTy);
      const CXXRecordDecl *Base = Step->getType()->getAsCXXRecordDecl();
      Offset += Context.getASTRecordLayout(std::exchange(Class, Base))
                    .getBaseClassOffset(Base)
                    .getQuantity();
    }
    return Build.plus(Operand, IsUp ? Offset : -Offset);
  }
  case CK_BitCast:
  case CK_LValueBitCast:
    noteRetyping(Cast, Operand);
    return Operand;
  default:
    return Operand;
  }
}

void Stepper::noteRetyping(const CastExpr &Cast, Value Address) {
  const bool IsPointer = Cast.getCastKind() == CK_BitCast;
  if (isOnHost() || !Address->Base ||
      (IsPointer && !Cast.getType()->isPointerType()))
    return;
  // A `void *` on the way hides nothing.
  QualType From = Cast.getSubExpr()->getType();
  if (const QualType Inner = Cast.getSubExpr()->IgnoreParenCasts()->getType();
      From->isVoidPointerType() &&
      (Inner->isPointerType() || Inner->isArrayType()))
    From = Inner;
  const QualType To = Context.getBaseElementType(
      IsPointer ? Cast.getType()->getPointeeType() : Cast.getType());
  if (To->isIncompleteType())
    return;
  auto &Known = Retypings[Address->Base];
  llvm::erase_if(Known, [&](const Retyping *Old) {
    return Old->Cast == &Cast && Old->Address == Address;
  });
  if (constexpr size_t MostKept = 16; Known.size() == MostKept)
    Known.erase(Known.begin());
  Known.push_back(&Result.Retypings.emplace_back(Retyping{
      &Cast,
      Context.getBaseElementType(
          IsPointer && From->isPointerType() ? From->getPointeeType() : From),
      To, Address, Frames.back().Call}));
}

Value Stepper::evaluateList(const InitListExpr &List) {
  const QualType Type = List.getType();
  if (List.isTransparent() || (!Type->isRecordType() && !Type->isArrayType() &&
                               List.getNumInits() == 1))
    return evaluate(List.getInit(0));
  if (!Type->isRecordType() && !Type->isArrayType())
    return List.getNumInits() ? unknown(Type) : Build.number(0);

  const Value Made = newObject(Object::Local);
  fill(Made, sizeOf(Type), Build.number(0), List.getExprLoc());
  const auto Initialize = [&](Value Address, const Expr *Item, QualType Held) {
    if (Item && !isa<ImplicitValueInitExpr>(Item))
      store(Address, evaluate(Item), heldAs(Held), Item->getExprLoc());
  };
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (const ArrayType *Array = Context.getAsArrayType(Type)) {
    for (const auto &[Index, Item] : llvm::enumerate(List.inits()))
      Initialize(
          Build.plus(Made, sizeOf(Array->getElementType()) * int64_t(Index)),
          Item, Array->getElementType());
    if (List.hasArrayFiller() &&
        !isa<ImplicitValueInitExpr, InitListExpr>(List.getArrayFiller()))
      garble(Made);
  } else if (const FieldDecl *Chosen = List.getInitializedFieldInUnion()) {
    if (List.getNumInits() == 1)
      Initialize(fieldOf(Made, *Chosen), List.getInit(0), Chosen->getType());
  } else if (Class && Class->getNumBases() == 0 &&
             Class->getNumFields() == List.getNumInits()) {
    for (const auto &[Field, Item] : llvm::zip(Class->fields(), List.inits()))
      Initialize(fieldOf(Made, *Field), Item, Field->getType());
  } else {
    for (const Expr *Item : List.inits())
      execute(Item);
    garble(Made);
  }
  return Made;
}

Value Stepper::evaluateLambda(const LambdaExpr &Lambda) {
  const Value Closure = newObject(Object::Local);
  for (const auto &[Field, Initial] :
       llvm::zip(Lambda.getLambdaClass()->fields(), Lambda.capture_inits()))
    if (Initial)
      store(fieldOf(Closure, *Field), evaluate(Initial),
            heldAs(Field->getType()));
  return Closure;
}

int64_t Stepper::stepOf(QualType Type) const {
  return Type->isPointerType() ? sizeOf(Type->getPointeeType()) : 1;
}

Value Stepper::evaluateUnary(const UnaryOperator &Unary) {
  const Expr &Inner = *Unary.getSubExpr();
  const Value Operand = evaluate(&Inner);
  if (Unary.isIncrementDecrementOp()) {
    const Value Old = read(Operand, Inner);
    assign(Inner, Operand,
           combine(Unary.isIncrementOp() ? BO_Add : BO_Sub, Old,
                   Build.number(1), Inner.getType(), Context.IntTy));
    return Unary.isPrefix() ? Operand : Old;
  }
  switch (Unary.getOpcode()) {
  case UO_Minus:
    return combine(BO_Sub, Build.number(0), Operand, Unary.getType(),
                   Unary.getType());
  case UO_Not:
    return Build.minus(Build.number(-1), Operand);
  case UO_LNot:
    return Build.isZero(Operand);
  default:
    return Operand;
  }
}

Value Stepper::compare(BinaryOperatorKind Kind, Value Left, Value Right) {
  switch (Kind) {
  case BO_LT:
    return Build.less(Left, Right);
  case BO_GT:
    return Build.less(Right, Left);
  case BO_LE:
    return Build.negation(Build.less(Right, Left));
  case BO_GE:
    return Build.negation(Build.less(Left, Right));
  case BO_EQ:
    return Build.isZero(Build.minus(Left, Right));
  default:
    return Build.truth(Build.minus(Left, Right));
  }
}

Value Stepper::combine(BinaryOperatorKind Kind, Value Left, Value Right,
                       QualType LeftType, QualType RightType) {
  const bool Compares = BinaryOperator::isComparisonOp(Kind) && Kind != BO_Cmp;
  if (LeftType->isPointerType() && RightType->isPointerType())
    return Compares
               ? compare(Kind, Left, Right)
               : Build.arithmetic(Operation::Divide, Build.minus(Left, Right),
                                  Build.number(stepOf(LeftType)));
  if (RightType->isPointerType())
    return Build.plus(Right, Left, stepOf(RightType));
  if (LeftType->isPointerType())
    return Build.plus(Left, Right,
                      (Kind == BO_Sub ? -1 : 1) * stepOf(LeftType));
  if (!LeftType->isIntegralOrEnumerationType() ||
      !RightType->isIntegralOrEnumerationType() || Kind == BO_Cmp) {
    // Opposite tests share an unknown, as if there were no NaN.
    if (Kind == BO_NE || Kind == BO_GE || Kind == BO_LE)
      return Build.negation(combine(BinaryOperator::negateComparisonOp(Kind),
                                    Left, Right, LeftType, RightType));
    if (Kind == BO_GT)
      std::swap(Left, Right);
    return Build.atom(Operation::Opaque, 0, {Left, Right},
                      Kind == BO_GT ? BO_LT : Kind, nullptr, Compares);
  }

  const unsigned Bits = Context.getIntWidth(LeftType);
  if (LeftType->isUnsignedIntegerType() &&
      (Compares || Kind == BO_Div || Kind == BO_Rem || Kind == BO_Shr)) {
    Left = Build.asUnsigned(Left, Bits);
    Right = Build.asUnsigned(Right, Bits);
  }
  if (Compares)
    return compare(Kind, Left, Right);
  if (Kind == BO_Add || Kind == BO_Sub) {
    // To add 0xffffffff is to subtract 1.
    const Value Total = Build.plus(Left, Right, Kind == BO_Add ? 1 : -1);
    return Bits == 32 && !Total->isConstant()
               ? Build.plus(Total, multiplyAdd(
                                       Total->Constant, -1,
                                       llvm::SignExtend64<32>(Total->Constant)))
               : Total;
  }
  return Build.arithmetic(Kind == BO_Mul   ? Operation::Multiply
                          : Kind == BO_Div ? Operation::Divide
                          : Kind == BO_Rem ? Operation::Remainder
                          : Kind == BO_Shl ? Operation::ShiftLeft
                          : Kind == BO_Shr ? Operation::ShiftRight
                          : Kind == BO_And ? Operation::BitAnd
                          : Kind == BO_Or  ? Operation::BitOr
                                           : Operation::BitXor,
                          Left, Right);
}

Value Stepper::evaluateBinary(const BinaryOperator &Binary) {
  const Expr &LeftSide = *Binary.getLHS(), &RightSide = *Binary.getRHS();
  if (Binary.isAssignmentOp()) {
    Value Held = evaluate(&RightSide);
    const Value Address = evaluate(&LeftSide);
    if (Binary.isCompoundAssignmentOp())
      Held = combine(
          BinaryOperator::getOpForCompoundAssignment(Binary.getOpcode()),
          read(Address, LeftSide), Held, LeftSide.getType(),
          RightSide.getType());
    assign(LeftSide, Address, Held);
    return Address;
  }
  const Value Left = evaluate(&LeftSide);
  if (Binary.isLogicalOp()) {
    const bool IsAnd = Binary.getOpcode() == BO_LAnd;
    const Value First = Build.truth(Left);
    Value Second = Build.number(IsAnd);
    branch(First, Binary.getExprLoc(), [&](bool IsTrue) {
      if (IsTrue == IsAnd)
        Second = Build.truth(evaluate(&RightSide));
    });
    if (const std::optional<bool> Known = holds(First))
      return *Known == IsAnd ? Second : Build.number(*Known);
    return IsAnd ? Build.all({First, Second}) : Build.any({First, Second});
  }
  const Value Right = evaluate(&RightSide);
  if (Binary.isPtrMemOp())
    return unknown(Context.VoidPtrTy);
  return Binary.isCommaOp() ? Right
                            : combine(Binary.getOpcode(), Left, Right,
                                      LeftSide.getType(), RightSide.getType());
}

Value Stepper::evaluateChoice(const ConditionalOperator &Choice) {
  const Value Condition = Build.truth(evaluate(Choice.getCond()));
  SmallVector<Value, 2> Arms;
  branch(Condition, Choice.getCond()->getExprLoc(), [&](bool IsTrue) {
    Arms.push_back(
        evaluate(IsTrue ? Choice.getTrueExpr() : Choice.getFalseExpr()));
  });
  return Arms.empty() ? Build.fresh(FromUnknown)
                      : Build.select(Condition, Arms.front(), Arms.back());
}

} // namespace clang::tidy::cuda
