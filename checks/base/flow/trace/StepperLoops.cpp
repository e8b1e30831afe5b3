#include "checks/base/flow/trace/Stepper.h"
#include "llvm/Support/SaveAndRestore.h"
#include <set>

namespace clang::tidy::cuda {

/// A loop is run as it is up to this many trips, and a nest of loops up to this
/// many copies of its innermost body.
constexpr unsigned MostTrips = 16, MostCopies = 32;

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

} // namespace clang::tidy::cuda
