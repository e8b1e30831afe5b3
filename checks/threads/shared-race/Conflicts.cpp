#include "checks/threads/shared-race/Conflicts.h"
#include "checks/base/flow/Expressions.h"
#include "checks/base/flow/trace/Launches.h"
#include "llvm/ADT/SetOperations.h"
#include <numeric>

namespace clang::tidy::cuda {
namespace {

/// An unrolled loop repeats itself, so this many runs of one access between two
/// barriers are enough.
constexpr unsigned MostRepeats = 8;
constexpr int64_t WidestAccess = 64;
/// Guessed sizes put regions of dynamic memory far apart.
constexpr int64_t FarthestOffset = int64_t{1} << 50;

/// Whether it differs between threads only by what they load from global
/// memory.
bool variesByDataAlone(const Atom &Part, unsigned Depth = 0) {
  constexpr unsigned Deepest = 6;
  if (!(Part.From & MayVary))
    return true;
  if ((Part.From & FromUnknown) || !(Part.From & FromOwnData) ||
      Depth == Deepest)
    return false;
  return Part.Kind == Operation::Content ||
         llvm::all_of(Part.Operands, [&](Value Operand) {
           return llvm::all_of(Operand->Terms, [&](const Term &One) {
             return variesByDataAlone(*One.Of, Depth + 1);
           });
         });
}

/// A look into a table, or a count in a histogram, may come to any cell.
bool isIndexedByData(const Event &Access) {
  return Access.Kind != Event::Write && (Access.Address->From & FromOwnData) &&
         llvm::all_of(Access.Address->Terms, [](const Term &One) {
           return variesByDataAlone(*One.Of);
         });
}

/// The first cell stands for those that data may choose.
Value offsetOf(const Event &Access, Values &Build) {
  Value Offset = Build.offsetOf(Access.Address);
  if (isIndexedByData(Access))
    for (const auto &[Of, Factor] : Access.Address->Terms)
      if (Of->From & MayVary)
        Offset = Build.plus(Offset, Build.alone(*Of), -Factor);
  return Offset;
}

/// Whether it differs between threads only by what memory holds.
bool testsData(Value Condition, unsigned Depth = 0) {
  constexpr unsigned Deepest = 6;
  return llvm::all_of(Condition->Terms, [&](const Term &One) {
    return !(One.Of->From & MayVary) ||
           (One.Of->Kind == Operation::Content &&
            !One.Of->Operands[0]->Base->isPrivate()) ||
           (Depth < Deepest && !One.Of->Operands.empty() &&
            llvm::all_of(
                One.Of->Operands,
                [&](Value Operand) { return testsData(Operand, Depth + 1); }));
  });
}

/// Whether only a test of data may keep a thread from adding to a counter, or
/// from writing a cell of its own. Some data passes it.
bool hangsOnData(const Event &Access, Witness &Example) {
  const Path *Last = Access.When;
  if (!Last || Last->Kind != Path::Branch ||
      !(Last->Condition->From & (FromOwnData | FromUnknown)) ||
      !(Access.Kind == Event::Atomic ||
        (Access.Kind == Event::Write && (Access.Address->From & FromThread))))
    return false;
  const Atom *Whole = Last->Condition->as(Operation::All);
  return llvm::all_of(
      Whole ? Whole->Operands : ArrayRef(Last->Condition), [&](Value Part) {
        return testsData(Part) ||
               !llvm::is_contained(Example.evaluate(Part).Numbers,
                                   Witness::Nothing);
      });
}

llvm::BitVector makersOf(const Event &Access, Witness &Example) {
  if (!hangsOnData(Access, Example))
    return Example.reaching(Access.When).Surely;
  llvm::BitVector Makers = Example.reaching(Access.When).Maybe;
  return Makers &= Example.reaching(Access.When->Outer).Surely;
}

/// Those that make the access, less those that throw away what they have read.
llvm::BitVector threadsOf(const Event &Access, Witness &Example) {
  llvm::BitVector Users(Example.threadCount(), Access.Uses.empty());
  for (const Path *Use : Access.Uses)
    Users |= Example.reaching(Use).Maybe;
  return Users &= makersOf(Access, Example);
}

/// Whether a guessed count lets all threads make it.
bool isBoundedByGuess(const Event &Access, Witness &Example) {
  for (const Path *Step = Access.When; Step; Step = Step->Outer)
    if (Step->boundsThreadByInput() &&
        Example.evaluate(Step->Condition).IsGuessed)
      return true;
  return false;
}

/// Calls `Visit` with each thread and each piece of `Unit` bytes that it
/// touches. Returns false if that is not all.
bool forEachCell(const Event &Access, int64_t Unit, Trace &Run,
                 Witness &Example,
                 llvm::function_ref<void(unsigned, int64_t)> Visit) {
  const Witness::Threads &Reaching = Example.reaching(Access.When);
  if (Reaching.Maybe.none())
    return true;
  const Witness::Lanes Offsets = Example.evaluate(offsetOf(Access, Run.Build));
  // A number that was chosen to get here may be too small for a region's size.
  if (Offsets.IsChosen || Access.Bytes > WidestAccess)
    return false;
  const int64_t Size = sizeOfShared(*Access.Address->Base);
  bool IsAll = Reaching.Maybe == makersOf(Access, Example);
  llvm::BitVector Threads = threadsOf(Access, Example);
  // Where the array is too small for even a warp, the count may well be 1.
  if (Size &&
      llvm::any_of(Threads.set_bits(),
                   [&](unsigned Thread) {
                     return Thread < WarpSize && Offsets[Thread] >= Size;
                   }) &&
      isBoundedByGuess(Access, Example)) {
    Threads.reset(Threads.find_first() + 1, Threads.size());
    IsAll = false;
  }
  for (const unsigned Thread : Threads.set_bits()) {
    const int64_t Offset = Offsets[Thread];
    if (Offset < 0 || Offset > (Size ? Size : FarthestOffset) - Access.Bytes) {
      IsAll = false;
      continue;
    }
    for (int64_t Cell = Offset / Unit; Cell * Unit < Offset + Access.Bytes;
         ++Cell)
      Visit(Thread, Cell);
  }
  return IsAll;
}

/// Whether its result is not complete until all threads have made it.
bool accumulates(const Event &Atomic) {
  const StringRef Name = calleeName(Atomic.call());
  return Name.starts_with("atomicAdd") || Name.starts_with("atomicSub") ||
         Name.starts_with("atomicInc");
}

/// The accesses to one object between two barriers.
class Phase {
public:
  Phase(Trace &Run, Witness &Example, Conflicts &Into, const Event &First,
        const llvm::BitVector &Waited, bool IsFirstUse)
      : Run(Run), Example(Example), Into(Into), First(First), Waited(Waited),
        IsFirstUse(IsFirstUse),
        WarpClocks(llvm::divideCeil(Example.threadCount(), WarpSize)) {}

  void run(ArrayRef<const Event *> Events, const Object &Target) {
    int64_t Unit = WidestAccess;
    for (const Event *One : Events)
      if (One->isAccess() && One->Address->Base == &Target)
        Unit = std::gcd(Unit, std::gcd(One->Bytes, One->Alignment));
    for (const Event *One : Events) {
      if (One->Kind == Event::WarpOperation) {
        for (const unsigned Thread :
             Example.reaching(One->When).Maybe.set_bits())
          ++WarpClocks[Thread / WarpSize];
      } else if (One->Address->Base == &Target &&
                 ++Repeats[One->Loc] <= MostRepeats) {
        forEachCell(*One, Unit, Run, Example, [&](unsigned Thread, int64_t At) {
          visit(Cells[At], {One, Thread, WarpClocks[Thread / WarpSize]});
        });
      }
    }
  }

private:
  struct Touch {
    const Event *By;
    unsigned Thread, WarpClock;
  };
  /// Two threads are enough, as one of them differs from any third.
  using Touches = SmallVector<Touch, 2>;
  struct Cell {
    Touches Reads, Writes, Atomics;
  };

  static void keep(Touches &Kept, const Touch &New) {
    const auto SharesWarp = [&](const Touch &Old) {
      return Old.Thread / WarpSize == New.Thread / WarpSize;
    };
    Touch *Slot = llvm::find_if(Kept, [&](const Touch &Old) {
      return Old.Thread == New.Thread ||
             (SharesWarp(Old) && Old.WarpClock != New.WarpClock);
    });
    if (Slot != Kept.end())
      *Slot = New;
    else if (Kept.size() < 2)
      Kept.push_back(New);
    else if (llvm::none_of(Kept, SharesWarp))
      Kept.back() = New;
  }

  /// Threads that store to one cell mostly store one value, and a thread that
  /// has stored it need wait for no other.
  bool hasStoredAlike(const Touch &Write, const Touch &Read, const Cell &Both) {
    const Event &Store = *Write.By;
    if (!Example.reaching(Store.When).Maybe.test(Read.Thread) ||
        llvm::count_if(Both.Writes,
                       [&](const Touch &One) { return One.By == &Store; }) < 2)
      return false;
    return (Store.Address->From & MayVary) || !Store.Held ||
           (Store.Held->From & FromUnknown) ||
           !(Store.Held->From & FromOwnData);
  }

  /// A loop that watches a counter expects to see it change.
  static bool isPolling(const Touch &Atomic, const Touch &Read) {
    return !Read.By->Iterations.empty() && !Atomic.By->Iterations.empty() &&
           Read.By->Iterations[0].first == Atomic.By->Iterations[0].first;
  }

  /// The caller may keep a count within one warp.
  bool mayKeepToOneWarp(const Event &Earlier, const Event &Later) {
    const auto [Entry, IsNew] = InOneWarp.try_emplace({&Earlier, &Later});
    if (IsNew)
      Entry->second =
          isBoundedByGuess(Earlier, Example) &&
          isBoundedByGuess(Later, Example) &&
          std::any_of(&Earlier, &Later, std::mem_fn(&Event::isWarpBarrier));
    return Entry->second;
  }

  /// Data may keep threads apart, unless a table is only being filled, or a
  /// histogram is read out.
  bool mayDataKeepApart(const Touch &Then, const Touch &Now) const {
    if (!isIndexedByData(*Then.By) && !isIndexedByData(*Now.By))
      return false;
    return Then.WarpClock != Now.WarpClock ||
           !(Then.By->Kind == Event::Write
                 ? IsFirstUse
                 : Then.By->Kind == Event::Atomic &&
                       !isIndexedByData(*Now.By) &&
                       (Now.By->Address->From & FromThread));
  }

  void compare(const Touch &Then, const Touch &Now) {
    const bool CrossesWarps = Then.Thread / WarpSize != Now.Thread / WarpSize;
    if (Then.Thread == Now.Thread ||
        Waited[Then.Thread] != Waited[Now.Thread] ||
        (Then.WarpClock != Now.WarpClock &&
         (!CrossesWarps || mayKeepToOneWarp(*Then.By, *Now.By))) ||
        mayDataKeepApart(Then, Now) ||
        // Labels are often spread so, and either value will do.
        (Now.By->Kind == Event::Write && hangsOnData(*Now.By, Example)))
      return;
    const Conflict New{Then.By, Now.By, CrossesWarps, &First};
    const auto [Entry, IsNew] =
        Into.Found.insert({{Then.By->Loc, Now.By->Loc}, New});
    if (CrossesWarps && !Entry->second.CrossesWarps)
      Entry->second = New;
  }

  void visit(Cell &Own, const Touch &Now) {
    const Event::Type Kind = Now.By->Kind;
    for (const Touch &Then : Kind == Event::Write ? Own.Reads : Own.Writes)
      if (Kind != Event::Read || !hasStoredAlike(Then, Now, Own))
        compare(Then, Now);
    for (const Touch &Then : Own.Atomics)
      if (Kind == Event::Read && !isPolling(Then, Now))
        compare(Then, Now);
    if (Kind == Event::Atomic ? accumulates(*Now.By)
                              : !isIndexedByData(*Now.By))
      keep(Kind == Event::Atomic ? Own.Atomics
           : Kind == Event::Read ? Own.Reads
                                 : Own.Writes,
           Now);
  }

  Trace &Run;
  Witness &Example;
  Conflicts &Into;
  const Event &First;
  /// Those at the last barrier. The others may have theirs in another branch.
  const llvm::BitVector &Waited;
  /// Nothing has written the object before.
  const bool IsFirstUse;
  llvm::DenseMap<std::pair<const Event *, const Event *>, bool> InOneWarp;
  std::vector<unsigned> WarpClocks;
  llvm::DenseMap<int64_t, Cell> Cells;
  llvm::DenseMap<SourceLocation, unsigned> Repeats;
};

} // namespace

void Conflicts::add(Trace &Run, Witness &Example) {
  std::vector<const Event *> Events;
  // For each object, a bit for each kind of access that it has had.
  llvm::MapVector<const Object *, unsigned> Kinds;
  llvm::BitVector Waited(Example.threadCount());
  llvm::DenseSet<const Object *> Used;
  bool HasUnknownCode = false;
  const auto Finish = [&] {
    for (const auto &[Target, Seen] : Kinds)
      if (const bool IsFirstUse = Used.insert(Target).second && !HasUnknownCode;
          llvm::popcount(Seen) > 1)
        Phase(Run, Example, *this, *Events.front(), Waited, IsFirstUse)
            .run(Events, *Target);
    Events.clear();
    Kinds.clear();
  };
  for (const Event &One : Run.Events) {
    const bool Orders = One.mayOrderBlock() || One.Kind == Event::Collective;
    if ((!Orders && !isSharedAccess(One) && One.Kind != Event::WarpOperation) ||
        Example.reaching(One.When).Maybe.none())
      continue;
    if (Orders) {
      Finish();
      HasUnknownCode |= One.Kind == Event::Fence;
      Waited = Example.reaching(One.When).Maybe;
      continue;
    }
    Events.push_back(&One);
    if (One.isAccess()) {
      Kinds[One.Address->Base] |= 1U << One.Kind;
      Made.insert(One.Loc);
    }
  }
  Finish();
}

bool readsUnwritten(const Object &Shared, Trace &Run, Witness &Example) {
  llvm::DenseSet<int64_t> Read, Written;
  for (const Event &One : Run.Events) {
    // The iterations that are left out may write the rest.
    if (One.Kind == Event::Fence ||
        (One.Kind == Event::Write && One.Address->Base == &Shared &&
         (One.Address->From & FromIteration)))
      return false;
    if (!One.isAccess() || One.Address->Base != &Shared)
      continue;
    const bool Reads = One.Kind == Event::Read;
    const auto Add = [&](unsigned, int64_t Cell) {
      (Reads ? Read : Written).insert(Cell);
    };
    if (!forEachCell(One, 1, Run, Example, Add) && !Reads)
      return false;
  }
  return !llvm::set_is_subset(Read, Written);
}

} // namespace clang::tidy::cuda
