#include "checks/base/flow/trace/Trace.h"
#include "checks/base/flow/Expressions.h"
#include "checks/base/source/Ownership.h"
#include "llvm/ADT/MapVector.h"

namespace clang::tidy::cuda {
namespace {

/// Tries the truth values of the comparisons in a condition.
class Satisfier {
public:
  std::optional<bool> solve(Value Condition) {
    const Atom *Open = nullptr;
    if (const std::optional<bool> Known = evaluate(Condition, Open))
      return Known;
    for (const bool Guess : {true, false}) {
      if (Steps > MostSteps)
        return std::nullopt;
      Assumed.insert({Open, Guess});
      const std::optional<bool> Result =
          isConsistent(*Open) ? solve(Condition) : false;
      Assumed.pop_back();
      if (Result != false)
        return Result;
    }
    return false;
  }

private:
  static constexpr unsigned MostSteps = 20000;

  std::optional<bool> evaluate(Value Condition, const Atom *&Open) {
    if (Condition->isConstant())
      return Condition->Constant != 0;
    const Atom *Test = Condition->atom();
    if (++Steps > MostSteps)
      return std::nullopt;
    if (Test->Kind == Operation::Not) {
      const std::optional<bool> Inner = evaluate(Test->Operands[0], Open);
      return Inner ? std::optional(!*Inner) : std::nullopt;
    }
    if (Test->Kind != Operation::All) {
      if (const auto *Found = Assumed.find(Test); Found != Assumed.end())
        return Found->second;
      Open = Open ? Open : Test;
      return std::nullopt;
    }
    const Atom *First = nullptr;
    bool IsOpen = false;
    for (const Value Part : Test->Operands) {
      const std::optional<bool> Inner = evaluate(Part, First);
      if (Inner == false)
        return false;
      IsOpen |= !Inner;
    }
    Open = Open ? Open : First;
    return IsOpen ? std::nullopt : std::optional(true);
  }

  static bool compares(const Atom &Test) {
    return Test.Kind == Operation::IsZero || Test.Kind == Operation::IsNegative;
  }

  /// Whether the comparisons of one sum with constants leave it a value.
  bool isConsistent(const Atom &Latest) const {
    if (!compares(Latest))
      return true;
    int64_t Low = INT64_MIN, High = INT64_MAX;
    SmallVector<int64_t> Excluded;
    for (const auto &[Test, Holds] : Assumed) {
      if (!compares(*Test) ||
          Test->Operands[0]->Terms != Latest.Operands[0]->Terms ||
          Test->Operands[0]->Base != Latest.Operands[0]->Base)
        continue;
      const int64_t Bound = multiplyAdd(Test->Operands[0]->Constant, -1, 0);
      const bool IsEquality = Test->Kind == Operation::IsZero;
      if (IsEquality && !Holds)
        Excluded.push_back(Bound);
      if (IsEquality == Holds)
        Low = std::max(Low, Bound);
      if (Holds)
        High = std::min(High, multiplyAdd(!IsEquality, -1, Bound));
    }
    return Low < High || (Low == High && !llvm::is_contained(Excluded, Low));
  }

  llvm::MapVector<const Atom *, bool> Assumed;
  unsigned Steps = 0;
};

} // namespace

std::optional<bool> Trace::canHold(Value Condition) {
  return Satisfier().solve(Condition);
}

Value Trace::conditionOf(const Path *When, Sources Ignored) {
  SmallVector<Value, 16> Parts;
  for (; When; When = When->Outer)
    if (!(When->Condition->From & Ignored))
      Parts.push_back(When->Condition);
  return Build.all(Parts);
}

const Activation &commonCall(const Activation &A, const Activation &B) {
  const Activation *First = &A, *Second = &B;
  while (First != Second)
    if (First->Depth > Second->Depth)
      First = First->Caller;
    else
      Second = Second->Caller;
  return *First;
}

bool Event::isWarpBarrier() const {
  return Kind == WarpOperation && isa_and_nonnull<CallExpr>(Source) &&
         llvm::is_contained({"__syncwarp", "sync"}, calleeName(call()));
}

StringRef Event::callee() const {
  return isa_and_nonnull<CallExpr>(Source) ? calleeName(call()) : StringRef();
}

SourceLocation Event::placeIn(const Activation &Outer) const {
  SourceLocation At = Loc;
  for (const Activation *Call = In; Call->Depth > Outer.Depth;
       Call = Call->Caller)
    At = Call->Call->getExprLoc();
  return At;
}

SourceLocation Event::inUserCode() const {
  const Activation *Call = In;
  const SourceManager &SM = Call->Function->getASTContext().getSourceManager();
  while (Call->Caller && (!isProjectCode(Call->Function->getLocation(), SM) ||
                          isInNamespace(*Call->Function, "cub") ||
                          Call->Function->isImplicit()))
    Call = Call->Caller;
  return placeIn(*Call);
}

} // namespace clang::tidy::cuda
