// cuda-shared-race: shared memory that one thread writes and another reads,
// with no barrier between.

#include "checks/base/check/Check.h"
#include "checks/base/check/EventNotes.h"
#include "checks/base/flow/trace/Launches.h"
#include "checks/base/flow/trace/Traces.h"
#include "checks/threads/shared-race/Conflicts.h"

namespace clang::tidy::cuda {
namespace {

constexpr Violation ReadsTooEarly{
    "read-after-write", "'{0}' is read with no barrier after another thread's "
                        "write, so this may see the old value"},
    WritesTooEarly{"write-after-read",
                   "'{0}' is written with no barrier after another thread's "
                   "read, so that read may see the new value"},
    Lockstep{
        "lockstep",
        "this access to '{0}' counts on a warp running in step; from sm_70 "
        "on, a thread may see another's old value or its next one"};

/// Whether its address has the warp's number in it.
bool isByWarp(const Event &Access) {
  return llvm::any_of(Access.Address->Terms, [](const Term &One) {
    return (One.Of->From & FromThread) &&
           ((One.Of->Kind == Operation::Divide &&
             One.Of->Operands[1]->is(WarpSize)) ||
            (One.Of->Kind == Operation::ShiftRight &&
             One.Of->Operands[1]->is(5)));
  });
}

class RaceFinder {
public:
  RaceFinder(Trace &Run, Unit &Code) : Run(Run), Code(Code), Known(Run, Code) {}

  void run() {
    // Code that never asks which thread it is may be meant for one.
    if (Known.Shapes.empty() || (!Known.IsShapeKnown && !Run.AsksThread))
      return;
    // One missing barrier makes many pairs.
    std::vector<Conflict> All;
    for (const bool CrossesWarps : {true, false})
      for (const auto &[Where, One] : conflictsOf(0).Found)
        if (One.CrossesWarps == CrossesWarps)
          All.push_back(One);
    llvm::DenseSet<std::pair<const Event *, const Object *>> Done;
    for (const Conflict &One : All)
      if (const std::pair Key(One.Phase, One.Later->Address->Base);
          !Done.contains(Key) && !isExcused(One)) {
        Done.insert(Key);
        report(One);
      }
  }

private:
  const Conflicts &conflictsOf(size_t Shape) {
    const auto [Entry, IsNew] = ByShape.try_emplace(Shape);
    if (IsNew)
      for (Witness &Example :
           Known.witnesses(Known.Shapes[Shape], isSharedAccess))
        Entry->second.add(Run, Example);
    return Entry->second;
  }

  /// Whether the kernel may be meant for a block in which both run, and do not
  /// race.
  bool isExcused(const Conflict &One) {
    const Conflicts::Places Where(One.Earlier->Loc, One.Later->Loc);
    for (size_t Shape = 1; Shape < Known.Shapes.size(); ++Shape) {
      // Who gives each warp a cell expects several warps.
      if (!Known.IsShapeKnown && threadsOf(Known.Shapes[Shape]) <= WarpSize &&
          (isByWarp(*One.Earlier) || isByWarp(*One.Later)))
        continue;
      const Conflicts &Other = conflictsOf(Shape);
      if (Other.Found.contains(Where) || !Other.Made.contains(Where.first) ||
          !Other.Made.contains(Where.second))
        continue;
      Witness Example(Known.Shapes[Shape], Known.Given);
      if (Known.IsShapeKnown ||
          !readsUnwritten(*One.Later->Address->Base, Run, Example))
        return true;
    }
    return false;
  }

  /// One barrier may serve several variables.
  void cure(const Conflict &One, Draft &Found) {
    for (const Event *Other : Cured)
      if (One.Earlier < Other && Other <= One.Later &&
          suggestBarrier(Found, *One.Earlier, *Other, Code))
        return;
    if (suggestBarrier(Found, *One.Earlier, *One.Later, Code))
      Cured.push_back(One.Later);
  }

  void report(const Conflict &One) {
    const Event &Earlier = *One.Earlier, &Later = *One.Later;
    const bool IsWrite = Later.Kind == Event::Write;
    Draft Found(Code,
                !One.CrossesWarps ? Lockstep
                : IsWrite         ? WritesTooEarly
                                  : ReadsTooEarly,
                placeBeside(Later, Earlier),
                nameOf(*Later.Address->Base->Variable));
    if (Found.Loc != Later.inUserCode())
      Found.note(Later.inUserCode(),
                 IsWrite ? "the write is here" : "the read is here");
    noteEvent(Found, Earlier, placeBeside(Earlier, Later),
              IsWrite ? "another thread reads it here"
                      : "another thread writes it here");
    if (One.CrossesWarps)
      cure(One, Found);
    else
      Found.note(Found.Loc,
                 "put '__syncwarp()' between the read and the write");
    Code.report(std::move(Found));
  }

  Trace &Run;
  Unit &Code;
  const Launches Known;
  std::map<size_t, Conflicts> ByShape;
  /// The events that have been given a barrier.
  std::vector<const Event *> Cured;
};

class SharedRaceCheck : public UnitCheck {
  using UnitCheck::UnitCheck;

  bool supports(const LangOptions &Language) const override {
    return Language.CUDA;
  }

  bool needsLockstep(const Finding &One) const override {
    return One.Kind == Lockstep.Name;
  }

  void check(Unit &Code) override {
    for (Trace *Run : Code.traces().onDevice())
      if (llvm::any_of(Run->Events, isSharedAccess))
        RaceFinder(*Run, Code).run();
  }
};

} // namespace

std::unique_ptr<Check> createSharedRace(CheckOptions &Options) {
  return std::make_unique<SharedRaceCheck>(Options);
}

} // namespace clang::tidy::cuda
