// Makes a trace. It steps through both sides of each branch with unknowns for
// values, and a store under a condition keeps the old value beside the new.

#pragma once

#include "checks/base/flow/LibraryLoads.h"
#include "checks/base/flow/trace/Trace.h"

namespace clang::tidy::cuda {

class Stepper {
public:
  /// A library's function is known by its name alone, except in the last mode.
  enum Mode { OnDevice, OnHost, IntoLibraries };
  static std::unique_ptr<Trace> run(const FunctionDecl &Entry, Mode How);

private:
  static constexpr unsigned DeepestCall = 16, MostSteps = 60000;

  struct Frame {
    const Activation *Call;
    Value This;
    /// Where the result goes.
    Value Result;
    /// The address of each variable, or of what a reference refers to.
    llvm::DenseMap<const ValueDecl *, Value> Variables;

    Frame(const Activation *Call, Value This, Value Result)
        : Call(Call), This(This), Result(Result) {}
  };
  /// A jump whose target has not been reached yet.
  struct Jump {
    Path::Origin Kind;
    const Path *From;
    SourceLocation Loc;
    const Activation *In;
  };
  struct Invocation {
    const Expr &Source;
    const FunctionDecl &Callee;
    Value This;
    SmallVector<Value, 6> Arguments;
  };
  struct Loop {
    const Stmt &Whole;
    const Expr *Condition;
    const Stmt *Body, *Step = nullptr;
    /// Runs before each test, and after it.
    const Stmt *Before = nullptr, *Item = nullptr;
    bool TestsFirst = true;
  };

  Stepper(Trace &Result, Mode How)
      : Result(Result), Build(Result.Build),
        Context(Result.Entry.getASTContext()), How(How) {}

  bool isOnHost() const { return How == OnHost; }

  // StepperMemory.cpp
  Value newObject(Object::Kind Space, const VarDecl *Variable = nullptr);
  Value addressOf(const ValueDecl &Named);
  Value fieldOf(Value Address, const FieldDecl &Field);
  Value unknown(QualType Type);
  Value typed(Value Unknown, QualType Type, Value Origin = nullptr);
  bool remembers(const Object &Target) const;
  Value conditionSince(const Object &Target);
  Value resolve(Value Held) const;
  Value content(Value Address, QualType Type);
  Value load(Value Address, QualType Type);
  void put(Object &Target, int64_t Offset, const Cell &Added);
  void store(Value Address, Value Held, QualType Type, SourceLocation Loc = {});
  void fill(Value Address, int64_t Bytes, Value Held, SourceLocation Loc = {});
  void copy(Value To, Value From, int64_t Bytes, SourceLocation Loc);
  void garble(Value Address);
  Value snapshot(Value Address, int64_t Bytes);
  Value bind(const VarDecl &Variable, Value Initial);
  Event &record(Event::Type Kind, SourceLocation Loc,
                const Expr *Source = nullptr);
  Event *access(Event::Type Kind, Value Address, QualType Type, const Expr &At);
  Value partialIn(Value Held, QualType Type) const;
  Value read(Value Address, const Expr &From);
  void assign(const Expr &Target, Value Address, Value Held);
  QualType heldAs(QualType Type) const;
  int64_t sizeOf(QualType Type) const;

  // StepperValues.cpp
  Value evaluate(const Expr *Whole);
  Value evaluateOther(const Expr &E);
  Value evaluateCast(const CastExpr &Cast);
  void noteRetyping(const CastExpr &Cast, Value Address);
  Value evaluateList(const InitListExpr &List);
  Value evaluateUnary(const UnaryOperator &Unary);
  Value evaluateBinary(const BinaryOperator &Binary);
  Value evaluateChoice(const ConditionalOperator &Choice);
  Value evaluateLambda(const LambdaExpr &Lambda);
  Value combine(BinaryOperatorKind Kind, Value Left, Value Right,
                QualType LeftType, QualType RightType);
  Value compare(BinaryOperatorKind Kind, Value Left, Value Right);
  int64_t stepOf(QualType Type) const;

  // StepperCalls.cpp
  Value evaluateCall(const CallExpr &Call);
  Value construct(const CXXConstructExpr &Construction);
  Value invoke(const Invocation &Call);
  const FunctionDecl *bodyToEnter(const FunctionDecl &Callee);
  Value enter(const FunctionDecl &Definition, const Invocation &Call);
  void bindCaptures(const CXXRecordDecl &Closure, Frame &Inner);
  void initializeMembers(const CXXConstructorDecl &Constructor);
  Value passOver(const Invocation &Call);
  void expose(const Invocation &Call);
  void destroy(const VarDecl &Variable, SourceLocation Loc);

  // StepperLibrary.cpp; a `call` gives null for a function that it does not
  // know.
  /// Whether it surely has no barrier, and writes only through its arguments.
  bool isPlainFunction(const FunctionDecl &Callee) const;
  Value callLibrary(const Invocation &Call);
  Value callPlain(const Invocation &Call);
  Value callAccess(const Invocation &Call);
  Value callIntrinsic(const Invocation &Call);
  Value callGroup(const Invocation &Call);
  Value callCollective(const Invocation &Call);
  Value callOnHost(const Invocation &Call);
  Value builtinVariable(StringRef Name, unsigned Axis);
  Value copyOfBuiltin(StringRef Name);
  Value callNumberMethod(const Invocation &Call);
  void executeAssembly(const GCCAsmStmt &Assembly);

  // StepperControl.cpp
  const Path *extended(const Path *Outer, Value Condition, Path::Origin Kind,
                       SourceLocation Loc, const Activation *In);
  std::optional<bool> holds(Value Condition) const;
  void jump(Path::Origin Kind, SourceLocation Loc);
  void land(const Path *Start, size_t FirstJump,
            std::optional<Path::Origin> Kind);
  void branch(Value Condition, SourceLocation Loc,
              llvm::function_ref<void(bool)> Take);
  void executeSwitch(const SwitchStmt &Switch);
  void executeBlock(const CompoundStmt &Block);
  void executeReturn(const ReturnStmt &Return);
  void declare(const VarDecl &Variable);
  void execute(const Stmt *S);
  bool isStopped();

  // StepperLoops.cpp
  void generalize(const Stmt *Part);
  std::optional<int64_t> gapOf(const Expr *Condition);
  bool passesTest(const Loop &Parts);
  void iterate(const Loop &Parts);
  bool unroll(const Loop &Parts);
  void summarize(const Loop &Parts);
  void executeLoop(const Loop &Parts);

  Trace &Result;
  Values &Build;
  const ASTContext &Context;
  const Mode How;

  std::vector<Frame> Frames;
  const Path *Here = nullptr;
  /// No thread gets here.
  bool IsDead = false;
  std::vector<Jump> Jumps;
  SmallVector<std::pair<unsigned, unsigned>, 0> Iterations;
  /// How often the loops around this point repeat it.
  unsigned Copies = 1;
  /// How many `try` blocks are around this point.
  unsigned Catchers = 0;
  /// The events up to the last step that was made whole.
  size_t SoundEvents = 0;
  /// Counts the points at which other code may have changed memory.
  unsigned Epoch = 0;

  llvm::DenseMap<const void *, Value> Globals;
  llvm::DenseMap<const Expr *, Value> Constants;
  llvm::DenseMap<const Object *, SmallVector<const Retyping *, 2>> Retypings;
  /// The variables that start as a read of shared memory, with its event.
  llvm::DenseMap<const Object *, size_t> SharedReads;
  /// While a long loop runs: the cells that it changes. A size of 0 stands for
  /// the whole object.
  std::vector<std::tuple<Object *, int64_t, int64_t>> Changes;
};

} // namespace clang::tidy::cuda
