// cuda-divergent-sync: barriers and warp operations that not all of their
// threads reach, and masks and widths that are wrong.

#include "checks/base/check/Check.h"
#include "checks/base/flow/trace/Launches.h"
#include "checks/base/flow/trace/Traces.h"
#include "checks/threads/divergent-sync/Meetings.h"
#include "llvm/ADT/SetVector.h"

namespace clang::tidy::cuda {
namespace {

constexpr Violation PartialBarrier{
    "barrier", "not all threads of the block reach this barrier, so the block "
               "may hang, or pass it too early"},
    PartialWarp{"warp", "not all threads that the mask names reach this '{0}', "
                        "so the warp may hang, or get undefined values"},
    LeavesOutCaller{"mask", "the mask leaves out threads that call this '{0}', "
                            "so its behaviour is undefined"},
    OddWidth{"width", "the width of this '{0}' is {1}, and not a power of two "
                      "up to 32, so it reads undefined lanes"};

void findOddWidth(const Event &One, Trace &Run, Unit &Code) {
  const StringRef Name =
      One.Kind == Event::WarpOperation && !One.Arguments.empty()
          ? calleeName(One.call())
          : "";
  if (!Name.starts_with("__shfl") ||
      One.Arguments.size() != (One.Held ? 4U : 3U))
    return;
  const Value Width = One.Arguments.back();
  if (!Width->isConstant() ||
      (Width->Constant <= WarpSize && llvm::isPowerOf2_64(Width->Constant)))
    return;
  const Launches Known(Run, Code);
  if (llvm::none_of(Known.Shapes, [&](Shape Block) {
        Witness Example(Block, Known.Given);
        return Example.satisfy(One.When) ||
               Example.reaching(One.When).Maybe.any();
      }))
    return;
  Draft Found(Code, OddWidth, One.Loc, Name, Width->Constant);
  if (One.In->Caller)
    Found.note(One.placeIn(*One.In->Caller), "in this call");
  Code.report(std::move(Found));
}

class AbsenceFinder {
public:
  AbsenceFinder(Trace &Run, bool CountsExits, Unit &Code)
      : Run(Run), CountsExits(CountsExits), Code(Code), Known(Run, Code) {
    llvm::DenseSet<SourceLocation> Seen;
    for (const Event &One : Run.Events)
      if (isMeeting(One))
        for (const Path *Step = One.When; Step; Step = Step->Outer)
          if ((CountsExits || Step->Kind != Path::Exit) &&
              Seen.insert(Step->Loc).second)
            addBounds(Step->Condition, Step->Kind == Path::LoopTest);
  }

  void run() {
    if (!Known.Shapes.empty())
      for (const auto &[Loc, One] : absencesOf(0).Found)
        if (!isExcused(One))
          report(One);
  }

private:
  static constexpr size_t MostBounds = 4;

  /// Keeps the comparisons of a thread's index with an input.
  void addBounds(Value Condition, bool IsOfLoop) {
    // A loop over all rows of a batch counts on their number being round.
    const auto IsRound = [&](const Term &One) {
      return Known.isRound(*One.Of) ||
             (IsOfLoop && One.Of->Kind == Operation::Multiply &&
              One.Of->From == FromInput);
    };
    const Atom *Test = Condition->atom();
    if (!Test || !(Test->From & FromThread) || !(Test->From & FromInput) ||
        Bounds.size() == MostBounds)
      return;
    if (Test->Kind == Operation::IsNegative &&
        llvm::none_of(Test->Operands[0]->Terms, IsRound))
      Bounds.insert(Test);
    else if (Test->Kind == Operation::Not || Test->Kind == Operation::All)
      for (const Value Part : Test->Operands)
        addBounds(Part, IsOfLoop);
  }

  const Absences &absencesOf(size_t Index) {
    const auto [Entry, IsNew] = ByShape.try_emplace(Index);
    if (!IsNew)
      return Entry->second;
    const Shape Block = Known.Shapes[Index];
    for (Witness &Example :
         Known.witnesses(Block, isMeeting, /*InventsData=*/true))
      Entry->second.add(Run, Example, CountsExits);
    // An input that is not round ends within a warp, or else between two.
    for (const Atom *Bound : Bounds) {
      Witness Example(Block, Known.Given);
      const size_t Last = Example.threadCount() - 1;
      if (Example.splitAt(*Bound, std::min<size_t>(5, Last)) ||
          Example.splitAt(*Bound, Last))
        Entry->second.add(Run, Example, CountsExits);
    }
    return Entry->second;
  }

  /// Whether the kernel may be meant for a block in which all is well. That a
  /// branch is taken by all of a smaller block is no reason to think so.
  bool isExcused(const Absence &One) {
    // A mask that is as wide as the shuffle suits a block of that size.
    if (const ArrayRef<Value> Given = One.At->Arguments;
        !One.Cause && !Known.IsShapeKnown && Given.size() == 4 &&
        Given[3]->isConstant() && llvm::isUInt<5>(Given[3]->Constant) &&
        Given[0]->is((int64_t{1} << Given[3]->Constant) - 1))
      return true;
    const bool DependsOnShape =
        Known.IsShapeKnown ||
        (One.Cause && One.Cause->Kind == Path::LoopTest) ||
        (One.At->Kind != Event::Barrier && Run.Axes > 1) ||
        ((One.Cause ? One.Cause->Condition : One.At->Held)->From & FromShape);
    for (size_t Index = 1; DependsOnShape && Index < Known.Shapes.size();
         ++Index)
      if (const Absences &Other = absencesOf(Index);
          Other.Reached.contains(One.At->Loc) &&
          !Other.Found.contains(One.At->Loc))
        return true;
    return false;
  }

  void report(const Absence &One) {
    const Event &At = *One.At;
    const Activation &Deciding =
        One.Cause ? commonCall(*At.In, *One.Cause->In) : *At.In;
    Draft Found(Code,
                At.Kind == Event::Barrier ? PartialBarrier
                : One.Cause               ? PartialWarp
                                          : LeavesOutCaller,
                At.placeIn(Deciding), calleeName(At.call()));
    if (Found.Loc != At.Loc)
      Found.note(At.Loc, "this call leads here");
    if (One.Cause)
      Found.note(One.Cause->Loc, "this condition differs between the threads");
    else if (At.In->Caller)
      Found.note(At.placeIn(*At.In->Caller), "in this call");
    Code.report(std::move(Found));
  }

  Trace &Run;
  const bool CountsExits;
  Unit &Code;
  const Launches Known;
  llvm::SetVector<const Atom *> Bounds;
  std::map<size_t, Absences> ByShape;
};

class DivergentSyncCheck : public UnitCheck {
public:
  explicit DivergentSyncCheck(CheckOptions &Options)
      : UnitCheck(Options), CountsExits(Options.flag("EarlyExits", false)) {}

private:
  bool supports(const LangOptions &Language) const override {
    return Language.CUDA;
  }

  bool mayLackThreads(const Event &One) const {
    for (const Path *Step = One.When; Step; Step = Step->Outer)
      if ((Step->Condition->From & (FromThread | FromOwnData)) &&
          (CountsExits || Step->Kind != Path::Exit))
        return true;
    return One.Held &&
           !(One.Held->isConstant() && uint32_t(One.Held->Constant) == ~0U);
  }

  void check(Unit &Code) override {
    for (Trace *Run : Code.traces().onDevice()) {
      for (const Event &One : Run->Events)
        findOddWidth(One, *Run, Code);
      if (llvm::any_of(Run->Events, [&](const Event &One) {
            return isMeeting(One) && mayLackThreads(One);
          }))
        AbsenceFinder(*Run, CountsExits, Code).run();
    }
  }

  const bool CountsExits;
};

} // namespace

std::unique_ptr<Check> createDivergentSync(CheckOptions &Options) {
  return std::make_unique<DivergentSyncCheck>(Options);
}

} // namespace clang::tidy::cuda
