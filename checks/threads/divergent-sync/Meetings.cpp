#include "checks/threads/divergent-sync/Meetings.h"

namespace clang::tidy::cuda {
namespace {

using llvm::BitVector;

/// For barriers or for warp operations. Threads in two branches may meet at two
/// places, so it counts, and judges once the threads are together again.
class Tally {
public:
  Tally(Witness &Example, Absences &Into)
      : Example(Example), Into(Into), Counts(Example.threadCount()) {}

  void add(const Event *At, const BitVector &Present, BitVector Missing) {
    for (const unsigned Thread : Present.set_bits())
      ++Counts[Thread];
    if (At && Missing.any() && Open.size() < MostOpen)
      Open.push_back({At, Present, std::move(Missing)});
  }

  void forget() {
    Open.clear();
    llvm::fill(Counts, 0);
  }

  /// Some go on with a loop, whose further meetings are not counted.
  void cut(const BitVector &Staying) {
    llvm::erase_if(Open, [&](Meeting &One) {
      for (const unsigned Thread : Staying.set_bits())
        if (Counts[Thread] > 0)
          One.Missing.reset(Thread);
      return One.Missing.none();
    });
  }

  void judge(const BitVector &Together) {
    llvm::erase_if(Open, [&](const Meeting &One) {
      unsigned Most = 0;
      for (const unsigned Thread : One.Present.set_bits())
        Most = std::max(Most, Together.test(Thread) ? Counts[Thread] : 0);
      bool HaveMet = false;
      for (const unsigned Thread : One.Missing.set_bits()) {
        if (!Together.test(Thread) || Most == 0)
          continue;
        HaveMet = true;
        if (const Path *Cause =
                Counts[Thread] < Most ? causeOf(*One.At, Thread) : nullptr) {
          Into.Found.insert({One.At->Loc, {One.At, Cause}});
          break;
        }
      }
      return HaveMet;
    });
  }

  bool isOpen() const { return !Open.empty(); }

private:
  static constexpr size_t MostOpen = 64;
  struct Meeting {
    const Event *At;
    BitVector Present, Missing;
  };

  const Path *causeOf(const Event &At, unsigned Thread) {
    const Path *Cause = nullptr;
    for (const Path *Step = At.When;
         Step && !Example.reaching(Step).Maybe.test(Thread); Step = Step->Outer)
      Cause = Step;
    return Cause;
  }

  Witness &Example;
  Absences &Into;
  std::vector<unsigned> Counts;
  std::vector<Meeting> Open;
};

void addWarpOperation(const Event &One, const BitVector &Present,
                      Witness &Example, Tally &Warps, Absences &Into) {
  const Witness::Lanes Masks = Example.evaluate(One.Held);
  if (Masks.IsGuessed || Masks.IsChosen)
    return;
  // Those that a mask names wait for each other.
  std::map<std::pair<unsigned, uint32_t>, BitVector> Groups;
  for (const unsigned Thread : Present.set_bits()) {
    const auto Mask = uint32_t(Masks[Thread]);
    if (Masks[Thread] == Witness::Nothing)
      continue;
    if (!(Mask >> Thread % WarpSize & 1))
      Into.Found.insert({One.Loc, {&One, nullptr}});
    Groups.try_emplace({Thread / WarpSize, Mask}, Present.size())
        .first->second.set(Thread);
  }
  for (const auto &[Key, Group] : Groups) {
    const auto [Warp, Mask] = Key;
    BitVector Missing(Present.size());
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      if (const size_t Thread = Warp * WarpSize + Lane;
          Thread < Present.size() && (Mask >> Lane & 1) &&
          !Present.test(Thread))
        Missing.set(Thread);
    if (Missing.any())
      Warps.add(&One, Group, std::move(Missing));
  }
}

} // namespace

void Absences::add(const Trace &Run, Witness &Example, bool CountsExits) {
  Tally Barriers(Example, *this), Warps(Example, *this);
  for (const Event &One : Run.Events) {
    const bool IsUnknown =
        One.Kind == Event::Fence || One.Kind == Event::Collective;
    if (!isMeeting(One) && !IsUnknown && !Barriers.isOpen() && !Warps.isOpen())
      continue;
    const auto &[Present, Maybe] = Example.reaching(One.When);
    if (Maybe.none())
      continue;
    if (One.Kind == Event::LoopCut) {
      if (One.HidesBarriers) {
        Barriers.cut(Maybe);
        Warps.cut(Maybe);
      }
      continue;
    }
    Barriers.judge(Present);
    Warps.judge(Present);
    if (isMeeting(One))
      Reached.insert(One.Loc);

    // It may be where the others meet them.
    if (One.Kind == Event::WarpOperation && !One.Held && !Maybe.all())
      Warps.forget();
    if (IsUnknown && !Maybe.all()) {
      Barriers.add(nullptr, Maybe, {});
      Warps.add(nullptr, Maybe, {});
    }
    if (!isMeeting(One))
      continue;
    if (Present != Maybe)
      (One.Kind == Event::Barrier ? Barriers : Warps).forget();
    else if (One.Kind == Event::Barrier)
      Barriers.add(&One, Present, BitVector(Present).flip());
    else
      addWarpOperation(One, Present, Example, Warps, *this);
  }
  if (CountsExits && Run.IsComplete)
    for (Tally *One : {&Barriers, &Warps})
      One->judge(BitVector(Example.threadCount(), true));
}

} // namespace clang::tidy::cuda
