// What a function does, with its callees: accesses, barriers and calls in their
// order, each under the conditions that lead to it. A long loop shows two of
// its iterations. So each event does happen if its conditions hold, but a trace
// proves nothing absent.

#pragma once

#include "checks/base/flow/trace/Memory.h"
#include "clang/AST/ExprCXX.h"
#include <deque>

namespace clang::tidy::cuda {

/// One of the conditions on the way to an event. Null stands for none.
struct Path {
  /// A condition is a test, or says that no such jump has been taken.
  enum Origin { Branch, LoopTest, Continue, Break, Return, Exit };

  Value Condition;
  Origin Kind;
  SourceLocation Loc;
  const Activation *In;
  const Path *Outer;
  unsigned Depth;

  /// As `threadIdx.x < count` does.
  bool boundsThreadByInput() const {
    return (Condition->From & (FromThread | FromInput | FromBlock)) ==
           (FromThread | FromInput);
  }
};

/// A conversion between pointers or references to different types.
struct Retyping {
  const CastExpr *Cast;
  QualType From, To;
  Value Address;
  const Activation *In;
};

struct Event {
  enum Type {
    Read,
    Write,
    Atomic,
    /// For the block.
    Barrier,
    /// A shuffle, a vote or `__syncwarp`; `Held` is its mask, if it has one.
    WarpOperation,
    /// Code that is not understood, and that may order threads in any way.
    Fence,
    /// A method of one of CUB's classes; the address is that of its storage.
    Collective,
    /// For the kernel that this one depends on.
    DependencyWait,
    /// A fetch from a texture object, and on the host any call that is not
    /// followed.
    Call,
    Launch,
    /// Its path holds for those that go on with iterations which are left out.
    LoopCut,
    /// On the host: a variable's destructor runs; the entry returns `Held`.
    ScopeEnd,
    Return,
  };

  Type Kind;
  SourceLocation Loc;
  const Activation *In;
  const Path *When;
  const Expr *Source = nullptr;

  Value Address = nullptr;
  int64_t Bytes = 0, Alignment = 1;
  /// The cast that gave the address its type.
  const Retyping *Retyped = nullptr;
  /// What is written, or reduced.
  Value Held = nullptr;
  /// An argument that points to a variable points to a copy, as it was then.
  SmallVector<Value, 0> Arguments = {};
  /// For a read of shared memory into a variable: where that is used. None says
  /// nothing.
  SmallVector<const Path *, 0> Uses = {};
  /// Through `__ldg` or its kin.
  bool IsReadOnly = false;
  /// For a cut: the iterations that are left out have barriers.
  bool HidesBarriers = false;
  /// Counts the iterations of the long loops around it, outermost first.
  SmallVector<std::pair<unsigned, unsigned>, 0> Iterations = {};

  bool isAccess() const { return Kind <= Atomic; }
  bool mayOrderBlock() const {
    return Kind == Barrier || Kind == Fence || HidesBarriers;
  }
  /// `__syncwarp`, or a tile's `sync`.
  bool isWarpBarrier() const;
  const CallExpr &call() const { return *cast<CallExpr>(Source); }
  /// The name of the function that it calls, if it is a call.
  StringRef callee() const;
  /// Where `Outer`, which is running, has got to.
  SourceLocation placeIn(const Activation &Outer) const;
  /// The innermost place that the user wrote.
  SourceLocation inUserCode() const;
};

/// The innermost call that is running for both.
const Activation &commonCall(const Activation &A, const Activation &B);

class Trace {
public:
  explicit Trace(const FunctionDecl &Entry) : Entry(Entry) {}

  const FunctionDecl &Entry;
  std::vector<Event> Events;
  /// It reaches the entry's end.
  bool IsComplete = true;
  /// How many axes of `threadIdx` and `blockDim` it uses.
  unsigned Axes = 1;
  bool AsksThread = false;
  unsigned Steps = 0;
  Values Build;

  /// All of the path's conditions, but for those that depend on `Ignored`.
  Value conditionOf(const Path *When, Sources Ignored = 0);
  /// Whether some inputs make it true; nothing if that is too hard to tell.
  static std::optional<bool> canHold(Value Condition);
  /// Whether one thread can reach both.
  bool canRunBoth(const Event &A, const Event &B, Sources Ignored = 0) {
    return canHold(Build.all({conditionOf(A.When, Ignored),
                              conditionOf(B.When, Ignored)})) != false;
  }

private:
  friend class Stepper;
  std::deque<Object> Objects;
  std::deque<Path> Paths;
  std::deque<Activation> Calls;
  std::deque<Retyping> Retypings;
};

/// Whether `Read` likely sees what `Write` stored, in this thread or another,
/// if both are in one buffer. Two parts that a size keeps apart do not meet.
/// From one iteration to the next, only addresses that are visibly the same do.
bool meets(const Event &Write, const Event &Read, Values &Build);

} // namespace clang::tidy::cuda
