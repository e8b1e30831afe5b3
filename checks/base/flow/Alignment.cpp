#include "checks/base/flow/Alignment.h"
#include "checks/base/frontend/DeferredInstances.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/bit.h"

namespace clang::tidy::cuda {
namespace {

constexpr unsigned AllBits = 64;

bool isTested(const Expr &E, const FunctionBody &Body) {
  const Expr &Whole = Body.wrapped(E);
  const Stmt *User = Body.parent(Whole);
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(User);
  return Whole.getType()->isBooleanType() || isa_and_nonnull<IfStmt>(User) ||
         (Binary && Binary->isComparisonOp());
}

class StepSearch {
public:
  StepSearch(unsigned Alignment, Program &Code)
      : Wanted(llvm::countr_zero(Alignment)), Code(Code),
        Context(Code.Context) {}

  const Expr *inPointer(const Expr &Pointer, const FunctionBody &Body) {
    const Expr *E = Pointer.IgnoreParenCasts();
    if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
      // What is subtracted at run time is most often the misalignment.
      if (!E->getType()->isPointerType() || !Binary->isAdditiveOp() ||
          (Binary->getOpcode() == BO_Sub &&
           !constantValue(*Binary->getRHS(), Context)))
        return nullptr;
      return inSum(*E, Body);
    }
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
      const Expr *Step = inPointer(*Choice->getTrueExpr(), Body);
      return Step ? Step : inPointer(*Choice->getFalseExpr(), Body);
    }
    if (addressedBy(*E) || E->getType()->isArrayType())
      return inSum(*E, Body);
    const auto *Variable = dyn_cast_or_null<VarDecl>(namedDecl(*E));
    return Variable && Variable->hasLocalStorage() && !isTestedIn(*E, Body)
               ? inVariable(*Variable, *E, Body)
               : nullptr;
  }

private:
  /// Adds up `p + i`, `&p[i]` and `&p->field`, whose constants may cancel.
  const Expr *inSum(const Expr &Whole, const FunctionBody &Body) {
    uint64_t Constant = 0;
    bool IsAligned = true;
    const auto Add = [&](const Expr &Index, QualType Item, bool IsNegative) {
      const uint64_t Size = std::max<int64_t>(sizeInBytes(Item, Context), 1);
      if (const std::optional<int64_t> Value = constantValue(Index, Context))
        Constant += (IsNegative ? -Size : Size) * *Value;
      else
        IsAligned &=
            zeroBits(Index, Body) + llvm::countr_zero(Size) >= Wanted ||
            isTestedIn(Index, Body);
    };
    const Expr *E = &Whole;
    for (bool IsObject = E->getType()->isArrayType();;
         E = E->IgnoreParenCasts(), IsObject |= E->getType()->isArrayType()) {
      const auto *Binary = dyn_cast<BinaryOperator>(E);
      const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E);
      const auto *Member = dyn_cast<MemberExpr>(E);
      if (const Expr *Object = addressedBy(*E)) {
        E = Object;
        IsObject = true;
      } else if (Binary && Binary->isAdditiveOp() &&
                 E->getType()->isPointerType()) {
        const bool IsSwapped = Binary->getRHS()->getType()->isPointerType();
        Add(IsSwapped ? *Binary->getLHS() : *Binary->getRHS(),
            E->getType()->getPointeeType(), Binary->getOpcode() == BO_Sub);
        E = IsSwapped ? Binary->getRHS() : Binary->getLHS();
      } else if (IsObject && Subscript) {
        Add(*Subscript->getIdx(), E->getType(), false);
        E = Subscript->getBase();
        IsObject = false;
      } else if (IsObject && Member &&
                 isa<FieldDecl>(Member->getMemberDecl())) {
        Constant += Context.getFieldOffset(Member->getMemberDecl()) / CHAR_BIT;
        E = Member->getBase();
        IsObject = !Member->isArrow();
      } else {
        if (!IsAligned || unsigned(llvm::countr_zero(Constant)) < Wanted)
          return &Whole;
        return IsObject || E == &Whole ? nullptr : inPointer(*E, Body);
      }
    }
  }

  /// Looks at each change that may be the last before `At`.
  const Expr *inVariable(const VarDecl &Variable, const Expr &At,
                         const FunctionBody &Body) {
    if (!Open.insert(&At).second)
      return nullptr;
    const Expr *Step = Variable.getInit() && !isa<ParmVarDecl>(Variable)
                           ? inPointer(*Variable.getInit(), Body)
                           : nullptr;
    for (const Expr *Use : Body.uses(Variable)) {
      const bool IsEarlier = Body.precedes(*Use, At);
      if (!Body.mayChange(*Use) || Body.contains(*Body.user(*Use), At) ||
          (!IsEarlier && !Body.shareLoop(*Use, At)))
        continue;
      const auto *Change = dyn_cast<Expr>(Body.user(*Use));
      const auto *Binary = dyn_cast_or_null<BinaryOperator>(Change);
      const auto *Unary = dyn_cast_or_null<UnaryOperator>(Change);
      const unsigned ItemBits = llvm::countr_zero<uint64_t>(std::max<int64_t>(
          sizeInBytes(Variable.getType()->getPointeeType(), Context), 1));
      if (Binary && Binary->getOpcode() == BO_Assign) {
        const Expr *Assigned = inPointer(*Binary->getRHS(), Body);
        if (Assigned || Body.dominates(*Binary, At))
          Step = Assigned;
      } else if (Binary && Binary->getOpcode() == BO_AddAssign) {
        if (zeroBits(*Binary->getRHS(), Body) + ItemBits < Wanted &&
            !isTestedIn(*Binary->getRHS(), Body))
          Step = Binary;
      } else if (Unary && Unary->isIncrementDecrementOp()) {
        Step = ItemBits < Wanted ? Unary : Step;
      } else if (IsEarlier) {
        Step = nullptr;
      }
    }
    return Step;
  }

  /// Whether the function tests a remainder of a variable in `E`.
  bool isTestedIn(const Expr &E, const FunctionBody &Body) const {
    return anyStatement(&E, [&](const Stmt &S) {
      const ValueDecl *Named =
          isa<Expr>(S) ? namedDecl(cast<Expr>(S)) : nullptr;
      return Named && llvm::any_of(Body.uses(*Named), [&](const Expr *Use) {
               for (const Stmt *Outer = Use; isa_and_nonnull<Expr>(Outer);
                    Outer = Body.parent(*Outer))
                 if (const auto *Binary = dyn_cast<BinaryOperator>(Outer);
                     Binary && (Binary->getOpcode() == BO_Rem ||
                                Binary->getOpcode() == BO_And))
                   return isTested(*Binary, Body);
               return false;
             });
    });
  }

  /// How many low bits of a number are known to be zero.
  unsigned zeroBits(const Expr &Number, const FunctionBody &Body) {
    const Expr *E = Number.IgnoreParenCasts();
    if (const std::optional<int64_t> Value = constantValue(*E, Context))
      return llvm::countr_zero(static_cast<uint64_t>(*Value));
    if (const auto *Binary = dyn_cast<BinaryOperator>(E))
      return zeroBits(*Binary, Body);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
      return std::min(zeroBits(*Choice->getTrueExpr(), Body),
                      zeroBits(*Choice->getFalseExpr(), Body));
    if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
      // `~(alignment - 1)` is `-alignment`.
      const auto *Mask =
          dyn_cast<BinaryOperator>(&Body.resolved(*Unary->getSubExpr()));
      if (Unary->getOpcode() == UO_Not && Mask && Mask->getOpcode() == BO_Sub &&
          constantValue(*Mask->getRHS(), Context) == 1)
        return zeroBits(*Mask->getLHS(), Body);
      return Unary->getOpcode() == UO_Minus
                 ? zeroBits(*Unary->getSubExpr(), Body)
                 : 0;
    }
    if (const auto *Call = dyn_cast<CallExpr>(E))
      return zeroBits(*Call, Body);
    const ValueDecl *Named = namedDecl(*E);
    return Named ? zeroBits(*Named, *E, Body) : 0;
  }

  unsigned zeroBits(const BinaryOperator &Binary, const FunctionBody &Body) {
    const unsigned Left = zeroBits(*Binary.getLHS(), Body);
    const unsigned Right = zeroBits(*Binary.getRHS(), Body);
    const uint64_t Constant =
        constantValue(*Binary.getRHS(), Context).value_or(0);
    const unsigned Shift = std::min<uint64_t>(Constant, AllBits);
    const auto *Remainder =
        dyn_cast<BinaryOperator>(&Body.resolved(*Binary.getRHS()));
    switch (Binary.isCompoundAssignmentOp()
                ? BinaryOperator::getOpForCompoundAssignment(Binary.getOpcode())
                : Binary.getOpcode()) {
    case BO_Assign:
      return Right;
    case BO_Mul:
      return std::min(Left + Right, AllBits);
    case BO_Shl:
      return std::min(Left + Shift, AllBits);
    case BO_Shr:
      return Constant && Left > Shift ? Left - Shift : 0;
    case BO_Div:
      return llvm::has_single_bit(Constant) && Left > Right ? Left - Right : 0;
    case BO_And:
      return std::max(Left, Right);
    case BO_Sub:
      if (Remainder && Remainder->getOpcode() == BO_Rem &&
          isSameExpression(*Binary.getLHS(), *Remainder->getLHS(), Context))
        return zeroBits(*Remainder->getRHS(), Body);
      return std::min(Left, Right);
    case BO_Add:
    case BO_Or:
      return std::min(Left, Right);
    default:
      return 0;
    }
  }

  unsigned zeroBits(const CallExpr &Call, const FunctionBody &Body) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!Callee || !Open.insert(&Call).second)
      return 0;
    const llvm::scope_exit Close([&] { Open.erase(&Call); });
    const FunctionDecl *Definition = definitionOf(*Callee);
    if (!Definition) {
      const StringRef Name = nameOf(*Callee);
      if (!Name.contains_insensitive("align") &&
          !Name.contains_insensitive("round"))
        return 0;
      return Call.getNumArgs() == 2 ? zeroBits(*Call.getArg(1), Body) : Wanted;
    }
    for (unsigned Index = 0; Index < Call.getNumArgs(); ++Index)
      if (const ParmVarDecl *Parameter =
              parameterFor(Call, *Definition, Index)) {
        const unsigned Bits = zeroBits(*Call.getArg(Index), Body);
        Arguments[Parameter] = Bits;
      }
    const FunctionBody &Inner = Code.bodyOf(*Definition);
    unsigned Bits = AllBits;
    for (const Stmt *S : Inner.statements())
      if (const auto *Return = dyn_cast<ReturnStmt>(S);
          Return && Return->getRetValue())
        Bits = std::min(Bits, zeroBits(*Return->getRetValue(), Inner));
    return Bits;
  }

  unsigned zeroBits(const ValueDecl &Named, const Expr &At,
                    const FunctionBody &Body) {
    const auto *Variable = dyn_cast<VarDecl>(&Named);
    const bool IsLocal = Variable && Variable->hasLocalStorage();
    // What is computed out of sight is taken at its name.
    const bool IsNamedAligned =
        llvm::any_of(wordsOf(nameOf(Named)), [](StringRef Word) {
          return Word == "pitch" || Word.starts_with("align");
        });
    const unsigned Unseen = !IsNamedAligned                       ? 0
                            : nameOf(Named) == "textureAlignment" ? Wanted
                                                                  : AllBits;
    if (!IsLocal)
      return Unseen;
    // Within its own assignments, it has what was found so far.
    if (const auto Found = SoFar.find(Variable); Found != SoFar.end())
      return Found->second;
    SoFar[Variable] = 0;
    const llvm::scope_exit Close([&] { SoFar.erase(Variable); });

    unsigned Bits = AllBits;
    if (const auto *Parameter = dyn_cast<ParmVarDecl>(Variable))
      Bits = Arguments.contains(Parameter)
                 ? Arguments.lookup(Parameter)
                 : std::max(Unseen, fromCallers(*Parameter, Body.function()));
    else if (Variable->getInit())
      Bits = zeroBits(*Variable->getInit(), Body);
    for (const Expr *Use : Body.uses(*Variable)) {
      if (!Body.mayChange(*Use) ||
          (Body.precedes(At, *Use) && !Body.shareLoop(*Use, At)))
        continue;
      SoFar[Variable] = Bits;
      const auto *Binary = dyn_cast<BinaryOperator>(Body.user(*Use));
      const auto *Unary = dyn_cast<UnaryOperator>(Body.user(*Use));
      if (Binary) {
        const unsigned Assigned = zeroBits(*Binary, Body);
        Bits =
            Body.dominates(*Binary, At) ? Assigned : std::min(Bits, Assigned);
      } else if (Unary && Unary->isIncrementDecrementOp()) {
        Bits = 0;
      } else {
        Bits = std::min(Bits, isPitch(*Use, Body) ? Wanted : Unseen);
      }
    }
    return Bits;
  }

  static bool isPitch(const Expr &Use, const FunctionBody &Body) {
    const Stmt *Address = Body.user(Use);
    const auto *Call =
        isa<Expr>(Address)
            ? dyn_cast_or_null<CallExpr>(Body.user(*cast<Expr>(Address)))
            : nullptr;
    return Call && calleeName(*Call) == "cudaMallocPitch";
  }

  unsigned fromCallers(const ParmVarDecl &Parameter,
                       const FunctionDecl &Owner) {
    const std::vector<Occurrence<CallExpr>> Calls = Code.callsTo(Owner);
    unsigned Bits = Calls.empty() || !Owner.getIdentifier() ? 0 : AllBits;
    for (const auto &[Call, Caller] : Calls)
      if (Parameter.getFunctionScopeIndex() < Call->getNumArgs())
        Bits = std::min(
            Bits, zeroBits(*Call->getArg(Parameter.getFunctionScopeIndex()),
                           *Caller));
    return Bits;
  }

  const unsigned Wanted;
  Program &Code;
  ASTContext &Context;
  /// What is being looked into, so that cycles end.
  llvm::DenseSet<const void *> Open;
  llvm::DenseMap<const Decl *, unsigned> Arguments, SoFar;
};

} // namespace

const Expr *findUnalignedStep(const Bind &Use, unsigned Alignment,
                              Program &Code) {
  return StepSearch(Alignment, Code).inPointer(Use.pointer(), *Use.Body);
}

} // namespace clang::tidy::cuda
