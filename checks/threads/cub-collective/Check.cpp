// cuda-cub-collective: CUB's storage that is used again too early or is not
// shared, and results that only one thread has.

#include "checks/base/check/Check.h"
#include "checks/base/check/EventNotes.h"
#include "checks/base/flow/Collectives.h"
#include "checks/base/flow/trace/Launches.h"
#include "checks/base/flow/trace/Traces.h"

namespace clang::tidy::cuda {
namespace {

constexpr Violation ReusedStorage{
    "reused-storage",
    "'cub::{0}' uses its storage again with no barrier since the last use, so "
    "a "
    "fast warp may overwrite what a slow one has yet to read"},
    PrivateStorage{
        "private-storage",
        "each thread has its own copy of this storage, so the threads "
        "of 'cub::{0}' exchange nothing; make it '__shared__'"},
    PartialResult{
        "partial-result",
        "this stores what comes from a reduction's result, in threads "
        "where that is undefined; only the first thread has it"},
    PartialInput{
        "partial-result",
        "this reduces what comes from another reduction's result, in threads "
        "where that is undefined; only the first thread has it"};

Collective classOf(const Event &Use) {
  const std::optional<Collective> Class = collectiveOf(
      *cast<CXXMethodDecl>(Use.call().getDirectCallee())->getParent());
  CUDA_TIDY_ASSERT(Class, "a collective's event is a call of its class");
  return *Class;
}

bool overlap(const Event &A, const Event &B) {
  const int64_t Gap = B.Address->Constant - A.Address->Constant;
  return A.Address->Base && A.Address->Base == B.Address->Base &&
         A.Address->Terms == B.Address->Terms && Gap < A.Bytes &&
         Gap > -B.Bytes;
}

/// Whether both give each warp the same part, so that its own wait is enough.
bool keepToOwnParts(const Event &A, const Event &B) {
  return A.Address == B.Address && A.Bytes == B.Bytes &&
         llvm::all_of(std::array{&A, &B}, [](const Event *Use) {
           return classOf(*Use).partsStorageByWarp(
               *cast<CXXMethodDecl>(Use->call().getDirectCallee()));
         });
}

/// Looks back from a use of storage, as far as the last barrier.
void findReuse(const Event &Use, Trace &Run, Unit &Code) {
  const Collective Class = classOf(Use);
  if (!Class.IsForBlock || Class.threads() <= WarpSize)
    return;
  for (const Event &Other : llvm::reverse(ArrayRef(Run.Events.data(), &Use))) {
    const bool IsCollective = Other.Kind == Event::Collective;
    // The iterations that a cut leaves out are like those before it.
    if ((!IsCollective && Other.Kind != Event::Barrier &&
         Other.Kind != Event::Fence) ||
        !Run.canRunBoth(Other, Use))
      continue;
    if (IsCollective && overlap(Other, Use)) {
      if ((keepToOwnParts(Other, Use) &&
           std::any_of(&Other, &Use, std::mem_fn(&Event::isWarpBarrier))) ||
          Launches(Run, Code).rulesOut(Use.When))
        return;
      Draft Found(Code, ReusedStorage, placeBeside(Use, Other), Class.Name);
      noteEvent(Found, Other, placeBeside(Other, Use),
                placeBeside(Other, Use) == Found.Loc
                    ? "the last use is here, in the iteration before"
                    : "the last use is here");
      suggestBarrier(Found, Other, Use, Code);
      return Code.report(std::move(Found));
    }
    // Most of CUB's algorithms have a barrier of their own.
    if (!IsCollective ||
        (classOf(Other).IsForBlock && !classOf(Other).KeepsToWarps))
      return;
  }
}

void findPrivateStorage(const Event &Use, Unit &Code) {
  const Object *Storage = Use.Address->Base;
  if (!Storage || Storage->Space != Object::Local || !Storage->Variable ||
      classOf(Use).threads() == 1)
    return;
  const VarDecl &Variable = *Storage->Variable;
  Draft Found(Code, PrivateStorage, Variable.getLocation(), classOf(Use).Name);
  Found.note(Use.inUserCode(), "it is used here");
  const RecordDecl *Type = Variable.getType()->getAsRecordDecl();
  if (Type && nameOf(*Type) == "TempStorage" && classOf(Use).IsForBlock &&
      !isa<ParmVarDecl>(Variable) &&
      Variable.getEndLoc() == Variable.getLocation()) {
    Found.suggest(Variable.getBeginLoc(), "share it");
    Found.Repair.insertBefore(Variable.getBeginLoc(), "__shared__ ");
  }
  Code.report(std::move(Found));
}

/// Finds the reduction whose undefined result is a part of a value.
class PartialFinder {
public:
  PartialFinder(Witness &Example, size_t Thread)
      : Example(Example), Thread(Thread) {}

  const Atom *in(Value Held) {
    for (const Term &One : Held->Terms)
      if (const Atom *Found =
              (One.Of->From & FromPartial) && Seen.insert(One.Of).second
                  ? in(*One.Of)
                  : nullptr)
        return Found;
    return nullptr;
  }

  /// Of the store's value or its conditions, if the thread makes it.
  const Atom *in(const Event &Store) {
    const Atom *Found = Store.Held ? in(Store.Held) : nullptr;
    for (const Path *Step = Store.When; Step; Step = Step->Outer) {
      const int64_t Holds = Example.evaluate(Step->Condition)[Thread];
      const Atom *Deciding =
          Holds == Witness::Nothing ? in(Step->Condition) : nullptr;
      if (Holds != 1 && !Deciding)
        return nullptr;
      Found = Found ? Found : Deciding;
    }
    return Found;
  }

private:
  const Atom *in(const Atom &Part) {
    if (Part.Kind == Operation::Partial)
      return Part.Number > 0 && Example.rankOf(Thread) % Part.Number ? &Part
                                                                     : nullptr;
    if (Part.Kind == Operation::Select) {
      const int64_t Holds = Example.evaluate(Part.Operands[0])[Thread];
      return in(Part.Operands[Holds == Witness::Nothing ? 0 : Holds ? 1 : 2]);
    }
    for (const Value Operand : Part.Operands)
      if (const Atom *Found = in(Operand))
        return Found;
    return nullptr;
  }

  Witness &Example;
  const size_t Thread;
  llvm::DenseSet<const Atom *> Seen;
};

bool passesPartialOn(const Event &One) {
  if (One.Kind == Event::Collective)
    return One.Held != nullptr;
  if (One.Kind == Event::Read || !One.isAccess() ||
      One.Address->Base->isPrivate())
    return false;
  Sources From = One.Held ? One.Held->From : 0;
  for (const Path *Step = One.When; Step; Step = Step->Outer)
    From |= Step->Condition->From;
  // A cell of its own in shared memory need never be read.
  return (From & FromPartial) && (One.Address->Base->Space != Object::Shared ||
                                  !(One.Address->From & MayVary));
}

void findPartialResults(Trace &Run, Unit &Code) {
  const Launches Known(Run, Code);
  if (Known.Shapes.empty())
    return;
  for (Witness &Example :
       Known.witnesses(Known.Shapes.front(), passesPartialOn))
    for (const Event &One :
         llvm::make_filter_range(Run.Events, passesPartialOn))
      for (const size_t Thread :
           {size_t{1}, size_t{WarpSize}, Example.threadCount() - 1})
        if (const Atom *Result = Thread < Example.threadCount()
                                     ? PartialFinder(Example, Thread).in(One)
                                     : nullptr) {
          Draft Found(Code,
                      One.Kind == Event::Collective ? PartialInput
                                                    : PartialResult,
                      One.inUserCode());
          Found.note(static_cast<const Expr *>(Result->Tag)->getExprLoc(),
                     "the reduction is here; pass its result on through shared "
                     "memory and a barrier, or a shuffle");
          Code.report(std::move(Found));
        }
}

class CubCollectiveCheck : public UnitCheck {
  using UnitCheck::UnitCheck;

  bool supports(const LangOptions &Language) const override {
    return Language.CUDA;
  }

  void check(Unit &Code) override {
    for (Trace *Run : Code.traces().onDevice()) {
      for (const Event &One : Run->Events)
        if (One.Kind == Event::Collective) {
          findReuse(One, *Run, Code);
          findPrivateStorage(One, Code);
        }
      if (llvm::any_of(Run->Events, passesPartialOn))
        findPartialResults(*Run, Code);
    }
  }
};

} // namespace

std::unique_ptr<Check> createCubCollective(CheckOptions &Options) {
  return std::make_unique<CubCollectiveCheck>(Options);
}

} // namespace clang::tidy::cuda
