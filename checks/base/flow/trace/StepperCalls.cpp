#include "checks/base/flow/trace/Stepper.h"
#include "checks/base/frontend/DeferredInstances.h"
#include "checks/base/source/Ownership.h"
#include "clang/AST/RecordLayout.h"

namespace clang::tidy::cuda {

Value Stepper::evaluateCall(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  Value This = nullptr;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call);
      Member && Member->getImplicitObjectArgument())
    This = evaluate(Member->getImplicitObjectArgument());
  SmallVector<Value, 6> Arguments;
  for (const Expr *Argument : Call.arguments())
    Arguments.push_back(evaluate(Argument));
  if (Method && isa<CXXOperatorCallExpr>(Call) && !Arguments.empty() &&
      !Method->isExplicitObjectMemberFunction()) {
    This = Arguments.front();
    Arguments.erase(Arguments.begin());
  }
  if (isStopped())
    return Build.fresh(FromUnknown);

  if (!Callee || isa<CUDAKernelCallExpr>(Call)) {
    const bool IsLaunch = isa<CUDAKernelCallExpr>(Call);
    record(IsLaunch     ? Event::Launch
           : isOnHost() ? Event::Call
                        : Event::Fence,
           Call.getBeginLoc(), &Call)
        .Arguments.assign(Arguments.begin(), Arguments.end());
    if (!IsLaunch)
      for (const Value Argument : Arguments)
        garble(Argument);
    return unknown(Call.isGLValue() ? Context.VoidPtrTy : Call.getType());
  }
  if (Method && Method->isTrivial() && This && Arguments.size() == 1 &&
      Method->getOverloadedOperator() == OO_Equal) {
    const Expr &Source = *Call.getArg(Call.getNumArgs() - 1);
    access(Event::Read, Arguments[0], Call.getType(), Source);
    if (isa<CXXOperatorCallExpr>(Call))
      assign(*Call.getArg(0), This, Arguments[0]);
    else
      store(This, Arguments[0], Call.getType());
    return This;
  }
  const Value Returned = invoke({Call, *Callee, This, std::move(Arguments)});
  if (Callee->isNoReturn() ||
      llvm::is_contained({"__trap", "__assert_fail", "__assertfail"},
                         nameOf(*Callee)))
    jump(Path::Exit, Call.getExprLoc());
  return Returned;
}

Value Stepper::construct(const CXXConstructExpr &Construction) {
  const CXXConstructorDecl &Constructor = *Construction.getConstructor();
  const QualType Type = Construction.getType();
  SmallVector<Value, 6> Arguments;
  for (const Expr *Argument : Construction.arguments())
    Arguments.push_back(evaluate(Argument));
  const Value Made = newObject(Object::Local);
  if (Construction.requiresZeroInitialization())
    fill(Made, sizeOf(Type), Build.number(0), Construction.getExprLoc());
  if (Constructor.isCopyOrMoveConstructor() &&
      (Constructor.isTrivial() || Construction.isElidable() ||
       !bodyToEnter(Constructor))) {
    access(Event::Read, Arguments[0], Type, *Construction.getArg(0));
    store(Made, Arguments[0], Type, Construction.getExprLoc());
  } else if (Type->isArrayType() && !Constructor.isTrivial()) {
    garble(Made);
  } else if (!Constructor.isTrivial() && !isStopped()) {
    invoke({Construction, Constructor, Made, std::move(Arguments)});
  }
  return Made;
}

Value Stepper::invoke(const Invocation &Call) {
  if (const Value Known = callLibrary(Call))
    return Known;
  const FunctionDecl *Definition = bodyToEnter(Call.Callee);
  return Definition ? enter(*Definition, Call) : passOver(Call);
}

const FunctionDecl *Stepper::bodyToEnter(const FunctionDecl &Callee) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const bool IsWanted =
      isProjectCode(Callee.getLocation(), Context.getSourceManager()) ||
      nameOf(Callee).starts_with("cudaCreateChannelDesc") ||
      (How == IntoLibraries && !isCudaFunction(Callee));
  if (!IsWanted || (Method && Method->isVirtual()) ||
      Frames.size() >= DeepestCall)
    return nullptr;
  const FunctionDecl *Definition = definitionOf(Callee);
  return Definition && Definition->getBody() && !Definition->isInvalidDecl() &&
                 llvm::none_of(Frames,
                               [&](const Frame &Running) {
                                 return Running.Call->Function == Definition;
                               })
             ? Definition
             : nullptr;
}

Value Stepper::enter(const FunctionDecl &Definition, const Invocation &Call) {
  const QualType Returned = heldAs(Definition.getReturnType());
  const Activation *Caller = Frames.back().Call;
  const Value Slot = newObject(Object::Local);
  Frames.emplace_back(
      &Result.Calls.emplace_back(
          Activation{&Definition, &Call.Source, Caller, Caller->Depth + 1}),
      Call.This ? Call.This : Build.fresh(FromUnknown), Slot);
  for (const auto &[Parameter, Argument] :
       llvm::zip(Definition.parameters(), Call.Arguments)) {
    const Value Address = bind(*Parameter, Argument);
    Frames.back().Variables[Parameter] = Address;
  }
  const Path *Start = Here;
  const size_t FirstJump = Jumps.size();
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Definition);
      Method && Method->getParent()->isLambda())
    bindCaptures(*Method->getParent(), Frames.back());
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition))
    initializeMembers(*Constructor);
  execute(Definition.getBody());
  Frames.pop_back();
  land(Start, FirstJump, Path::Return);
  if (Returned->isRecordType() || Returned->isVoidType())
    return Slot;
  const Value Held = load(Slot, Returned);
  return Held->as(Operation::Unset) ? unknown(Returned) : Held;
}

void Stepper::bindCaptures(const CXXRecordDecl &Closure, Frame &Inner) {
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Fields;
  FieldDecl *Outer = nullptr;
  Closure.getCaptureFields(Fields, Outer);
  const auto Captured = [&](const FieldDecl &Field, bool IsPointer) {
    const Value Address = fieldOf(Inner.This, Field);
    return IsPointer ? load(Address, Context.VoidPtrTy) : Address;
  };
  // The map's order differs from run to run.
  for (const LambdaCapture &One : Closure.captures())
    if (const FieldDecl *Field = One.capturesVariable()
                                     ? Fields.lookup(One.getCapturedVar())
                                     : nullptr)
      Inner.Variables[One.getCapturedVar()] =
          Captured(*Field, Field->getType()->isReferenceType());
  if (Outer)
    Inner.This = Captured(*Outer, Outer->getType()->isPointerType());
}

void Stepper::initializeMembers(const CXXConstructorDecl &Constructor) {
  const Value This = Frames.back().This;
  const CXXRecordDecl *Class = Constructor.getParent();
  for (const CXXCtorInitializer *Initializer : Constructor.inits()) {
    const Value Held = evaluate(Initializer->getInit());
    const QualType Type = Initializer->getInit()->getType();
    if (const FieldDecl *Field = Initializer->getMember()) {
      store(fieldOf(This, *Field), Held, heldAs(Field->getType()),
            Initializer->getSourceLocation());
    } else if (Initializer->isDelegatingInitializer()) {
      store(This, Held, Type);
    } else if (const CXXRecordDecl *Base = Type->getAsCXXRecordDecl();
               Base && Initializer->isBaseInitializer() &&
               !Initializer->isBaseVirtual() && !Class->isInvalidDecl()) {
      if (!Base->isEmpty())
        store(Build.plus(This, Context.getASTRecordLayout(Class)
                                   .getBaseClassOffset(Base)
                                   .getQuantity()),
              Held, Type);
    } else {
      garble(This);
    }
  }
}

/// Forgets what the callee may write through its arguments.
void Stepper::expose(const Invocation &Call) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Call.Callee);
  if (Call.This && Method && !Method->isConst())
    garble(Call.This);
  for (const auto &[Index, Argument] : llvm::enumerate(Call.Arguments)) {
    const QualType Type = Index < Call.Callee.getNumParams()
                              ? Call.Callee.getParamDecl(Index)->getType()
                              : QualType(Context.VoidPtrTy);
    const CXXRecordDecl *Class =
        Type.getNonReferenceType()->getAsCXXRecordDecl();
    // A lambda may be called, and change what it has captured.
    if (Class && Class->isLambda() && Argument->Base)
      for (const auto &[Offset, Capture] : std::map(Argument->Base->Cells))
        if (!Capture.IsSpan)
          garble(Capture.Held);
    if (Type->isPointerOrReferenceType() &&
        !Type->getPointeeType().isConstQualified())
      garble(Argument);
  }
}

/// `cudaError_t`, `CUresult`, `cublasStatus_t` and their kin.
static bool isStatus(QualType Type) {
  const EnumDecl *Codes = Type.getNonReferenceType()->getAsEnumDecl();
  const NamedDecl *Named =
      Codes && Codes->getTypedefNameForAnonDecl()
          ? cast<NamedDecl>(Codes->getTypedefNameForAnonDecl())
          : Codes;
  const StringRef Name = Named ? nameOf(*Named) : "";
  return (Name.starts_with("cu") || Name.starts_with("nccl") ||
          Name.starts_with("Npp")) &&
         (Name.contains("Error") || Name.contains("Status") ||
          Name.contains("Result"));
}

/// A call whose body is not stepped through.
Value Stepper::passOver(const Invocation &Call) {
  const FunctionDecl &Callee = Call.Callee;
  const QualType Type = Call.Source.isGLValue() ? QualType(Context.VoidPtrTy)
                                                : Call.Source.getType();
  const bool IsPlain = isPlainFunction(Callee);
  if (isOnHost()) {
    SmallVector<Value, 0> Given(Call.Arguments.begin(), Call.Arguments.end());
    if (isCudaFunction(Callee))
      for (const auto &[Argument, Parameter] :
           llvm::zip(Given, Callee.parameters()))
        if (const QualType Pointee = Parameter->getType()->getPointeeType();
            !Pointee.isNull() && Pointee.isConstQualified() &&
            Pointee->isRecordType() && Argument->Base)
          Argument = snapshot(Argument, sizeOf(Pointee));
    if (isa<CallExpr>(Call.Source) || isa<CXXConstructorDecl>(Callee))
      record(Event::Call, Call.Source.getExprLoc(), &Call.Source).Arguments =
          std::move(Given);
    if (!IsPlain) {
      ++Epoch;
      for (Object &One : Result.Objects)
        if (!One.isPrivate())
          One.Cells.clear();
      Result.Steps += Result.Objects.size() / 64;
    }
  } else if (!IsPlain) {
    record(Event::Fence, Call.Source.getExprLoc(), &Call.Source);
  }

  // Arithmetic gives the same result for the same numbers.
  const bool IsArithmetic =
      IsPlain && !isOnHost() && !Call.This && Type->isArithmeticType() &&
      !Call.Arguments.empty() &&
      llvm::all_of(Callee.parameters(), [](const ParmVarDecl *One) {
        return One->getType()->isRealFloatingType();
      });
  if (IsArithmetic)
    return Build.atom(Operation::Opaque, 0, Call.Arguments, 0, &Callee);
  expose(Call);
  // A conversion, as to `half`, passes on what only one thread has.
  if (const auto *Partial = llvm::find_if(
          Call.Arguments,
          [](Value One) { return !One->Base && (One->From & FromPartial); });
      IsPlain && Type->isRecordType() && Partial != Call.Arguments.end()) {
    const Value Made =
        isa<CXXConstructorDecl>(Callee) ? Call.This : newObject(Object::Local);
    fill(Made, sizeOf(Type), *Partial);
    return Made;
  }
  if (!isOnHost() || !Type->isIntegralOrEnumerationType())
    return unknown(Type);
  // After an error of CUDA's, little is expected to work, so its calls succeed.
  if (isStatus(Type) && isCudaFunction(Callee))
    return Build.number(0);
  return Build.fresh(isStatus(Type) ||
                             llvm::any_of(Callee.parameters(),
                                          [](const ParmVarDecl *One) {
                                            return isStatus(One->getType());
                                          })
                         ? FromStatus
                         : FromUnknown);
}

void Stepper::destroy(const VarDecl &Variable, SourceLocation Loc) {
  const Value Address = Frames.back().Variables.lookup(&Variable);
  const CXXRecordDecl *Class = Variable.getType()->getAsCXXRecordDecl();
  if (!Address || !Class || !Class->getDestructor() || !Variable.getInit())
    return;
  if (isOnHost())
    record(Event::ScopeEnd, Loc).Address = Address;
  else if (const FunctionDecl *Body = bodyToEnter(*Class->getDestructor()))
    enter(*Body, {*Variable.getInit(), *Body, Address, {}});
}

} // namespace clang::tidy::cuda
