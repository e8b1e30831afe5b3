#include "checks/base/flow/trace/Witness.h"
#include "llvm/Support/xxhash.h"

namespace clang::tidy::cuda {

constexpr unsigned MostThreads = 256;
/// Inputs are multiples of this, so that they suit any block and any vector.
constexpr int64_t RoundNumber = 4096;

Witness::Witness(Shape Block, const Arguments &Given, bool InventsData)
    : Block(Block), Given(Given), InventsData(InventsData) {
  // A reduction pairs the start with the middle and then the first quarter, and
  // a reversal with the end.
  const unsigned Count = threadsOf(Block),
                 Warps = llvm::divideCeil(Count, WarpSize);
  for (unsigned Rank = 0; Rank < Count; ++Rank)
    if (const unsigned Warp = Rank / WarpSize;
        Count <= MostThreads || Warp < 3 || Warp == Warps / 4 ||
        Warp + 2 >= Warps || Warp - Warps / 2 < 2)
      Ranks.push_back(Rank);
}

std::optional<int64_t> Witness::given(const Atom &Input) const {
  const Value Address =
      Input.Kind == Operation::Content ? Input.Operands[0] : nullptr;
  if (!Address || Address->Base->Space != Object::Parameter)
    return std::nullopt;
  const auto Found = Given.find(cast<ParmVarDecl>(Address->Base->Variable));
  return Found == Given.end() ? std::nullopt : std::optional(Found->second);
}

bool Witness::isFree(const Atom &Input) const {
  return llvm::is_contained({Operation::Content, Operation::Opaque,
                             Operation::BlockIndex, Operation::GridSize},
                            Input.Kind) &&
         !(Input.From & MayVary) && !Chosen.contains(&Input) && !given(Input);
}

void Witness::choose(const Atom &Input, int64_t Number) {
  Chosen[&Input] = Number;
  Atoms.clear();
  Paths.clear();
}

Witness::Lanes Witness::evaluate(Value Wanted) {
  const Object *Base = Wanted->Base;
  Lanes Total{{Base && (Base->From & MayVary)
                   ? Nothing
                   : multiplyAdd(Base ? Base->Id + 1 : 0, int64_t{1} << 40,
                                 Wanted->Constant)}};
  for (const auto &[Of, Factor] : Wanted->Terms) {
    const Lanes &Part = evaluate(*Of);
    if (Part.Numbers.size() > Total.Numbers.size())
      Total.Numbers.assign(Part.Numbers.size(), Total.Numbers[0]);
    for (const auto &[Thread, Number] : llvm::enumerate(Total.Numbers))
      Number = Number == Nothing || Part[Thread] == Nothing
                   ? Nothing
                   : multiplyAdd(Part[Thread], Factor, Number);
    Total.IsGuessed |= Part.IsGuessed;
    Total.IsChosen |= Part.IsChosen;
  }
  return Total;
}

const Witness::Lanes &Witness::evaluate(const Atom &Wanted) {
  if (const auto Found = Atoms.find(&Wanted); Found != Atoms.end())
    return Found->second;
  Lanes Result = compute(Wanted);
  if (llvm::all_equal(Result.Numbers))
    Result = {{Result[0]}, Result.IsGuessed, Result.IsChosen};
  // Where a guess puts a threshold among the threads, it proves nothing.
  else if (Result.IsGuessed &&
           (Wanted.Kind == Operation::IsZero ||
            Wanted.Kind == Operation::IsNegative) &&
           !(Wanted.From & FromOwnData) && !Result.IsChosen)
    Result = {{Nothing}};
  return Atoms.emplace(&Wanted, std::move(Result)).first->second;
}

Witness::Lanes Witness::ofInput(const Atom &Input) {
  if (const std::optional<int64_t> Number = given(Input))
    return {{*Number}};
  if (!(Input.From & MayVary))
    return {{Input.IsCondition
                 ? 1
                 : RoundNumber * (3 + 2 * int64_t(Input.Id % 61))},
            /*IsGuessed=*/true};
  if (!InventsData || (Input.From & FromUnknown))
    return {{Nothing}};
  // The same operands give the same number.
  SmallVector<Lanes, 2> Operands;
  for (const Value Operand : Input.Operands)
    Operands.push_back(evaluate(Operand));
  Lanes Result;
  for (size_t Thread = 0; Thread < threadCount(); ++Thread) {
    SmallVector<int64_t, 4> Key{Input.Number};
    for (const Lanes &Operand : Operands)
      Key.push_back(Operand[Thread]);
    const uint64_t Hash = llvm::xxh3_64bits(
        {reinterpret_cast<const uint8_t *>(Key.data()), Key.size_in_bytes()});
    Result.Numbers.push_back(llvm::is_contained(Key, Nothing)
                                 ? Nothing
                                 : int64_t(Hash % (Input.IsCondition ? 2 : 4)));
  }
  return Result;
}

Witness::Lanes Witness::compute(const Atom &Wanted) {
  if (const auto Found = Chosen.find(&Wanted); Found != Chosen.end())
    return {{Found->second}, false, /*IsChosen=*/true};
  switch (Wanted.Kind) {
  case Operation::ThreadRank:
  case Operation::ThreadIndex: {
    Lanes Result;
    for (unsigned Rank : Ranks) {
      for (int64_t Axis = 0; Axis < Wanted.Number; ++Axis)
        Rank /= Block[Axis];
      Result.Numbers.push_back(Wanted.Kind == Operation::ThreadRank
                                   ? Rank
                                   : Rank % Block[Wanted.Number]);
    }
    return Result;
  }
  case Operation::BlockSize:
    return {{Wanted.Number < 3 ? Block[Wanted.Number] : threadsOf(Block)}};
  case Operation::GridSize:
    return {{2}, /*IsGuessed=*/true};
  case Operation::BlockIndex:
  case Operation::Drift:
    return {{0}};
  case Operation::Content:
  case Operation::Opaque:
    return ofInput(Wanted);
  case Operation::Unset:
  case Operation::Partial:
  case Operation::Handle:
    return {{Nothing}};
  default:
    return combine(Wanted);
  }
}

static int64_t apply(const Atom &Wanted, ArrayRef<Witness::Lanes> Operands,
                     size_t Thread) {
  constexpr int64_t Nothing = Witness::Nothing;
  const int64_t First = Operands[0][Thread];
  if (Wanted.Kind == Operation::All) {
    int64_t Result = 1;
    for (const Witness::Lanes &Operand : Operands) {
      if (Operand[Thread] == 0)
        return 0;
      Result = Operand[Thread] == Nothing ? Nothing : Result;
    }
    return Result;
  }
  if (First == Nothing)
    return Nothing;
  switch (Wanted.Kind) {
  case Operation::Select:
    return Operands[First ? 1 : 2][Thread];
  case Operation::IsNegative:
    return First < 0;
  case Operation::IsZero:
  case Operation::Not:
    return First == 0;
  default:
    const int64_t Second =
        Operands.size() > 1 ? Operands[1][Thread] : Wanted.Number;
    return Second == Nothing
               ? Nothing
               : calculate(Wanted.Kind, First, Second).value_or(Nothing);
  }
}

Witness::Lanes Witness::combine(const Atom &Wanted) {
  SmallVector<Lanes, 3> Operands;
  Lanes Result;
  size_t Count = 1;
  for (const Value Operand : Wanted.Operands) {
    const Lanes &Added = Operands.emplace_back(evaluate(Operand));
    // A choice that all threads make alike is just its result.
    if (Wanted.Kind == Operation::Select && Operands.size() == 1 &&
        Added.Numbers.size() == 1 && Added[0] != Nothing)
      return evaluate(Wanted.Operands[Added[0] ? 1 : 2]);
    Result.IsGuessed |= Added.IsGuessed;
    Result.IsChosen |= Added.IsChosen;
    Count = std::max(Count, Added.Numbers.size());
  }
  // The ratio of two guesses could be anything.
  if (!(Wanted.From & MayVary) && Operands.back().IsGuessed &&
      Operands[0][0] != 0 &&
      llvm::is_contained(
          {Operation::Divide, Operation::ShiftLeft, Operation::ShiftRight},
          Wanted.Kind))
    return ofInput(Wanted);
  for (size_t Thread = 0; Thread < Count; ++Thread)
    Result.Numbers.push_back(apply(Wanted, Operands, Thread));
  return Result;
}

const Witness::Threads &Witness::reaching(const Path *When) {
  if (const auto Found = Paths.find(When); Found != Paths.end())
    return Found->second;
  SmallVector<const Path *> Pending;
  for (; When && !Paths.count(When); When = When->Outer)
    Pending.push_back(When);
  const llvm::BitVector All(threadCount(), true);
  const Threads *Outer =
      &Paths.try_emplace(When, Threads{All, All}).first->second;
  for (const Path *Step : llvm::reverse(Pending)) {
    Threads Own = *Outer;
    if (Own.Maybe.any()) {
      const Lanes Holds = evaluate(Step->Condition);
      // Few threads leave on what is not understood, such as an assertion.
      const bool IsLenient =
          Step->Kind == Path::Exit && !(Step->Condition->From & FromThread);
      for (const unsigned Thread : Outer->Maybe.set_bits()) {
        if (Holds[Thread] == 0 || (Holds[Thread] == Nothing && !IsLenient))
          Own.Surely.reset(Thread);
        if (Holds[Thread] == 0)
          Own.Maybe.reset(Thread);
      }
    }
    Outer = &Paths.emplace(Step, std::move(Own)).first->second;
  }
  return *Outer;
}

/// Sets one input that the sum has bare, or divided by a constant.
bool Witness::solve(Value Sum, int64_t Wanted, size_t Thread,
                    bool OnlyContent) {
  const int64_t Now = evaluate(Sum)[Thread];
  if (Now == Nothing)
    return false;
  for (const auto &[Of, Factor] : Sum->Terms) {
    if ((Factor != 1 && Factor != -1) || (Of->From & MayVary))
      continue;
    const int64_t Needed =
        multiplyAdd(multiplyAdd(Now, -1, Wanted), Factor, evaluate(*Of)[0]);
    if (Needed < 0 || !llvm::isInt<32>(Needed))
      continue;
    if (isFree(*Of) && (!OnlyContent || Of->Kind == Operation::Content)) {
      choose(*Of, Needed);
      return true;
    }
    if (OnlyContent && Of->Kind == Operation::Multiply &&
        Of->Operands[0] != Of->Operands[1] &&
        llvm::all_of(Of->Operands, [&](Value Part) {
          return Part->as(Operation::Content) && isFree(*Part->atom());
        })) {
      choose(*Of->Operands[0]->atom(), Needed);
      choose(*Of->Operands[1]->atom(), 1);
      return true;
    }
    if (Of->Kind == Operation::Divide && Of->Operands[1]->isConstant() &&
        solve(Of->Operands[0],
              multiplyAdd(Needed, Of->Operands[1]->Constant, 0), Thread,
              OnlyContent))
      return true;
  }
  return false;
}

bool Witness::splitAt(const Atom &Comparison, size_t Thread) {
  const Value Gap = Comparison.Operands[0];
  const Lanes Before = evaluate(Gap);
  if (Before[Thread] == Nothing || Before[Thread] == Before[0])
    return false;
  return solve(Gap,
               Comparison.Kind == Operation::IsNegative &&
                       Before[Thread] < Before[0]
                   ? -1
                   : 0,
               Thread, /*OnlyContent=*/true);
}

bool Witness::decide(Value Condition, bool Result) {
  const Atom *Test = Condition->atom();
  if (evaluate(Condition)[0] == int64_t(Result))
    return true;
  if (!Test)
    return false;
  const auto Decide = [&](Value Part) { return decide(Part, Result); };
  switch (Test->Kind) {
  case Operation::Not:
    return decide(Test->Operands[0], !Result);
  case Operation::All:
    return Result ? llvm::all_of(Test->Operands, Decide)
                  : llvm::any_of(Test->Operands, Decide);
  case Operation::IsZero:
    return solve(Test->Operands[0], !Result, 0, /*OnlyContent=*/false);
  case Operation::IsNegative:
    return solve(Test->Operands[0], Result ? -1 : 0, 0, /*OnlyContent=*/false);
  default:
    if (!isFree(*Test))
      return false;
    choose(*Test, Result);
    return true;
  }
}

bool Witness::satisfy(const Path *When) {
  SmallVector<const Path *> Steps;
  for (const Path *Step = When; Step; Step = Step->Outer)
    Steps.push_back(Step);
  for (const Path *Step : llvm::reverse(Steps))
    if (reaching(Step).Maybe.none() && !decide(Step->Condition, true))
      return false;
  return reaching(When).Surely.any();
}

} // namespace clang::tidy::cuda
