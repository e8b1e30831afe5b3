#include "checks/base/flow/Stepper.h"
#include "checks/base/frontend/DeferredInstances.h"
#include "checks/base/source/Ownership.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::tidy::cuda {

void Stepper::run(const FunctionDecl &Entry, LoadVisitor VisitLoad) {
  Stepper State(Entry.getASTContext(), VisitLoad);
  State.Frames.push_back(
      {&Entry, {}, State.fresh(State.Context.VoidPtrTy), {}, {}, {}});
  State.execute(Entry.getBody());
}

std::vector<SourceLocation> Stepper::calls() const {
  const auto Calls =
      llvm::map_range(llvm::drop_begin(Frames), std::mem_fn(&Frame::Call));
  return {Calls.begin(), Calls.end()};
}

SourceLocation Stepper::inUserCode(SourceLocation Loc) const {
  const SourceManager &SM = Context.getSourceManager();
  for (size_t Depth = Frames.size() - 1; Depth > 0; --Depth) {
    const FunctionDecl &Function = *Frames[Depth].Function;
    if (isProjectCode(Function.getLocation(), SM) &&
        !isInNamespace(Function, "cub"))
      break;
    Loc = Frames[Depth].Call;
  }
  return Loc;
}

std::optional<Sum> Stepper::enter(const FunctionDecl &Callee,
                                  SourceLocation Call, const Sum &This,
                                  ArrayRef<Sum> Arguments) {
  const FunctionDecl *Definition = definitionOf(Callee);
  const Stmt *Body = Definition ? Definition->getBody() : nullptr;
  if (!Body || Frames.size() >= DeepestCall || isCudaFunction(Callee) ||
      llvm::any_of(Frames,
                   [&](const Frame &F) { return F.Function == Definition; }))
    return std::nullopt;
  const auto *Method = dyn_cast<CXXMethodDecl>(Definition);
  const bool IsLambda = Method && Method->getParent()->isLambda();
  Frame Inner{Definition, Call, IsLambda ? Frames.back().This : This,
              {},         {},   {}};
  for (const auto &[Parameter, Value] :
       llvm::zip(Definition->parameters(), Arguments))
    Inner.Variables[Parameter] = bind(*Parameter, Value);
  Frames.push_back(std::move(Inner));

  const llvm::SaveAndRestore Start(BranchStart, Visible.size());
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
    for (const CXXCtorInitializer *Initializer : Constructor->inits()) {
      const Sum Value = evaluate(Initializer->getInit());
      if (const FieldDecl *Field = Initializer->getMember())
        store(fieldOf(This, *Field), Value, Field->getType());
    }
  execute(Body);
  reveal(Frames.back().Returned);
  std::optional<Sum> Result = std::move(Frames.back().Result);
  Frames.pop_back();
  return Result;
}

/// Sets the writes from `Start` on aside, until control flow joins again.
void Stepper::hide(size_t Start, Writes &Into) {
  Start = std::min(Start, Visible.size());
  llvm::append_range(Into, llvm::drop_begin(Visible, Start));
  Visible.resize(Start);
}

void Stepper::reveal(Writes &Hidden) {
  llvm::append_range(Visible, Hidden);
  Hidden.clear();
}

Stepper::Guard Stepper::guardOf(const Expr &Condition) {
  const Expr *Bare = Condition.IgnoreParenImpCasts();
  if (const auto *Unary = dyn_cast<UnaryOperator>(Bare);
      Unary && Unary->getOpcode() == UO_LNot) {
    Guard Opposite = guardOf(*Unary->getSubExpr());
    Opposite.IsEqual = !Opposite.IsEqual;
    return Opposite;
  }
  const auto *Binary = dyn_cast<BinaryOperator>(Bare);
  const bool Compares = Binary && Binary->isEqualityOp();
  Sum Subject = evaluate(Compares ? Binary->getLHS() : &Condition);
  if (Compares)
    Subject = Subject.plus(evaluate(Binary->getRHS()), -1);
  const int64_t Value = Sum().plus(Subject, -1).Constant;
  Subject.Constant = 0;
  return {Subject, Value, Compares && Binary->getOpcode() == BO_EQ};
}

void Stepper::branch(const Expr &Condition,
                     llvm::function_ref<void(bool)> Take) {
  if (const std::optional<int64_t> Known = constantValue(Condition, Context)) {
    Take(*Known != 0);
    return;
  }
  Guard Holds = guardOf(Condition);
  if (Holds.Subject.isConstant()) {
    Take((Holds.Value == 0) == Holds.IsEqual);
    return;
  }
  const Variation Varies = Holds.Subject.variation();
  const llvm::SaveAndRestore Start(BranchStart, Visible.size());
  const auto TakeGuarded = [&](bool IsTrue) {
    const llvm::SaveAndRestore Outer(Guards);
    if (Varies == Variation::None)
      Guards.push_back(Holds);
    Take(IsTrue);
    Holds.IsEqual = !Holds.IsEqual;
  };
  std::map<Sum, Sum> Other = Memory;
  Steps += Memory.size() / 8;
  Writes Taken;
  TakeGuarded(true);
  hide(BranchStart, Taken);
  std::swap(Memory, Other);
  TakeGuarded(false);
  reveal(Taken);
  for (const auto &[Address, Value] : Other) {
    const auto [Entry, IsNew] = Memory.try_emplace(Address, Value);
    if (!IsNew)
      Entry->second = either(Entry->second, Value, Varies);
  }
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
    if (!isa_and_nonnull<VarDecl>(Named) ||
        (Binary && !Binary->isCompoundAssignmentOp() &&
         !anyStatement(Binary->getRHS(), [&](const Stmt &Inner) {
           return isa<Expr>(Inner) && namedDecl(cast<Expr>(Inner)) == Named;
         })))
      return;
    const Sum Address = addressOf(*Named);
    Memory[Address] = read(Address, Target->getType())
                          .plus(fresh(Context.IntTy, Variation::ByIteration),
                                stepOf(Target->getType()));
  });
}

/// For `i < n` or `i != n`, where both are known now.
std::optional<int64_t> Stepper::tripsLeft(const Expr *Condition) {
  const auto *Test = dyn_cast_or_null<BinaryOperator>(Condition);
  if (!Test || !llvm::is_contained({BO_LT, BO_LE, BO_NE}, Test->getOpcode()) ||
      Test->HasSideEffects(Context))
    return std::nullopt;
  const Sum Gap = evaluate(Test->getRHS()).plus(evaluate(Test->getLHS()), -1);
  if (!Gap.isConstant() || !llvm::isInt<32>(Gap.Constant))
    return std::nullopt;
  return Gap.Constant + (Test->getOpcode() == BO_LE);
}

/// Runs a short counted loop as it is, so that its addresses stay exact.
/// Returns whether that has ended it.
bool Stepper::runsBriefly(const ForStmt &For) {
  if (anyStatement(For.getBody(),
                   llvm::IsaPred<BreakStmt, ContinueStmt, GotoStmt>))
    return false;
  for (int64_t Most = MostTrips; Steps < MostSteps / 2; --Most) {
    const std::optional<int64_t> Left = tripsLeft(For.getCond());
    if (!Left || *Left > Most)
      break;
    if (*Left <= 0)
      return true;
    const llvm::SaveAndRestore Start(BranchStart, Visible.size());
    execute(For.getBody());
    execute(For.getInc());
  }
  return false;
}

/// Runs two iterations, so that the second sees the first one's writes.
void Stepper::loop(const Expr *Condition, const Stmt *Body, const Stmt *Step,
                   bool TestsFirst) {
  const bool RunsOnce = Condition && constantValue(*Condition, Context) == 0;
  if (!RunsOnce)
    for (const Stmt *Part : {cast_or_null<Stmt>(Condition), Body, Step})
      generalize(Part);
  Writes Left, Skipped;
  const llvm::SaveAndRestore Break(Broken, &Left);
  const llvm::SaveAndRestore Continue(Continued, &Skipped);
  const auto Iterate = [&] {
    const llvm::SaveAndRestore Start(BranchStart, Visible.size());
    execute(TestsFirst ? Condition : nullptr);
    execute(Body);
    reveal(Skipped);
    execute(TestsFirst ? Step : Condition);
  };
  const unsigned Began = Clock;
  Iterate();
  if (!RunsOnce) {
    PastIterations.emplace_back(Began, Clock);
    Iterate();
    PastIterations.pop_back();
  }
  reveal(Left);
}

void Stepper::executeSwitch(const SwitchStmt &Switch) {
  execute(Switch.getInit());
  evaluate(Switch.getCond());
  Writes Left;
  const llvm::SaveAndRestore Break(Broken, &Left);
  const llvm::SaveAndRestore Start(BranchStart, Visible.size());
  execute(Switch.getBody());
  reveal(Left);
}

void Stepper::execute(const Stmt *S) {
  if (!S || ++Steps > MostSteps)
    return;
  if (const auto *E = dyn_cast<Expr>(S)) {
    evaluate(E);
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D);
          Variable && Variable->hasLocalStorage()) {
        const Sum Address = Variable->getInit()
                                ? bind(*Variable, evaluate(Variable->getInit()))
                                : temporary();
        Frames.back().Variables[Variable] = Address;
      }
  } else if (const auto *If = dyn_cast<IfStmt>(S); If && If->getCond()) {
    execute(If->getInit());
    execute(If->getConditionVariableDeclStmt());
    branch(*If->getCond(), [&](bool IsTrue) {
      execute(IsTrue ? If->getThen() : If->getElse());
    });
  } else if (const auto *For = dyn_cast<ForStmt>(S)) {
    execute(For->getInit());
    if (!runsBriefly(*For))
      loop(For->getCond(), For->getBody(), For->getInc());
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    loop(While->getCond(), While->getBody(), nullptr);
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    loop(Do->getCond(), Do->getBody(), nullptr, /*TestsFirst=*/false);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    executeSwitch(*Switch);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    if (Return->getRetValue()) {
      const Sum Value = evaluate(Return->getRetValue());
      std::optional<Sum> &Result = Frames.back().Result;
      Result = Result ? either(*Result, Value) : Value;
    }
    hide(BranchStart, Frames.back().Returned);
  } else if (isa<BreakStmt, ContinueStmt, GotoStmt>(S)) {
    Writes *Until = isa<BreakStmt>(S)      ? Broken
                    : isa<ContinueStmt>(S) ? Continued
                                           : nullptr;
    hide(BranchStart, Until ? *Until : Frames.back().Returned);
  } else {
    for (const Stmt *Child : S->children())
      execute(Child);
  }
}

} // namespace clang::tidy::cuda
