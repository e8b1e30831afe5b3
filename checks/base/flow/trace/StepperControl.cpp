#include "checks/base/flow/trace/Stepper.h"
#include "checks/base/frontend/SharedVariables.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::tidy::cuda {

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
  if (const Event *Last =
          Result.Events.empty() ? nullptr : &Result.Events.back();
      Last && Last->Kind == Event::Read &&
      Last->Address->Base->Space == Object::Shared && Variable.getInit() &&
      Variable.getType()->isArithmeticType() &&
      Last->Source->IgnoreParens() == Variable.getInit()->IgnoreParenImpCasts())
    SharedReads[Address->Base] = Result.Events.size() - 1;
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
    const llvm::SaveAndRestore Inside(Catchers, Catchers + 1);
    execute(Try->getTryBlock());
  } else {
    for (const Stmt *Child : S->children())
      execute(Child);
  }
}

} // namespace clang::tidy::cuda
