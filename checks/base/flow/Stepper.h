// Steps through device code and its callees with unknowns for values, and knows
// at each of a library's loads which earlier writes it may see.

#pragma once

#include "checks/base/flow/Address.h"
#include "checks/base/flow/LibraryLoads.h"
#include <set>

namespace clang::tidy::cuda {

class Stepper {
public:
  using LoadVisitor = llvm::function_ref<void(const CallExpr &, const Access &,
                                              const Stepper &)>;
  static void run(const FunctionDecl &Entry, LoadVisitor VisitLoad);

  /// An earlier write, on a path to here, whose value `Read` likely sees.
  SourceLocation findWrite(const Access &Read) const;
  /// The function that is running, and the calls that led there.
  const FunctionDecl &function() const { return *Frames.back().Function; }
  std::vector<SourceLocation> calls() const;
  /// `Loc`, or the innermost call that leads to it from outside a library.
  SourceLocation inUserCode(SourceLocation Loc) const;

private:
  static constexpr unsigned DeepestCall = 8, MostSteps = 200000, MostTrips = 16;

  /// A condition that all threads agree on: `Subject == Value`, or `!=`.
  struct Guard {
    Sum Subject;
    int64_t Value;
    bool IsEqual;

    bool excludes(const Guard &Other) const {
      return Subject == Other.Subject &&
             (Value == Other.Value ? IsEqual != Other.IsEqual
                                   : IsEqual && Other.IsEqual);
    }
  };

  struct Write {
    Access Target;
    SourceLocation Loc;
    std::vector<Guard> Guards;
    unsigned Time;
  };
  using Writes = std::vector<Write>;

  struct Frame {
    const FunctionDecl *Function;
    SourceLocation Call;
    Sum This;
    /// The address of each variable, or of what a reference refers to.
    std::map<const ValueDecl *, Sum> Variables;
    std::optional<Sum> Result;
    /// Writes on paths that have returned, which only the caller sees.
    Writes Returned;
  };

  Stepper(const ASTContext &Context, LoadVisitor VisitLoad)
      : Context(Context), VisitLoad(VisitLoad) {}

  // StepperMemory.cpp
  Sum fresh(QualType Type, Variation Varies = Variation::None);
  Sum temporary();
  Sum opaque(const void *Operation, std::vector<Sum> Operands, QualType Type,
             Variation Varies = Variation::None);
  Sum read(const Sum &Address, QualType Type);
  void write(const Sum &Address, int64_t Bytes, SourceLocation Loc);
  Sum addressOf(const ValueDecl &Named);
  Sum fieldOf(const Sum &Object, const FieldDecl &Field) const;
  void store(const Sum &Address, const Sum &Value, QualType Type);
  QualType heldAs(QualType Type) const;
  Sum bind(const VarDecl &Variable, const Sum &Value);
  Sum either(const Sum &A, const Sum &B, Variation Varies = Variation::None);
  int64_t stepOf(QualType Type) const;
  void assign(const Expr &Target, const Sum &Address, const Sum &Value);

  // StepperValues.cpp
  Sum evaluate(const Expr *Whole);
  Sum evaluateList(const InitListExpr &List);
  Sum evaluateUnary(const UnaryOperator &Unary);
  Sum combine(BinaryOperatorKind Kind, const BinaryOperator &Binary,
              const Sum &Left, const Sum &Right);
  Sum evaluateBinary(const BinaryOperator &Binary);
  Sum evaluateChoice(const ConditionalOperator &Choice);
  Sum evaluateCall(const CallExpr &Call);
  void access(const CallExpr &Call, const LibraryAccess &Library, Sum Address);
  Sum construct(const CXXConstructExpr &Construction);

  // StepperControl.cpp
  std::optional<Sum> enter(const FunctionDecl &Callee, SourceLocation Call,
                           const Sum &This, ArrayRef<Sum> Arguments);
  void hide(size_t Start, Writes &Into);
  void reveal(Writes &Hidden);
  Guard guardOf(const Expr &Condition);
  void branch(const Expr &Condition, llvm::function_ref<void(bool)> Take);
  void generalize(const Stmt *Part);
  bool runsBriefly(const ForStmt &For);
  std::optional<int64_t> tripsLeft(const Expr *Condition);
  void loop(const Expr *Condition, const Stmt *Body, const Stmt *Step,
            bool TestsFirst = true);
  void executeSwitch(const SwitchStmt &Switch);
  void execute(const Stmt *S);

  const ASTContext &Context;
  LoadVisitor VisitLoad;
  std::vector<Frame> Frames;
  std::map<Sum, Sum> Memory;
  std::map<std::pair<const void *, std::vector<Sum>>, Sum> Results;
  /// Local variables and temporaries, which no read-only load can reach.
  std::set<unsigned> Private;
  /// Globals that each thread sees its own value of.
  std::set<unsigned> PerThread;
  /// The writes on some path to here; the innermost branch's come last.
  Writes Visible;
  size_t BranchStart = 0;
  Writes *Broken = nullptr, *Continued = nullptr;
  std::vector<Guard> Guards;
  /// When the first iteration of each loop that is in its second ran.
  std::vector<std::pair<unsigned, unsigned>> PastIterations;
  unsigned LastId = 0, Clock = 0, Steps = 0;
};

} // namespace clang::tidy::cuda
