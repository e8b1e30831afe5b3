#include "checks/load/StaleLoads.h"
#include "checks/load/Address.h"
#include "checks/load/LibraryLoads.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"
#include <set>

namespace clang::tidy::cuda::analysis {
namespace {

constexpr size_t DeepestCall = 8;
constexpr unsigned MostSteps = 200000;

bool isReadOnlyLoad(const FunctionDecl &Callee) {
  const std::optional<LibraryAccess> Access = libraryAccess(Callee);
  if (!Access || Access->IsStore || Access->Kind == LibraryAccess::Tile)
    return false;
  const TemplateArgumentList *Given = Callee.getTemplateSpecializationArgs();
  return nameOf(Callee) == "__ldg" ||
         (Given && Given->size() && enumeratorName((*Given)[0]) == "LOAD_LDG");
}

bool reachesReadOnlyLoad(const FunctionDecl &Function,
                         llvm::DenseMap<const Decl *, bool> &Known) {
  if (const auto [Entry, IsNew] = Known.try_emplace(&Function, false); !IsNew)
    return Entry->second;
  const bool Reaches =
      isReadOnlyLoad(Function) ||
      anyStatement(Function.getBody(), [&](const Stmt &S) {
        const auto *Call = dyn_cast<CallExpr>(&S);
        return Call && Call->getDirectCallee() &&
               reachesReadOnlyLoad(*Call->getDirectCallee(), Known);
      });
  return Known[&Function] = Reaches;
}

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

/// What the walks of all kernels found.
struct Observations {
  std::vector<StaleLoad> Stale;
  /// For each load, the chains of calls that reach it, and whether stale.
  std::map<SourceLocation, std::map<std::vector<SourceLocation>, bool>> Paths;
};

class Walk {
public:
  Walk(const FunctionDecl &Entry, Observations &Seen)
      : Context(Entry.getASTContext()), Seen(Seen),
        IsKernel(Entry.hasAttr<CUDAGlobalAttr>()) {
    Frames.push_back({&Entry, {}, fresh(Context.VoidPtrTy), {}, {}, {}});
    execute(Entry.getBody());
  }

private:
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

  Sum fresh(QualType Type, Variation Varies = Variation::None) {
    if (Type->isPointerType())
      return {++LastId, 0, {}};
    return {0, 0, {{{++LastId, Varies}, 1}}};
  }

  Sum temporary() {
    Private.insert(++LastId);
    return {LastId, 0, {}};
  }

  /// The same unknown for the same operation on the same operands.
  Sum opaque(const void *Operation, std::vector<Sum> Operands, QualType Type,
             Variation Varies = Variation::None) {
    for (const Sum &Operand : Operands)
      Varies = std::max(Varies, Operand.variation());
    const auto [Entry, IsNew] =
        Results.try_emplace({Operation, std::move(Operands)});
    if (IsNew)
      Entry->second = fresh(Type, Varies);
    return Entry->second;
  }

  Sum read(const Sum &Address, QualType Type) {
    const auto Stored = Memory.find(Address);
    if (Stored != Memory.end())
      return Stored->second;
    return opaque(nullptr, {Address}, Type,
                  PerThread.count(Address.Base) ? Variation::ByThread
                                                : Variation::None);
  }

  void write(const Sum &Address, int64_t Bytes, SourceLocation Loc) {
    if (Address.Base && !Private.count(Address.Base))
      Visible.push_back({{Address, std::max<int64_t>(Bytes, 1)},
                         inUserCode(Loc),
                         Guards,
                         ++Clock});
  }

  /// `Loc`, or the innermost call that leads to it from outside a library.
  SourceLocation inUserCode(SourceLocation Loc) const {
    const SourceManager &SM = Context.getSourceManager();
    for (size_t Depth = Frames.size() - 1; Depth > 0; --Depth) {
      const FunctionDecl &Function = *Frames[Depth].Function;
      if (!SM.isInSystemHeader(Function.getLocation()) &&
          !isInNamespace(Function, "cub"))
        break;
      Loc = Frames[Depth].Call;
    }
    return Loc;
  }

  void loadReadOnly(const CallExpr &Call, const Sum &Address) {
    const Access Read{
        Address, std::max<int64_t>(sizeInBytes(Call.getType(), Context), 1)};
    const auto Earlier = llvm::find_if(Visible, [&](const Write &W) {
      for (const Guard &Then : W.Guards)
        for (const Guard &Now : Guards)
          if (Then.excludes(Now))
            return false;
      return meets(W.Target, Read,
                   llvm::any_of(PastIterations, [&](const auto &Times) {
                     return Times.first < W.Time && W.Time <= Times.second;
                   }));
    });
    const bool IsStale = Earlier != Visible.end();
    if (IsStale)
      Seen.Stale.push_back({&Call, Frames.back().Function,
                            inUserCode(Call.getExprLoc()), Earlier->Loc});
    std::vector<SourceLocation> Path;
    Path.reserve(Frames.size());
    for (const Frame &Caller : Frames)
      Path.push_back(Caller.Call);
    if (IsKernel)
      Seen.Paths[Call.getExprLoc()][Path] |= IsStale;
  }

  Sum addressOf(const ValueDecl &Named) {
    const auto *Variable = dyn_cast<VarDecl>(&Named);
    if (!Variable || !Variable->hasLocalStorage()) {
      Sum Global = opaque(Named.getCanonicalDecl(), {}, Context.VoidPtrTy);
      if (nameOf(Named) == "threadIdx" || nameOf(Named) == "blockIdx")
        PerThread.insert(Global.Base);
      return Global;
    }
    // A lambda sees the variables of the function around it.
    for (const Frame &Scope : llvm::reverse(Frames))
      if (const auto Found = Scope.Variables.find(&Named);
          Found != Scope.Variables.end())
        return Found->second;
    return Frames.front().Variables[&Named] = Named.getType()->isReferenceType()
                                                  ? fresh(Context.VoidPtrTy)
                                                  : temporary();
  }

  Sum fieldOf(const Sum &Object, const FieldDecl &Field) const {
    if (Field.getParent()->isInvalidDecl() ||
        Field.getParent()->isDependentType())
      return {};
    return Object.plus(Sum::number(
        static_cast<int64_t>(Context.getFieldOffset(&Field) / CHAR_BIT)));
  }

  /// Copies a value; for a class, each pointer and number in it.
  void store(const Sum &Address, const Sum &Value, QualType Type) {
    const RecordDecl *Class = Type->getAsRecordDecl();
    if (!Class) {
      Memory[Address] = Value;
      return;
    }
    for (const FieldDecl *Field : Class->fields()) {
      const QualType Inner = Field->getType();
      const Sum From = fieldOf(Value, *Field);
      store(fieldOf(Address, *Field),
            Inner->isRecordType() ? From : read(From, heldAs(Inner)), Inner);
    }
  }

  QualType heldAs(QualType Type) const {
    return Type->isReferenceType() ? QualType(Context.VoidPtrTy) : Type;
  }

  Sum bind(const VarDecl &Variable, const Sum &Value) {
    if (Variable.getType()->isReferenceType() ||
        Variable.getType()->isRecordType())
      return Value;
    const Sum Address = temporary();
    Memory[Address] = Value;
    return Address;
  }

  /// The value of a number or pointer; the address of an lvalue or a class.
  Sum evaluate(const Expr *Whole) {
    const Expr *E = Whole->IgnoreParens();
    if (++Steps > MostSteps || E->isInstantiationDependent())
      return {};
    if (isa<UnaryExprOrTypeTraitExpr, IntegerLiteral, CXXBoolLiteralExpr,
            ImplicitCastExpr, DeclRefExpr, SubstNonTypeTemplateParmExpr>(E) &&
        E->isPRValue())
      if (const std::optional<int64_t> Value = constantValue(*E, Context))
        return Sum::number(*Value);

    if (const auto *Name = dyn_cast<DeclRefExpr>(E))
      return addressOf(*Name->getDecl());
    if (isa<CXXThisExpr>(E))
      return Frames.back().This;
    if (const auto *Cast = dyn_cast<CastExpr>(E)) {
      const Sum Operand = evaluate(Cast->getSubExpr());
      return Cast->getCastKind() == CK_LValueToRValue &&
                     !E->getType()->isRecordType()
                 ? read(Operand, E->getType())
                 : Operand;
    }
    if (const auto *Member = dyn_cast<MemberExpr>(E)) {
      const Sum Object = evaluate(Member->getBase());
      const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
      if (!Field)
        return addressOf(*Member->getMemberDecl());
      const Sum Address = fieldOf(Object, *Field);
      return Field->getType()->isReferenceType()
                 ? read(Address, Context.VoidPtrTy)
                 : Address;
    }
    if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
      const Sum Base = evaluate(Subscript->getBase());
      return Base.plus(evaluate(Subscript->getIdx()),
                       sizeInBytes(E->getType(), Context));
    }
    if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      return evaluateUnary(*Unary);
    if (const auto *Binary = dyn_cast<BinaryOperator>(E))
      return evaluateBinary(*Binary);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
      return evaluateChoice(*Choice);
    if (const auto *Call = dyn_cast<CallExpr>(E))
      return evaluateCall(*Call);
    if (const auto *Construction = dyn_cast<CXXConstructExpr>(E))
      return construct(*Construction);
    if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E)) {
      Sum Value = evaluate(Temporary->getSubExpr());
      if (E->getType()->isRecordType())
        return Value;
      const Sum Address = temporary();
      Memory[Address] = Value;
      return Address;
    }
    if (const auto *List = dyn_cast<InitListExpr>(E))
      return evaluateList(*List);
    if (isa<FullExpr, CXXBindTemporaryExpr>(E))
      return evaluate(cast<Expr>(*E->child_begin()));
    if (!isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(E))
      for (const Stmt *Child : E->children())
        execute(Child);
    return E->getType()->isRecordType() ? temporary() : fresh(E->getType());
  }

  Sum evaluateList(const InitListExpr &List) {
    const RecordDecl *Class = List.getType()->getAsRecordDecl();
    std::vector<Sum> Values;
    for (const Expr *Item : List.inits())
      Values.push_back(Item ? evaluate(Item) : Sum());
    if (Values.size() == 1 && List.isTransparent())
      return Values.front();
    const Sum Object = temporary();
    if (Class && Class->getNumFields() == Values.size())
      for (const auto &[Field, Value] : llvm::zip(Class->fields(), Values))
        store(fieldOf(Object, *Field), Value, Field->getType());
    return Object;
  }

  int64_t stepOf(QualType Type) const {
    return Type->isPointerType() ? sizeInBytes(Type->getPointeeType(), Context)
                                 : 1;
  }

  void assign(const Expr &Target, const Sum &Address, const Sum &Value) {
    write(Address, sizeInBytes(Target.getType(), Context), Target.getExprLoc());
    store(Address, Value, Target.getType());
  }

  Sum evaluateUnary(const UnaryOperator &Unary) {
    Sum Operand = evaluate(Unary.getSubExpr());
    if (Unary.isIncrementDecrementOp()) {
      const Sum Old = read(Operand, Unary.getType());
      assign(*Unary.getSubExpr(), Operand,
             Old.plus(Sum::number(Unary.isIncrementOp() ? 1 : -1),
                      stepOf(Unary.getType())));
      return Unary.isPrefix() ? Operand : Old;
    }
    if (Unary.getOpcode() == UO_Minus)
      return Sum().plus(Operand, -1);
    if (Unary.getOpcode() == UO_Not || Unary.getOpcode() == UO_LNot)
      return opaque(UnaryOperator::getOpcodeStr(Unary.getOpcode()).data(),
                    {Operand}, Unary.getType());
    return Operand;
  }

  Sum combine(BinaryOperatorKind Kind, const BinaryOperator &Binary,
              const Sum &Left, const Sum &Right) {
    const QualType Type = Binary.getType();
    if (Kind == BO_Add && Binary.getRHS()->getType()->isPointerType())
      return Right.plus(Left, stepOf(Type));
    if ((Kind == BO_Add || Kind == BO_Sub) &&
        !Binary.getRHS()->getType()->isPointerType())
      return Left.plus(Right, Kind == BO_Add ? stepOf(Type) : -stepOf(Type));
    if (Kind == BO_Mul && Right.isConstant())
      return Sum().plus(Left, Right.Constant);
    if (Kind == BO_Mul && Left.isConstant())
      return Sum().plus(Right, Left.Constant);
    if (Kind == BO_Shl && Right.isConstant() && Right.Constant >= 0 &&
        Right.Constant < 32)
      return Sum().plus(Left, int64_t{1} << Right.Constant);
    return opaque(BinaryOperator::getOpcodeStr(Kind).data(), {Left, Right},
                  Type);
  }

  Sum evaluateBinary(const BinaryOperator &Binary) {
    if (!Binary.isAssignmentOp()) {
      const Sum Left = evaluate(Binary.getLHS());
      const Sum Right = evaluate(Binary.getRHS());
      return Binary.isCommaOp()
                 ? Right
                 : combine(Binary.getOpcode(), Binary, Left, Right);
    }
    Sum Value = evaluate(Binary.getRHS());
    const Sum Address = evaluate(Binary.getLHS());
    if (Binary.isCompoundAssignmentOp())
      Value = combine(
          BinaryOperator::getOpForCompoundAssignment(Binary.getOpcode()),
          Binary, read(Address, Binary.getType()), Value);
    assign(*Binary.getLHS(), Address, Value);
    return Address;
  }

  /// A value that is one of two.
  Sum either(const Sum &A, const Sum &B, Variation Varies = Variation::None) {
    if (A == B)
      return A;
    if (A.Base != B.Base)
      return fresh(Context.VoidPtrTy);
    Sum Result = opaque(&Memory, {A, B}, Context.IntTy, Varies);
    Result.Base = A.Base;
    return Result;
  }

  Sum evaluateChoice(const ConditionalOperator &Choice) {
    std::vector<Sum> Values;
    branch(*Choice.getCond(), [&](bool IsTrue) {
      Values.push_back(
          evaluate(IsTrue ? Choice.getTrueExpr() : Choice.getFalseExpr()));
    });
    return either(Values.front(), Values.back());
  }

  Sum evaluateCall(const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
    Sum This;
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call);
        Member && Member->getImplicitObjectArgument())
      This = evaluate(Member->getImplicitObjectArgument());
    std::vector<Sum> Arguments;
    for (const Expr *Argument : Call.arguments())
      Arguments.push_back(evaluate(Argument));
    if (Method && isa<CXXOperatorCallExpr>(Call) && !Arguments.empty() &&
        !Method->isExplicitObjectMemberFunction()) {
      This = Arguments.front();
      Arguments.erase(Arguments.begin());
    }
    if (!Callee || isa<CUDAKernelCallExpr>(Call))
      return fresh(Call.getType());

    if (Method && Method->isTrivial() && Arguments.size() == 1 &&
        Method->getOverloadedOperator() == OO_Equal) {
      write(This, sizeInBytes(Call.getType(), Context), Call.getExprLoc());
      store(This, Arguments[0], Call.getType());
      return This;
    }
    // std::move and its kin are built in, and have no body.
    if (Callee->isInStdNamespace() && Callee->getBuiltinID() &&
        Call.isGLValue() && Arguments.size() == 1)
      return Arguments[0];
    const std::optional<LibraryAccess> Library = libraryAccess(*Callee);
    if (Library && Library->Argument < Arguments.size() &&
        Call.getArg(Library->Argument)->getType()->isPointerType()) {
      access(Call, *Library, Arguments[Library->Argument]);
      return Call.getType()->isRecordType()
                 ? temporary()
                 : fresh(Call.getType(), Variation::ByThread);
    }
    if (std::optional<Sum> Result =
            enter(*Callee, Call.getExprLoc(), This, Arguments))
      return *Result;
    return Call.getType()->isRecordType()
               ? temporary()
               : opaque(Callee, Arguments, Call.getType());
  }

  void access(const CallExpr &Call, const LibraryAccess &Library, Sum Address) {
    if (isReadOnlyLoad(*Call.getDirectCallee()))
      loadReadOnly(Call, Address);
    if (!Library.IsStore)
      return;
    const int64_t Bytes = std::max<int64_t>(
        stepOf(Call.getArg(Library.Argument)->IgnoreImpCasts()->getType()), 1);
    if (Library.Kind == LibraryAccess::Tile)
      Address = Address.plus(fresh(Context.IntTy, Variation::ByThread), Bytes);
    write(Address, Bytes, Call.getExprLoc());
  }

  Sum construct(const CXXConstructExpr &Construction) {
    const CXXConstructorDecl &Constructor = *Construction.getConstructor();
    const Sum Object = temporary();
    std::vector<Sum> Arguments;
    for (const Expr *Argument : Construction.arguments())
      Arguments.push_back(evaluate(Argument));
    if (Constructor.isCopyOrMoveConstructor())
      store(Object, Arguments[0], Construction.getType());
    else
      enter(Constructor, Construction.getExprLoc(), Object, Arguments);
    return Object;
  }

  std::optional<Sum> enter(const FunctionDecl &Callee, SourceLocation Call,
                           const Sum &This, ArrayRef<Sum> Arguments) {
    const FunctionDecl *Definition = nullptr;
    const Stmt *Body = Callee.getBody(Definition);
    if (!Body || Frames.size() >= DeepestCall || isCudaFunction(Callee) ||
        llvm::any_of(Frames,
                     [&](const Frame &F) { return F.Function == Definition; }))
      return std::nullopt;
    const auto *Method = dyn_cast<CXXMethodDecl>(Definition);
    const bool IsLambda = Method && Method->getParent()->isLambda();
    Frame Inner{Definition, Call, IsLambda ? Frames.back().This : This,
                {},         {},   {}};
    for (const auto &[Parameter, Value] :
         llvm::zip(Definition->parameters(), Arguments))
      Inner.Variables[Parameter] = bind(*Parameter, Value);
    Frames.push_back(std::move(Inner));

    const llvm::SaveAndRestore Start(BranchStart, Visible.size());
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
      for (const CXXCtorInitializer *Initializer : Constructor->inits()) {
        const Sum Value = evaluate(Initializer->getInit());
        if (const FieldDecl *Field = Initializer->getMember())
          store(fieldOf(This, *Field), Value, Field->getType());
      }
    execute(Body);
    reveal(Frames.back().Returned);
    std::optional<Sum> Result = std::move(Frames.back().Result);
    Frames.pop_back();
    return Result;
  }

  /// Sets the writes from `Start` on aside, until control flow joins again.
  void hide(size_t Start, Writes &Into) {
    Start = std::min(Start, Visible.size());
    llvm::append_range(Into, llvm::drop_begin(Visible, Start));
    Visible.resize(Start);
  }
  void reveal(Writes &Hidden) {
    llvm::append_range(Visible, Hidden);
    Hidden.clear();
  }

  Guard guardOf(const Expr &Condition) {
    const Expr *Bare = Condition.IgnoreParenImpCasts();
    if (const auto *Unary = dyn_cast<UnaryOperator>(Bare);
        Unary && Unary->getOpcode() == UO_LNot) {
      Guard Opposite = guardOf(*Unary->getSubExpr());
      Opposite.IsEqual = !Opposite.IsEqual;
      return Opposite;
    }
    const auto *Binary = dyn_cast<BinaryOperator>(Bare);
    const bool Compares = Binary && Binary->isEqualityOp();
    Sum Subject = evaluate(Compares ? Binary->getLHS() : &Condition);
    if (Compares)
      Subject = Subject.plus(evaluate(Binary->getRHS()), -1);
    const int64_t Value = Sum().plus(Subject, -1).Constant;
    Subject.Constant = 0;
    return {Subject, Value, Compares && Binary->getOpcode() == BO_EQ};
  }

  void branch(const Expr &Condition, llvm::function_ref<void(bool)> Take) {
    if (const std::optional<int64_t> Known =
            constantValue(Condition, Context)) {
      Take(*Known != 0);
      return;
    }
    Guard Holds = guardOf(Condition);
    if (Holds.Subject.isConstant()) {
      Take((Holds.Value == 0) == Holds.IsEqual);
      return;
    }
    const Variation Varies = Holds.Subject.variation();
    const llvm::SaveAndRestore Start(BranchStart, Visible.size());
    const auto TakeGuarded = [&](bool IsTrue) {
      const llvm::SaveAndRestore Outer(Guards);
      if (Varies == Variation::None)
        Guards.push_back(Holds);
      Take(IsTrue);
      Holds.IsEqual = !Holds.IsEqual;
    };
    std::map<Sum, Sum> Other = Memory;
    Steps += Memory.size() / 8;
    Writes Taken;
    TakeGuarded(true);
    hide(BranchStart, Taken);
    std::swap(Memory, Other);
    TakeGuarded(false);
    reveal(Taken);
    for (const auto &[Address, Value] : Other) {
      const auto [Entry, IsNew] = Memory.try_emplace(Address, Value);
      if (!IsNew)
        Entry->second = either(Entry->second, Value, Varies);
    }
  }

  /// Lets each variable that a loop steps stand for any of its iterations.
  void generalize(const Stmt *Part) {
    forEachStatement(Part, [&](const Stmt &S) {
      const auto *Unary = dyn_cast<UnaryOperator>(&S);
      const auto *Binary = dyn_cast<BinaryOperator>(&S);
      const Expr *Target =
          Unary && Unary->isIncrementDecrementOp() ? Unary->getSubExpr()
          : Binary && Binary->isAssignmentOp()     ? Binary->getLHS()
                                                   : nullptr;
      const ValueDecl *Named = Target ? namedDecl(*Target) : nullptr;
      if (!isa_and_nonnull<VarDecl>(Named) ||
          (Binary && !Binary->isCompoundAssignmentOp() &&
           !anyStatement(Binary->getRHS(), [&](const Stmt &Inner) {
             return isa<Expr>(Inner) && namedDecl(cast<Expr>(Inner)) == Named;
           })))
        return;
      const Sum Address = addressOf(*Named);
      Memory[Address] = read(Address, Target->getType())
                            .plus(fresh(Context.IntTy, Variation::ByIteration),
                                  stepOf(Target->getType()));
    });
  }

  /// Runs two iterations, so that the second sees the first one's writes.
  void loop(const Expr *Condition, const Stmt *Body, const Stmt *Step,
            bool TestsFirst = true) {
    const bool RunsOnce = Condition && constantValue(*Condition, Context) == 0;
    if (!RunsOnce)
      for (const Stmt *Part : {cast_or_null<Stmt>(Condition), Body, Step})
        generalize(Part);
    Writes Left, Skipped;
    const llvm::SaveAndRestore Break(Broken, &Left);
    const llvm::SaveAndRestore Continue(Continued, &Skipped);
    const auto Iterate = [&] {
      const llvm::SaveAndRestore Start(BranchStart, Visible.size());
      execute(TestsFirst ? Condition : nullptr);
      execute(Body);
      reveal(Skipped);
      execute(TestsFirst ? Step : Condition);
    };
    const unsigned Began = Clock;
    Iterate();
    if (!RunsOnce) {
      PastIterations.emplace_back(Began, Clock);
      Iterate();
      PastIterations.pop_back();
    }
    reveal(Left);
  }

  void executeSwitch(const SwitchStmt &Switch) {
    execute(Switch.getInit());
    evaluate(Switch.getCond());
    Writes Left;
    const llvm::SaveAndRestore Break(Broken, &Left);
    const llvm::SaveAndRestore Start(BranchStart, Visible.size());
    execute(Switch.getBody());
    reveal(Left);
  }

  void execute(const Stmt *S) {
    if (!S || ++Steps > MostSteps)
      return;
    if (const auto *E = dyn_cast<Expr>(S)) {
      evaluate(E);
    } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D);
            Variable && Variable->hasLocalStorage()) {
          const Sum Address =
              Variable->getInit()
                  ? bind(*Variable, evaluate(Variable->getInit()))
                  : temporary();
          Frames.back().Variables[Variable] = Address;
        }
    } else if (const auto *If = dyn_cast<IfStmt>(S); If && If->getCond()) {
      execute(If->getInit());
      execute(If->getConditionVariableDeclStmt());
      branch(*If->getCond(), [&](bool IsTrue) {
        execute(IsTrue ? If->getThen() : If->getElse());
      });
    } else if (const auto *For = dyn_cast<ForStmt>(S)) {
      execute(For->getInit());
      loop(For->getCond(), For->getBody(), For->getInc());
    } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
      loop(While->getCond(), While->getBody(), nullptr);
    } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
      loop(Do->getCond(), Do->getBody(), nullptr, /*TestsFirst=*/false);
    } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
      executeSwitch(*Switch);
    } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
      if (Return->getRetValue()) {
        const Sum Value = evaluate(Return->getRetValue());
        std::optional<Sum> &Result = Frames.back().Result;
        Result = Result ? either(*Result, Value) : Value;
      }
      hide(BranchStart, Frames.back().Returned);
    } else if (isa<BreakStmt, ContinueStmt, GotoStmt>(S)) {
      Writes *Until = isa<BreakStmt>(S)      ? Broken
                      : isa<ContinueStmt>(S) ? Continued
                                             : nullptr;
      hide(BranchStart, Until ? *Until : Frames.back().Returned);
    } else {
      for (const Stmt *Child : S->children())
        execute(Child);
    }
  }

  const ASTContext &Context;
  Observations &Seen;
  bool IsKernel;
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

} // namespace

std::vector<StaleLoad> findStaleLoads(Program &Code) {
  Observations Seen;
  llvm::DenseMap<const Decl *, bool> Known;
  for (const FunctionDecl *Function : Code.functions())
    if ((Function->hasAttr<CUDAGlobalAttr>() ||
         Function->hasAttr<CUDADeviceAttr>()) &&
        !Function->isDependentContext() &&
        reachesReadOnlyLoad(*Function, Known))
      const Walk Run(*Function, Seen);

  for (StaleLoad &Stale : Seen.Stale)
    Stale.HasSoundCallers =
        llvm::any_of(Seen.Paths[Stale.Loc], [](const auto &Path) {
          return Path.first.size() > 1 && !Path.second;
        });
  return Seen.Stale;
}

} // namespace clang::tidy::cuda::analysis
