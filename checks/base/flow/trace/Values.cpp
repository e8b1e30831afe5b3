#include "checks/base/flow/trace/Values.h"
#include "checks/base/flow/trace/Memory.h"
#include "llvm/ADT/STLExtras.h"

namespace clang::tidy::cuda {

using llvm::ArrayRef;
using llvm::SmallVector;

/// These bound the recursion over a value, and the cost of a long sum.
constexpr unsigned DeepestValue = 100, MostTerms = 24;

void Atom::Profile(llvm::FoldingSetNodeID &Key) const {
  Key.AddInteger(From << 9U | unsigned(Kind) << 1U | unsigned(IsCondition));
  Key.AddInteger(Number);
  Key.AddPointer(Tag);
  for (const Value Operand : Operands)
    Key.AddPointer(Operand);
}

void Sum::Profile(llvm::FoldingSetNodeID &Key) const {
  Key.AddPointer(Base);
  Key.AddInteger(Constant);
  for (const Term &One : Terms) {
    Key.AddInteger(One.Of->Id);
    Key.AddInteger(One.Factor);
  }
}

bool mentions(Value Held, const Object &Buffer, unsigned Depth) {
  constexpr unsigned Deepest = 5;
  return Held->Base == &Buffer ||
         (Depth < Deepest &&
          llvm::any_of(
              Held->Terms,
              [&](const Term &One) {
                return One.Of->Kind != Operation::Content &&
                       llvm::any_of(One.Of->Operands, [&](Value Operand) {
                         return mentions(Operand, Buffer, Depth + 1);
                       });
              }));
}

std::optional<int64_t> calculate(Operation Kind, int64_t Left, int64_t Right) {
  const bool Divides = Right != 0 && Left != INT64_MIN,
             Shifts = Right >= 0 && Right < 64;
  switch (Kind) {
  case Operation::Multiply:
    return multiplyAdd(Left, Right, 0);
  case Operation::Divide:
    return Divides ? std::optional(Left / Right) : std::nullopt;
  case Operation::Remainder:
    return Divides ? std::optional(Left % Right) : std::nullopt;
  case Operation::ShiftLeft:
    return Shifts ? std::optional(int64_t(uint64_t(Left) << Right))
                  : std::nullopt;
  case Operation::ShiftRight:
    return Shifts ? std::optional(Left >> Right) : std::nullopt;
  case Operation::BitAnd:
    return Left & Right;
  case Operation::BitOr:
    return Left | Right;
  case Operation::BitXor:
    return Left ^ Right;
  case Operation::Wrap:
    // Of 64 bits, the top two go, which keeps the order of most numbers.
    return Left & int64_t(llvm::maxUIntN(std::min<int64_t>(Right, 62)));
  default:
    return std::nullopt;
  }
}

Value Values::make(Object *Base, int64_t Constant, ArrayRef<Term> Terms) {
  Sum Wanted{{}, Base, Constant, Terms, Base ? Base->From : 0, 0};
  llvm::FoldingSetNodeID Key;
  Wanted.Profile(Key);
  void *Position = nullptr;
  if (const Sum *Known = Sums.FindNodeOrInsertPos(Key, Position))
    return Known;
  Wanted.Terms = Terms.copy(Storage);
  for (const Term &One : Terms) {
    Wanted.From |= One.Of->From;
    Wanted.Depth = std::max(Wanted.Depth, One.Of->Depth);
  }
  auto *Made = new (Storage) Sum(Wanted);
  Sums.InsertNode(Made, Position);
  return Made;
}

Value Values::atom(Operation Kind, Sources From, ArrayRef<Value> Operands,
                   int64_t Number, const void *Tag, bool IsCondition) {
  unsigned Depth = 0;
  for (const Value Operand : Operands) {
    From |= Operand->From;
    Depth = std::max(Depth, Operand->Depth + 1);
  }
  if (Depth > DeepestValue)
    return atom(Operation::Opaque, (From & ~FromPartial) | FromUnknown, {},
                Atoms.size(), this, IsCondition);
  Atom Wanted{{},   Atoms.size(), Depth, Kind,    IsCondition,
              From, Number,       Tag,   Operands};
  llvm::FoldingSetNodeID Key;
  Wanted.Profile(Key);
  void *Position = nullptr;
  Atom *Found = Atoms.FindNodeOrInsertPos(Key, Position);
  if (!Found) {
    Wanted.Operands = Operands.copy(Storage);
    Found = new (Storage) Atom(Wanted);
    Atoms.InsertNode(Found, Position);
  }
  return make(nullptr, 0, Term{Found, 1});
}

Value Values::plus(Value A, Value B, int64_t Factor) {
  if (B->isConstant())
    return plus(A, multiplyAdd(B->Constant, Factor, 0));
  const bool Cancels = B->Base && B->Base == A->Base && Factor == -1;
  if ((B->Base && !Cancels && (A->Base || Factor != 1)) ||
      A->Terms.size() + B->Terms.size() > MostTerms)
    return atom(Operation::Opaque, FromUnknown, {A, B}, Factor);

  SmallVector<Term, 8> Terms(A->Terms);
  for (const Term &Added : B->Terms) {
    Term *At = llvm::partition_point(
        Terms, [&](const Term &One) { return One.Of->Id < Added.Of->Id; });
    if (At == Terms.end() || At->Of != Added.Of)
      At = Terms.insert(At, {Added.Of, 0});
    At->Factor = multiplyAdd(Added.Factor, Factor, At->Factor);
    if (At->Factor == 0)
      Terms.erase(At);
  }
  return make(Cancels   ? nullptr
              : A->Base ? A->Base
                        : B->Base,
              multiplyAdd(B->Constant, Factor, A->Constant), Terms);
}

Value Values::arithmetic(Operation Kind, Value A, Value B) {
  if (A->isConstant() && B->isConstant())
    if (const auto Result = calculate(Kind, A->Constant, B->Constant))
      return number(*Result);
  if (Kind == Operation::Multiply && A->isConstant())
    std::swap(A, B);
  if (Kind == Operation::Multiply && B->isConstant())
    return plus(number(0), A, B->Constant);
  if (Kind == Operation::ShiftLeft && B->isConstant() &&
      llvm::isUInt<5>(B->Constant))
    return plus(number(0), A, int64_t{1} << B->Constant);
  if (Kind == Operation::Divide && B->is(1))
    return A;
  if (Kind == Operation::Remainder && B->is(1))
    return number(0);
  return atom(Kind, 0, {A, B});
}

Value Values::asUnsigned(Value A, unsigned Bits) {
  if (A->isConstant())
    return number(calculate(Operation::Wrap, A->Constant, Bits).value_or(0));
  const bool OnlyAdds =
      A->Constant >= 0 &&
      llvm::all_of(A->Terms, [](const Term &One) { return One.Factor > 0; });
  return OnlyAdds ? A : atom(Operation::Wrap, 0, {A}, Bits);
}

Value Values::condition(Operation Kind, ArrayRef<Value> Operands) {
  return atom(Kind, 0, Operands, 0, nullptr, /*IsCondition=*/true);
}

Value Values::less(Value A, Value B) {
  const Value Gap = minus(A, B);
  if (Gap->isConstant())
    return number(Gap->Constant < 0);
  // One form for `a < b` and `b <= a`.
  if (!Gap->Base && Gap->Terms[0].Factor < 0)
    return negation(
        condition(Operation::IsNegative, plus(number(-1), Gap, -1)));
  return condition(Operation::IsNegative, Gap);
}

Value Values::isZero(Value A) {
  if (A->isConstant())
    return number(A->Constant == 0);
  if (A->as(Operation::Handle) ||
      (A->Base && A->Base->Space != Object::Pointee))
    return number(0);
  if (A->atom() && A->atom()->IsCondition)
    return negation(A);
  // A flag that a branch has set stands for that branch's condition.
  if (const Atom *Choice =
          A->Terms.size() == 1 && !A->Base ? A->Terms[0].Of : nullptr;
      Choice && Choice->Kind == Operation::Select &&
      (Choice->Operands[1]->isConstant() ||
       Choice->Operands[2]->isConstant())) {
    const auto Arm = [&](unsigned Index) {
      return isZero(plus(number(A->Constant), Choice->Operands[Index],
                         A->Terms[0].Factor));
    };
    const Value Test = Choice->Operands[0];
    return any({all({Test, Arm(1)}), all({negation(Test), Arm(2)})});
  }
  return condition(Operation::IsZero, !A->Base && A->Terms[0].Factor < 0
                                          ? minus(number(0), A)
                                          : A);
}

Value Values::negation(Value Condition) {
  if (Condition->isConstant())
    return number(Condition->Constant == 0);
  const Atom *Opposite = Condition->as(Operation::Not);
  return Opposite ? Opposite->Operands[0]
                  : condition(Operation::Not, Condition);
}

Value Values::all(ArrayRef<Value> Conditions) {
  SmallVector<Value, 8> Open;
  for (const Value &One : Conditions) {
    const Atom *Inner = One->as(Operation::All);
    for (const Value Part : Inner ? Inner->Operands : ArrayRef(One)) {
      if (Part->is(0))
        return Part;
      if (!Part->isConstant() && !llvm::is_contained(Open, Part))
        Open.push_back(Part);
    }
  }
  for (const Value One : Open)
    if (const Atom *Opposite = One->as(Operation::Not);
        Opposite && llvm::is_contained(Open, Opposite->Operands[0]))
      return number(0);
  return Open.empty()       ? number(1)
         : Open.size() == 1 ? Open[0]
                            : condition(Operation::All, Open);
}

Value Values::any(ArrayRef<Value> Conditions) {
  SmallVector<Value, 4> Opposites;
  for (const Value One : Conditions)
    Opposites.push_back(negation(One));
  return negation(all(Opposites));
}

Value Values::select(Value Condition, Value IfTrue, Value IfFalse) {
  if (IfTrue == IfFalse || Condition->is(1) || IfFalse->as(Operation::Unset))
    return IfTrue;
  if (Condition->is(0) || IfTrue->as(Operation::Unset))
    return IfFalse;
  if (const Atom *Opposite = Condition->as(Operation::Not))
    return select(Opposite->Operands[0], IfFalse, IfTrue);
  if (const Atom *Inner = IfTrue->as(Operation::Select);
      Inner && Inner->Operands[0] == Condition)
    return select(Condition, Inner->Operands[1], IfFalse);
  if (const Atom *Inner = IfFalse->as(Operation::Select);
      Inner && Inner->Operands[0] == Condition)
    return select(Condition, IfTrue, Inner->Operands[2]);
  if (IfTrue->Base && IfTrue->Base == IfFalse->Base)
    return plus(address(*IfTrue->Base),
                select(Condition, offsetOf(IfTrue), offsetOf(IfFalse)));
  return atom(Operation::Select, 0, {Condition, IfTrue, IfFalse});
}

} // namespace clang::tidy::cuda
