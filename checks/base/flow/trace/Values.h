// Numbers, pointers and conditions as sums of unknowns. Equal ones are one
// object, so they compare by address.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/FoldingSet.h"
#include "llvm/Support/Allocator.h"

namespace clang::tidy::cuda {

struct Atom;
struct Object;
struct Sum;
using Value = const Sum *;

constexpr int64_t WarpSize = 32;

/// What a value depends on, as a set of bits.
using Sources = unsigned;
constexpr Sources FromThread = 1, FromBlock = 2, FromShape = 4,
                  FromIteration = 8;
/// A parameter, or memory that all threads see alike.
constexpr Sources FromInput = 16;
/// Global memory at an address that differs by thread.
constexpr Sources FromOwnData = 32;
/// Something that is not understood, and may differ by thread.
constexpr Sources FromUnknown = 64;
/// A result that only the first thread of a group has.
constexpr Sources FromPartial = 128;
/// What a function out of sight says of one of CUDA's errors, and what CUDA has
/// created.
constexpr Sources FromStatus = 256, FromHandle = 512;
constexpr Sources MayVary = FromThread | FromOwnData | FromUnknown;

enum class Operation : uint8_t {
  // These have an axis as their number; for a size, 3 means all of them.
  ThreadIndex,
  BlockIndex,
  BlockSize,
  GridSize,
  /// A thread's position in its block.
  ThreadRank,
  /// What memory holds at the operand.
  Content,
  /// How far a variable has moved in a loop's earlier iterations.
  Drift,
  /// A function of its operands, which is not worked out.
  Opaque,
  /// What an uninitialised variable holds.
  Unset,
  /// Its number is the size of the group whose first thread has it.
  Partial,
  /// Its number is the event that created it.
  Handle,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  /// The operand as an unsigned number; its number is the width.
  Wrap,
  Select,
  // Conditions, which are 0 or 1.
  IsNegative,
  IsZero,
  Not,
  All,
};

struct Atom : llvm::FoldingSetNode {
  unsigned Id, Depth;
  Operation Kind;
  bool IsCondition;
  Sources From;
  int64_t Number;
  const void *Tag;
  llvm::ArrayRef<Value> Operands;

  void Profile(llvm::FoldingSetNodeID &Key) const; // NOLINT(*-naming)
};

struct Term {
  const Atom *Of;
  int64_t Factor;

  bool operator==(const Term &Other) const {
    return Of == Other.Of && Factor == Other.Factor;
  }
};

/// `Base + Constant + the sum of the terms`; for a pointer, in bytes.
struct Sum : llvm::FoldingSetNode {
  /// What a pointer points into; null for a number.
  Object *Base;
  int64_t Constant;
  llvm::ArrayRef<Term> Terms;
  Sources From;
  unsigned Depth;

  bool isConstant() const { return !Base && Terms.empty(); }
  bool is(int64_t Number) const { return isConstant() && Constant == Number; }
  /// The unknown that is all of it, if it is of this kind.
  const Atom *as(Operation Kind) const {
    const Atom *Only = atom();
    return Only && Only->Kind == Kind ? Only : nullptr;
  }
  const Atom *atom() const {
    return !Base && !Constant && Terms.size() == 1 && Terms[0].Factor == 1
               ? Terms[0].Of
               : nullptr;
  }
  void Profile(llvm::FoldingSetNodeID &Key) const; // NOLINT(*-naming)
};

/// Whether it is worked out from an address in the buffer.
bool mentions(Value Held, const Object &Buffer, unsigned Depth = 0);

/// The result of an arithmetic operation, unless it is undefined.
std::optional<int64_t> calculate(Operation Kind, int64_t Left, int64_t Right);
/// Wraps, as a hash function's arithmetic may.
inline int64_t multiplyAdd(int64_t A, int64_t B, int64_t C) {
  return static_cast<int64_t>(static_cast<uint64_t>(A) * B + C);
}

class Values {
public:
  Value number(int64_t Number) { return make(nullptr, Number, {}); }
  Value alone(const Atom &Part) { return make(nullptr, 0, Term{&Part, 1}); }
  Value address(Object &Of) { return make(&Of, 0, {}); }
  Value plus(Value A, Value B, int64_t Factor = 1);
  Value plus(Value A, int64_t B) {
    return B ? make(A->Base, multiplyAdd(B, 1, A->Constant), A->Terms) : A;
  }
  Value minus(Value A, Value B) { return plus(A, B, -1); }
  Value offsetOf(Value A) { return make(nullptr, A->Constant, A->Terms); }
  Value arithmetic(Operation Kind, Value A, Value B);
  Value asUnsigned(Value A, unsigned Bits);

  Value less(Value A, Value B);
  Value isZero(Value A);
  Value truth(Value A) { return negation(isZero(A)); }
  Value negation(Value Condition);
  Value all(llvm::ArrayRef<Value> Conditions);
  Value any(llvm::ArrayRef<Value> Conditions);
  Value select(Value Condition, Value IfTrue, Value IfFalse);

  /// The same unknown for the same description.
  Value atom(Operation Kind, Sources From, llvm::ArrayRef<Value> Operands = {},
             int64_t Number = 0, const void *Tag = nullptr,
             bool IsCondition = false);
  /// One that equals no other.
  Value fresh(Sources From, Operation Kind = Operation::Opaque) {
    return atom(Kind, From, {}, Atoms.size(), this);
  }

private:
  Value make(Object *Base, int64_t Constant, llvm::ArrayRef<Term> Terms);
  Value condition(Operation Kind, llvm::ArrayRef<Value> Operands);

  llvm::BumpPtrAllocator Storage;
  llvm::FoldingSet<Sum> Sums;
  llvm::FoldingSet<Atom> Atoms;
};

} // namespace clang::tidy::cuda
