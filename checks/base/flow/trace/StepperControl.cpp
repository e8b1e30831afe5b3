#include "checks/base/flow/trace/Stepper.h"
#include "checks/base/frontend/SharedVariables.h"
#include "llvm/Support/SaveAndRestore.h"
#include <set>

namespace clang::tidy::cuda {

/// A loop is run as it is up to this many trips, and a nest of loops up to this
/// many copies of its innermost body.
constexpr unsigned MostTrips = 16, MostCopies = 32;

std::unique_ptr<Trace> Stepper::run(const FunctionDecl &Entry, Mode How) {
  auto Made = std::make_unique<Trace>(Entry);
  Stepper State(*Made, How);
  State.Frames.emplace_back(
      &Made->Calls.emplace_back(Activation{&Entry, {}, nullptr, 0}), nullptr,
      nullptr);
  State.Frames[0].This = State.unknown(State.Context.VoidPtrTy);
  for (const ParmVarDecl *Parameter : Entry.parameters()) {
    const Value Address = State.newObject(Object::Parameter, Parameter);
    State.Frames[0].Variables[Parameter] =
        Parameter->getType()->isReferenceType()
            ? State.content(Address, State.Context.VoidPtrTy)
            : Address;
  }
  State.execute(Entry.getBody());
  if (How == OnHost && !State.isStopped())
    State.record(Event::Return, Entry.getBody()->getEndLoc());
  // An expression that was cut short has recorded values that mean nothing.
  if (!Made->IsComplete)
    Made->Events.resize(State.SoundEvents, Event{});
  if (How != OnHost)
    for (Object &One : Made->Objects)
      One.Cells.clear();
  return Made;
}

bool Stepper::isStopped() {
  if (Result.IsComplete)
    SoundEvents = Result.Events.size();
  Result.IsComplete &= ++Result.Steps < MostSteps;
  return IsDead || !Result.IsComplete;
}

const Path *Stepper::extended(const Path *Outer, Value Condition,
                              Path::Origin Kind, SourceLocation Loc,
                              const Activation *In) {
  const Atom *Several = Condition->as(Operation::All);
  for (const Value Part : Several ? Several->Operands : ArrayRef(Condition))
    if (!Part->is(1))
      Outer = &Result.Paths.emplace_back(
          Path{Part, Kind, Loc, In, Outer, Outer ? Outer->Depth + 1 : 1});
  return Outer;
}

std::optional<bool> Stepper::holds(Value Condition) const {
  if (Condition->isConstant())
    return Condition->Constant != 0;
  const Atom *Opposite = Condition->as(Operation::Not);
  for (const Path *Step = Here; Step; Step = Step->Outer) {
    if (Step->Condition == Condition)
      return true;
    const Atom *Denied = Step->Condition->as(Operation::Not);
    if ((Opposite && Step->Condition == Opposite->Operands[0]) ||
        (Denied && Denied->Operands[0] == Condition))
      return false;
  }
  const Atom *Several = Condition->as(Operation::All);
  if (!Several)
    return std::nullopt;
  std::optional<bool> Known = true;
  for (const Value Part : Several->Operands) {
    const std::optional<bool> Own = holds(Part);
    if (Own == false)
      return false;
    if (!Own)
      Known.reset();
  }
  return Known;
}

void Stepper::jump(Path::Origin Kind, SourceLocation Loc) {
  if (!std::exchange(IsDead, true))
    Jumps.push_back({Kind, Here, Loc, Frames.back().Call});
}

/// Goes on from `Start`, with the jumps of this kind. The others that were
/// taken since then become conditions.
void Stepper::land(const Path *Start, size_t FirstJump,
                   std::optional<Path::Origin> Kind) {
  const auto Landed =
      std::remove_if(Jumps.begin() + std::ptrdiff_t(FirstJump), Jumps.end(),
                     [&](const Jump &One) { return One.Kind == Kind; });
  IsDead &= Landed == Jumps.end();
  Jumps.erase(Landed, Jumps.end());
  Here = Start;
  for (const Jump &One : llvm::drop_begin(Jumps, FirstJump)) {
    SmallVector<Value, 8> Parts;
    SourceLocation Loc = One.Loc;
    for (const Path *Step = One.From; Step && Step != Start; Step = Step->Outer)
      if (Step->Kind != Path::Exit && Step->Kind != One.Kind) {
        Loc = Parts.empty() && Step->In == One.In ? Step->Loc : Loc;
        Parts.push_back(Step->Condition);
      }
    std::reverse(Parts.begin(), Parts.end());
    Result.Steps += Parts.size();
    const Value Stays = Build.negation(Build.all(Parts));
    IsDead |= Stays->is(0);
    Here = extended(Here, Stays, One.Kind, Loc, One.In);
  }
}

void Stepper::branch(Value Condition, SourceLocation Loc,
                     llvm::function_ref<void(bool)> Take) {
  if (IsDead)
    return;
  if (const std::optional<bool> Known = holds(Condition))
    return Take(*Known);
  const Path *Start = Here;
  const size_t FirstJump = Jumps.size();
  bool AreBothDead = true;
  for (const bool IsTrue : {true, false}) {
    Here = extended(Start, IsTrue ? Condition : Build.negation(Condition),
                    Path::Branch, Loc, Frames.back().Call);
    Take(IsTrue);
    AreBothDead &= std::exchange(IsDead, false);
  }
  IsDead = AreBothDead;
  land(Start, FirstJump, std::nullopt);
}

/// Lets each variable that a loop steps stand for any of its iterations.
void Stepper::generalize(const Stmt *Part) {
  forEachStatement(Part, [&](const Stmt &S) {
    const auto *Unary = dyn_cast<UnaryOperator>(&S);
    const auto *Binary = dyn_cast<BinaryOperator>(&S);
    const Expr *Target = Unary && Unary->isIncrementDecrementOp()
                             ? Unary->getSubExpr()
                         : Binary && Binary->isAssignmentOp() ? Binary->getLHS()
                                                              : nullptr;
    const ValueDecl *Named = Target ? namedDecl(*Target) : nullptr;
    const Value Address =
        Named ? Frames.back().Variables.lookup(Named) : nullptr;
    if (!Address || !Address->Base || !Address->Base->isPrivate() ||
        !(Target->getType()->isIntegerType() ||
          Target->getType()->isPointerType()) ||
        Target->getType()->isBooleanType() ||
        (Binary && !Binary->isCompoundAssignmentOp() &&
         !anyStatement(Binary->getRHS(), [&](const Stmt &Inner) {
           return isa<Expr>(Inner) && namedDecl(cast<Expr>(Inner)) == Named;
         })))
      return;
    store(Address,
          Build.plus(load(Address, Target->getType()),
                     Build.fresh(FromIteration, Operation::Drift),
                     stepOf(Target->getType())),
          Target->getType());
  });
}

/// How far a comparison of two known numbers is from its other result.
std::optional<int64_t> Stepper::gapOf(const Expr *Condition) {
  if (!Condition || Condition->HasSideEffects(Context) ||
      constantValue(*Condition, Context))
    return std::nullopt;
  const Expr *Bare = Condition->IgnoreParens();
  const auto *Test = dyn_cast<BinaryOperator>(Bare);
  const auto *Number = dyn_cast<ImplicitCastExpr>(Bare);
  if (Test ? !Test->isComparisonOp()
           : !Number || Number->getCastKind() != CK_IntegralToBoolean)
    return std::nullopt;
  const size_t Recorded = Result.Events.size();
  const Value Gap =
      Test ? Build.minus(evaluate(Test->getRHS()), evaluate(Test->getLHS()))
           : evaluate(Number->getSubExpr());
  if (!Gap->isConstant() || !llvm::isInt<32>(Gap->Constant) ||
      Recorded != Result.Events.size())
    return std::nullopt;
  return std::abs(Gap->Constant);
}

/// Whether some thread may go on. If so, the path says which.
bool Stepper::passesTest(const Loop &Parts) {
  execute(Parts.Before);
  const Value Condition = Parts.Condition
                              ? Build.truth(evaluate(Parts.Condition))
                              : Build.number(1);
  if (isStopped())
    return false;
  if (holds(Condition) == false) {
    jump(Path::Break, Parts.Whole.getBeginLoc());
    return false;
  }
  if (Parts.Condition && !Condition->isConstant()) {
    const SourceLocation Loc = Parts.Condition->getExprLoc();
    const Activation *In = Frames.back().Call;
    Jumps.push_back(
        {Path::Break,
         extended(Here, Build.negation(Condition), Path::LoopTest, Loc, In),
         Loc, In});
    Here = extended(Here, Condition, Path::LoopTest, Loc, In);
  }
  return true;
}

void Stepper::iterate(const Loop &Parts) {
  const Path *Start = Here;
  const size_t FirstJump = Jumps.size();
  execute(Parts.Item);
  execute(Parts.Body);
  land(Start, FirstJump, Path::Continue);
  execute(Parts.Step);
}

/// Runs a short counted loop as it is, so that its values stay exact. Returns
/// whether that has ended it.
bool Stepper::unroll(const Loop &Parts) {
  const bool IsGeometric =
      anyStatement(Parts.Step ? Parts.Step : Parts.Body, [](const Stmt &S) {
        return llvm::is_contained({OO_LessLessEqual, OO_GreaterGreaterEqual,
                                   OO_StarEqual, OO_SlashEqual},
                                  operatorOf(&S));
      });
  int64_t Stride = 1;
  if (const auto *Step = dyn_cast_or_null<CompoundAssignOperator>(Parts.Step))
    if (const std::optional<int64_t> Known =
            constantValue(*Step->getRHS(), Context))
      Stride =
          llvm::isInt<32>(*Known) ? std::max<int64_t>(std::abs(*Known), 1) : 1;
  std::optional<int64_t> Gap = gapOf(Parts.Condition);
  if (!Gap)
    return false;
  const int64_t Trips = IsGeometric ? llvm::bit_width(uint64_t(*Gap))
                                    : (*Gap + Stride - 1) / Stride;
  if (Trips > 2 && (Trips > MostTrips || Trips * Copies > MostCopies))
    return false;
  const llvm::SaveAndRestore Nest(
      Copies, Copies * unsigned(std::max<int64_t>(Trips, 1)));
  for (int64_t Trip = 0; Trip <= Trips + 1 && Gap; ++Trip) {
    if (!passesTest(Parts))
      return true;
    iterate(Parts);
    Gap = gapOf(Parts.Condition);
  }
  return false;
}

/// Runs two iterations, so that the second sees the first. For the threads that
/// go on, all that the loop changes is then unknown.
void Stepper::summarize(const Loop &Parts) {
  // A thread that spins on a flag is waiting for another.
  const bool IsEndless =
      !Parts.Condition || constantValue(*Parts.Condition, Context);
  const bool Spins =
      anyStatement(IsEndless ? Parts.Body : Parts.Condition, [](const Stmt &S) {
        const auto *Call = dyn_cast<CallExpr>(&S);
        return (isa<Expr>(S) &&
                cast<Expr>(S).getType().isVolatileQualified()) ||
               (Call && calleeName(*Call).starts_with("atomic"));
      });
  if (Spins && !isOnHost())
    record(Event::Fence, Parts.Whole.getBeginLoc());
  for (const Stmt *Part :
       {cast_or_null<Stmt>(Parts.Condition), Parts.Body, Parts.Step})
    generalize(Part);
  const size_t FirstChange = Changes.size(), FirstEvent = Result.Events.size(),
               FirstObject = Result.Objects.size();
  const llvm::SaveAndRestore Nest(Copies, 2 * Copies);
  Iterations.emplace_back(Result.Steps, 0);
  for (; Iterations.back().second < 2 && passesTest(Parts);
       ++Iterations.back().second)
    iterate(Parts);
  const bool GoesOn = !isStopped() && passesTest(Parts);
  Iterations.pop_back();
  if (!GoesOn)
    return;

  bool HasBarriers = false, HasWarpOperations = false;
  for (const Event &One : llvm::drop_begin(Result.Events, FirstEvent)) {
    HasBarriers |= One.mayOrderBlock() || One.Kind == Event::Collective;
    HasWarpOperations |= One.Kind == Event::WarpOperation;
  }
  record(Event::LoopCut, Parts.Whole.getBeginLoc()).HidesBarriers = HasBarriers;
  if (HasWarpOperations)
    record(Event::WarpOperation, Parts.Whole.getBeginLoc());

  std::set<std::tuple<unsigned, int64_t, int64_t>> Changed;
  for (const auto &[Target, Offset, Bytes] :
       llvm::drop_begin(Changes, FirstChange))
    if (Target->Id < FirstObject)
      Changed.emplace(Target->Id, Offset, Bytes);
  Changes.resize(FirstChange);
  for (const auto &[Id, Offset, Bytes] : Changed) {
    const Value Address = Build.plus(Build.address(Result.Objects[Id]), Offset);
    const QualType Bits = Context.getIntTypeForBitwidth(Bytes * CHAR_BIT, 1);
    if (Bits.isNull()) {
      garble(Address);
      continue;
    }
    // A pointer stays in its buffer, and what all threads agreed on stays so.
    const Value Old = load(Address, Bits);
    const bool IsUniform =
        !((Old->From | Result.conditionOf(Here)->From) & MayVary);
    const Value Later = Build.fresh((Old->From & FromHandle) | FromIteration |
                                    (IsUniform ? 0 : FromUnknown));
    store(Address,
          Old->Base ? Build.plus(Build.address(*Old->Base), Later) : Later,
          Bits);
  }
}

void Stepper::executeLoop(const Loop &Parts) {
  const Path *Start = Here;
  const size_t FirstJump = Jumps.size();
  if (!Parts.TestsFirst)
    iterate(Parts);
  if (Parts.Condition && constantValue(*Parts.Condition, Context) == 0)
    jump(Path::Break, Parts.Whole.getBeginLoc());
  else if (!unroll(Parts) && !IsDead)
    summarize(Parts);
  land(Start, FirstJump, Path::Break);
}

void Stepper::executeSwitch(const SwitchStmt &Switch) {
  execute(Switch.getInit());
  execute(Switch.getConditionVariableDeclStmt());
  const Value Subject = evaluate(Switch.getCond());
  const auto Matches = [&](const CaseStmt &Case) {
    return Build.isZero(Build.minus(Subject, evaluate(Case.getLHS())));
  };
  SmallVector<Value> Cases;
  size_t Labels = 0;
  for (const SwitchCase *One = Switch.getSwitchCaseList(); One;
       One = One->getNextSwitchCase(), ++Labels)
    if (const auto *Case = dyn_cast<CaseStmt>(One)) {
      Cases.push_back(Matches(*Case));
      Result.IsComplete &= !Case->getRHS();
    }

  // Each part runs from one label to the next.
  std::vector<std::pair<SmallVector<Value, 2>, SmallVector<const Stmt *>>>
      Parts(1);
  const Stmt *Body = Switch.getBody();
  const auto *Block = dyn_cast<CompoundStmt>(Body);
  for (const Stmt *S :
       Block ? ArrayRef<const Stmt *>(Block->body_begin(), Block->size())
             : ArrayRef(Body)) {
    if (isa<SwitchCase>(S))
      Parts.emplace_back();
    for (; isa<SwitchCase>(S); S = cast<SwitchCase>(S)->getSubStmt(), --Labels)
      Parts.back().first.push_back(isa<CaseStmt>(S)
                                       ? Matches(*cast<CaseStmt>(S))
                                       : Build.negation(Build.any(Cases)));
    Parts.back().second.push_back(S);
  }
  Result.IsComplete &= Labels == 0;

  const Path *Start = Here;
  const size_t FirstJump = Jumps.size();
  SmallVector<Value> Entering;
  for (const auto &Part : Parts) {
    llvm::append_range(Entering, Part.first);
    branch(Build.any(Entering), Switch.getCond()->getExprLoc(),
           [&](bool IsTrue) {
             if (!IsTrue)
               return;
             for (const Stmt *S : Part.second)
               execute(S);
             if (IsDead)
               Entering.clear();
           });
  }
  land(Start, FirstJump, Path::Break);
}

void Stepper::executeBlock(const CompoundStmt &Block) {
  for (const Stmt *S : Block.body())
    execute(S);
  for (const Stmt *S : llvm::reverse(Block.body()))
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D);
            Variable && Variable->hasLocalStorage() &&
            Variable->getType().isDestructedType() && !isStopped())
          destroy(*Variable, Block.getRBracLoc());
}

void Stepper::executeReturn(const ReturnStmt &Return) {
  const Expr *Given = Return.getRetValue();
  const Value Held = Given ? evaluate(Given) : nullptr;
  if (isStopped())
    return;
  const bool IsEntry = Frames.size() == 1;
  if (Held && !IsEntry && !Given->getType()->isVoidType())
    store(Frames.back().Result, Held,
          heldAs(Frames.back().Call->Function->getReturnType()));
  if (IsEntry && isOnHost())
    record(Event::Return, Return.getBeginLoc()).Held = Held;
  jump(IsEntry ? Path::Exit : Path::Return, Return.getBeginLoc());
}

void Stepper::declare(const VarDecl &Variable) {
  if (!Variable.hasLocalStorage() || isShared(Variable))
    return;
  const Value Address = Variable.getInit()
                            ? bind(Variable, evaluate(Variable.getInit()))
                            : newObject(Object::Local, &Variable);
  Frames.back().Variables[&Variable] = Address;
}

void Stepper::execute(const Stmt *S) {
  if (!S || isStopped())
    return;
  if (const auto *E = dyn_cast<Expr>(S)) {
    evaluate(E);
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(*Variable);
  } else if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    executeBlock(*Block);
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    execute(If->getInit());
    execute(If->getConditionVariableDeclStmt());
    branch(
        If->isConsteval() ? Build.number(If->isNegatedConsteval())
                          : Build.truth(evaluate(If->getCond())),
        If->isConsteval() ? If->getIfLoc() : If->getCond()->getExprLoc(),
        [&](bool IsTrue) { execute(IsTrue ? If->getThen() : If->getElse()); });
  } else if (const auto *For = dyn_cast<ForStmt>(S)) {
    execute(For->getInit());
    executeLoop({*S, For->getCond(), For->getBody(), For->getInc(),
                 For->getConditionVariableDeclStmt()});
  } else if (const auto *Each = dyn_cast<CXXForRangeStmt>(S)) {
    for (const Stmt *Part : std::initializer_list<const Stmt *>{
             Each->getInit(), Each->getRangeStmt(), Each->getBeginStmt(),
             Each->getEndStmt()})
      execute(Part);
    executeLoop({*S, Each->getCond(), Each->getBody(), Each->getInc(), nullptr,
                 Each->getLoopVarStmt()});
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    executeLoop({*S, While->getCond(), While->getBody(), nullptr,
                 While->getConditionVariableDeclStmt()});
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    executeLoop({*S, Do->getCond(), Do->getBody(), nullptr, nullptr, nullptr,
                 /*TestsFirst=*/false});
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    executeSwitch(*Switch);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    executeReturn(*Return);
  } else if (isa<BreakStmt, ContinueStmt>(S)) {
    jump(isa<BreakStmt>(S) ? Path::Break : Path::Continue, S->getBeginLoc());
  } else if (isa<GotoStmt, IndirectGotoStmt>(S)) {
    // Those that jump are followed no further, as if they had left.
    jump(Path::Exit, S->getBeginLoc());
  } else if (const auto *Assembly = dyn_cast<GCCAsmStmt>(S)) {
    executeAssembly(*Assembly);
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
    execute(Try->getTryBlock());
  } else {
    for (const Stmt *Child : S->children())
      execute(Child);
  }
}

} // namespace clang::tidy::cuda
