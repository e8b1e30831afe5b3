// cuda-index-overflow: arithmetic in 32 bits, where the code around it is
// written for 64.

#include "checks/base/check/Check.h"
#include "checks/base/flow/Ranges.h"

namespace clang::tidy::cuda {
namespace {

constexpr Violation LateWidening{
    "late-widening", "this product is computed in {0} and widened to {1} too "
                     "late, so it wraps around for a large input"},
    NarrowSize{"narrow-size", "this size is computed in {0} before it becomes "
                              "{1}, so it wraps around for a large input"},
    NarrowIndex{
        "narrow-index",
        "'{2}' is {0}, but its bound is {1}; for a large input it wraps "
        "around, and still passes the test"},
    NarrowCounter{"narrow-counter",
                  "'{2}' is {0}, but its bound is {1}; for a large input it "
                  "overflows before the loop ends"},
    BareProduct{"bare-product", "this offset is computed in {0}, so it wraps "
                                "around in a large buffer"};

/// A bound with no more bits than this comes from numbers of 32 bits.
constexpr unsigned WideBound = 35;

constexpr int64_t LargestBlock = 1024, LargestStride = 1 << 24;

struct Settings {
  bool TwoFactors, BareProducts;
};

class OverflowFinder {
public:
  OverflowFinder(const FunctionDecl &Function, Settings Wanted, Unit &Code)
      : Function(Function), Wanted(Wanted), Code(Code), Context(Code.Context),
        Numbers(Code.ranges()) {}

  void visit(const Stmt &S, bool IsOnDevice) {
    if (const auto *Cast = dyn_cast<CastExpr>(&S);
        Cast && Cast->getCastKind() == CK_IntegralCast && widthOf(*Cast) == 64)
      findLateWidening(*Cast, IsOnDevice);
    if (!IsOnDevice)
      return;
    const auto *Binary = dyn_cast<BinaryOperator>(&S);
    if (Binary && (Binary->isRelationalOp() || Binary->getOpcode() == BO_NE)) {
      findNarrowIndex(*Binary->getLHS(), *Binary->getRHS(), *Binary);
      findNarrowIndex(*Binary->getRHS(), *Binary->getLHS(), *Binary);
    }
    if (const auto *Item = dyn_cast<ArraySubscriptExpr>(&S))
      findBareProduct(*Item->getIdx(), *Item->getBase());
    else if (Binary && Binary->getType()->isPointerType() &&
             llvm::is_contained({BO_Add, BO_AddAssign}, Binary->getOpcode()))
      findBareProduct(*Binary->getRHS(), *Binary->getLHS());
  }

private:
  const FunctionBody &body() { return Code.bodyOf(Function); }

  unsigned widthOf(const Expr &E) const {
    return !E.isInstantiationDependent() && E.getType()->isIntegerType()
               ? Context.getIntWidth(E.getType())
               : 0;
  }

  /// The one value that a helper returns.
  static const Expr *resultOf(const Expr &E) {
    const auto *Call = dyn_cast<CallExpr>(&E);
    const auto *Block =
        Call && Call->getDirectCallee() && Call->getNumArgs() == 0 &&
                runsOnDeviceAlone(*Call->getDirectCallee())
            ? dyn_cast_or_null<CompoundStmt>(Call->getDirectCallee()->getBody())
            : nullptr;
    const auto *Return = Block && Block->size() == 1
                             ? dyn_cast<ReturnStmt>(Block->body_front())
                             : nullptr;
    return Return ? Return->getRetValue() : nullptr;
  }

  /// A product of 32 bits among the summands that may not fit its type. With
  /// `Into`, any that may not fit that, also by way of variables.
  const BinaryOperator *findProduct(const Expr &Total, QualType Into = {},
                                    unsigned Depth = 0) {
    constexpr unsigned Deepest = 4;
    const Expr *Bare = Total.IgnoreParenImpCasts();
    if (const Expr *Held = Depth == Deepest  ? nullptr
                           : resultOf(*Bare) ? resultOf(*Bare)
                           : Into.isNull()   ? nullptr
                                             : body().onlyValueOf(*Bare))
      return findProduct(*Held, Into, Depth + 1);
    const auto *Binary = dyn_cast<BinaryOperator>(Bare);
    if (!Binary ||
        (Into.isNull() ? widthOf(*Binary) != 32 : widthOf(*Binary) < 32))
      return nullptr;
    if (Binary->isAdditiveOp()) {
      const BinaryOperator *First = findProduct(*Binary->getLHS(), Into, Depth);
      return First ? First : findProduct(*Binary->getRHS(), Into, Depth);
    }
    // A hash is meant to wrap.
    const auto IsHuge = [&](const Expr *Factor) {
      return constantValue(*Factor, Context).value_or(0) > LargestStride;
    };
    const bool Multiplies =
        Binary->getOpcode() == BO_Mul ||
        (Binary->getOpcode() == BO_Shl &&
         constantValue(*Binary->getRHS(), Context) &&
         builtinVariableIn(*Binary->getLHS()->IgnoreParenImpCasts()));
    return Multiplies && !IsHuge(Binary->getLHS()) &&
                   !IsHuge(Binary->getRHS()) &&
                   Numbers.exceeds(Numbers.of(*Binary, body()),
                                   Into.isNull() ? Binary->getType() : Into)
               ? Binary
               : nullptr;
  }

  unsigned countUnknownFactors(const Expr &E) {
    const auto *Binary = dyn_cast<BinaryOperator>(E.IgnoreParenImpCasts());
    if (Binary && Binary->getOpcode() == BO_Mul)
      return countUnknownFactors(*Binary->getLHS()) +
             countUnknownFactors(*Binary->getRHS());
    return Numbers.exactly(E, body()) ? 0 : 1;
  }

  /// Widens a factor of each product in it that may overflow. Returns whether
  /// that makes the whole wide.
  bool widen(const Expr &Total, QualType Wide, FixBuilder &Repair,
             bool IsNeeded = false) {
    const auto *Binary = dyn_cast<BinaryOperator>(Total.IgnoreParenImpCasts());
    if (widthOf(*Total.IgnoreParenImpCasts()) == 64)
      return true;
    if (Binary && (Binary->isAdditiveOp() || Binary->getOpcode() == BO_Mul ||
                   Binary->getOpcode() == BO_Shl)) {
      const bool IsRightWide = widen(*Binary->getRHS(), Wide, Repair);
      return widen(*Binary->getLHS(), Wide, Repair,
                   !IsRightWide && (IsNeeded || (!Binary->isAdditiveOp() &&
                                                 findProduct(*Binary)))) ||
             IsRightWide;
    }
    // The product is elsewhere, where others may use it.
    if (findProduct(Total, Context.IntTy) &&
        widthOf(*Total.IgnoreParenImpCasts()) == 32 && !IsNeeded)
      Repair.abandon();
    if (!IsNeeded)
      return false;
    const bool HasParentheses = isa<ParenExpr>(Total.IgnoreImpCasts());
    Repair.insertBefore(Total.getSourceRange(),
                        "static_cast<" + spellType(Wide, Context) +
                            (HasParentheses ? ">" : ">("));
    if (!HasParentheses)
      Repair.insertAfter(Total.getSourceRange(), ")");
    return true;
  }

  /// `sizeof` has a type that no program can spell.
  QualType spellable(QualType Type) const {
    return isa<PredefinedSugarType>(Type) ? Type.getCanonicalType()
                                          : Type.getUnqualifiedType();
  }

  bool countsBlocks(const Expr &E) {
    return anyStatement(&E, [&](const Stmt &S) {
      const auto Builtin = builtinVariableIn(S);
      const Expr *Held =
          isa<DeclRefExpr>(S) ? body().onlyValueOf(cast<Expr>(S)) : nullptr;
      return Builtin
                 ? Builtin->first == "blockIdx" || Builtin->first == "gridDim"
                 : Held && Followed.insert(Held).second && countsBlocks(*Held);
    });
  }

  /// Whether the use of the widened value shows that it may be large.
  bool isMeantWide(const CastExpr &Cast, const BinaryOperator &Product,
                   bool IsOnDevice) {
    const Stmt *User = body().user(Cast);
    const bool IsExplicit =
        isa_and_nonnull<ExplicitCastExpr>(User) || isa<ExplicitCastExpr>(Cast);
    while (isa_and_nonnull<ExplicitCastExpr>(User))
      User = body().user(*cast<Expr>(User));
    // On the device, what a library takes is a seed; on the host, what the
    // program's own function takes need be no size.
    if (const auto *Call = dyn_cast_or_null<CallExpr>(User);
        Call && Call->getDirectCallee())
      return IsOnDevice == isProjectCode(Call->getDirectCallee()->getLocation(),
                                         Code.SM) ||
             calleeName(*Call).contains_insensitive("alloc");
    const auto *Binary = dyn_cast_or_null<BinaryOperator>(User);
    Followed.clear();
    // A loop's step is small, unless it is the grid's.
    if (Binary && isa_and_nonnull<ForStmt>(body().parent(*Binary)) &&
        Binary->isCompoundAssignmentOp())
      return countsBlocks(Product);
    if (!Binary || Binary->isAssignmentOp())
      return !isBlockCount(Product);
    // A row's number is multiplied once more, and that is done in 64 bits.
    if (Binary->getOpcode() == BO_Mul)
      return !IsOnDevice ||
             constantValue(*(body().contains(*Binary->getLHS(), Cast)
                                 ? Binary->getRHS()
                                 : Binary->getLHS()),
                           Context);
    if (Binary->isMultiplicativeOp())
      return false;
    // Beside a wide base it may be a small step, the more so where the author
    // has widened another product and left this one.
    return IsExplicit || !IsOnDevice ||
           (countUnknownFactors(Product) > 1 && countsBlocks(Product) &&
            !hasWidenedFactor(*Binary));
  }

  /// No grid has 2^32 blocks.
  static bool isBlockCount(const Expr &E) {
    const Expr &Bare = *E.IgnoreParenImpCasts();
    if (const auto *Product = dyn_cast<BinaryOperator>(&Bare))
      return isBlockCount(*Product->getLHS()) &&
             isBlockCount(*Product->getRHS());
    const auto Builtin = builtinVariableIn(Bare);
    return Builtin && Builtin->first == "gridDim";
  }

  bool isSummand(const Expr &E) {
    return operatorOf(body().user(E)) == OO_Plus;
  }

  bool hasWidenedFactor(const Expr &Total) {
    const Expr *Whole = &Total;
    while (operatorOf(body().user(*Whole)) == OO_Plus)
      Whole = cast<Expr>(body().user(*Whole));
    return anyStatement(Whole, [&](const Stmt &S) {
      return isa<ExplicitCastExpr>(S) &&
             operatorOf(body().user(cast<Expr>(S))) == OO_Star;
    });
  }

  /// A count of tiles or warps, which the program has worked out.
  bool isDerived(const Expr &Factor) {
    const Expr *Source = &body().resolved(Factor);
    while (isa<MemberExpr>(Source))
      Source = &body().resolved(*cast<MemberExpr>(Source)->getBase());
    if (operatorOf(Source) == OO_Slash ||
        (!Source->isInstantiationDependent() &&
         Source->getType()->isRecordType() &&
         nameOf(*Source->getType()->getAsRecordDecl()) == "dim3"))
      return true;
    const auto *Call = dyn_cast<CallExpr>(Source->IgnoreImplicit());
    return Call && !isa<CXXMemberCallExpr>(Call) && Call->getDirectCallee() &&
           Call->getDirectCallee()->hasBody() &&
           isProjectCode(Call->getDirectCallee()->getLocation(), Code.SM);
  }

  unsigned countDimensions(const Expr &E) {
    const auto *Binary = dyn_cast<BinaryOperator>(E.IgnoreParenImpCasts());
    if (Binary && Binary->getOpcode() == BO_Mul)
      return countDimensions(*Binary->getLHS()) +
             countDimensions(*Binary->getRHS());
    return isDerived(E) ||
                   Numbers.of(E, body()).getSignedMax().sle(LargestBlock)
               ? 0
               : 1;
  }

  /// Shared memory is small.
  bool isForLaunch(const Expr &Size) {
    const auto Configures = [&](const Expr *Use) {
      const auto *Call = dyn_cast_or_null<CallExpr>(body().user(*Use));
      return Call && calleeName(*Call).contains("Configur");
    };
    const Expr *Whole = &Size;
    while (isa_and_nonnull<BinaryOperator>(body().user(*Whole)))
      Whole = cast<Expr>(body().user(*Whole));
    const VarDecl *Holder = body().initializedBy(*Whole);
    return Holder ? llvm::any_of(body().uses(*Holder), Configures)
                  : Configures(Whole);
  }

  void findLateWidening(const CastExpr &Cast, bool IsOnDevice) {
    // A count that is kept in an `int` has been multiplied in one.
    const Expr *Narrow = Cast.getSubExpr();
    if (const Expr *Held =
            !IsOnDevice && operatorOf(body().user(Cast)) == OO_Star
                ? body().onlyValueOf(*Narrow)
                : nullptr)
      Narrow = Held;
    const BinaryOperator *Product = findProduct(*Narrow);
    if (!Product ||
        (!IsOnDevice &&
         (countDimensions(*Product) < (Wanted.TwoFactors ? 2U : 3U) ||
          isForLaunch(Cast))) ||
        (!isMeantWide(Cast, *Product, IsOnDevice) &&
         !(IsOnDevice && Wanted.BareProducts && isSummand(Cast))))
      return;
    const QualType Wide = spellable(Cast.getType());
    const bool IsHere = body().contains(Cast, *Product);
    Draft Found(Code, IsOnDevice ? LateWidening : NarrowSize,
                Product->getBeginLoc(), quoted(Product->getType(), Context),
                quoted(Wide, Context));
    if (!IsHere)
      Found.note(Cast.getBeginLoc(), "it is widened here");
    if (IsHere && Context.getLangOpts().CPlusPlus) {
      Found.suggest(Product->getBeginLoc(), "widen a factor first");
      widen(*Narrow, Wide, Found.Repair);
    }
    Code.report(std::move(Found));
  }

  /// Whether the test is a loop's, which also adds to the variable. One thread
  /// that counts by one is unlikely to get far, unless its caller says how far.
  bool counts(const VarDecl &Variable, const BinaryOperator &Test,
              const Expr &Limit) {
    const auto *Given = dyn_cast_or_null<ParmVarDecl>(namedDecl(Limit));
    const bool IsGiven =
        Given && llvm::is_contained({"n", "count", "size", "length", "len",
                                     "total", "numel", "elements", "items"},
                                    wordsOf(nameOf(*Given)).empty()
                                        ? ""
                                        : wordsOf(nameOf(*Given)).back());
    const Stmt *Loop = body().user(Test);
    while (operatorOf(Loop) == OO_AmpAmp)
      Loop = body().user(*cast<Expr>(Loop));
    return isa_and_nonnull<ForStmt, WhileStmt, DoStmt>(Loop) &&
           llvm::any_of(body().uses(Variable), [&](const Expr *Use) {
             const OverloadedOperatorKind Step = operatorOf(body().user(*Use));
             const auto *Total =
                 Step == OO_Equal && isa<BinaryOperator>(body().user(*Use))
                     ? dyn_cast<BinaryOperator>(
                           cast<BinaryOperator>(body().user(*Use))
                               ->getRHS()
                               ->IgnoreParenImpCasts())
                     : nullptr;
             return (Step == OO_PlusEqual ||
                     (Total && Total->getOpcode() == BO_Add &&
                      namedDecl(*Total->getLHS()) == &Variable) ||
                     (Step == OO_PlusPlus && IsGiven)) &&
                    body().mayChange(*Use) && body().contains(*Loop, *Use);
           });
  }

  /// Whether a loop also tests it against a constant, or it indexes an array.
  bool staysSmall(const VarDecl &Counter) {
    return llvm::any_of(body().uses(Counter), [&](const Expr *Use) {
      const auto *Item =
          dyn_cast_or_null<ArraySubscriptExpr>(body().user(*Use));
      const auto *Test = dyn_cast_or_null<BinaryOperator>(body().user(*Use));
      return Item ? Item->getBase()
                        ->IgnoreParenImpCasts()
                        ->getType()
                        ->isConstantArrayType()
                  : Test && Test->getOpcode() == BO_LT &&
                        constantValue(*Test->getRHS(), Context) &&
                        operatorOf(body().user(*Test)) == OO_AmpAmp;
    });
  }

  void findNarrowIndex(const Expr &Index, const Expr &Bound,
                       const BinaryOperator &Test) {
    const auto *Variable = dyn_cast_or_null<VarDecl>(namedDecl(Index));
    const Expr &Limit = *Bound.IgnoreParenImpCasts();
    if (!Variable || !Variable->isLocalVarDecl() ||
        widthOf(*Index.IgnoreParenImpCasts()) != 32 || widthOf(Limit) != 64 ||
        Numbers.of(Limit, body()).getSignedMax().getSignificantBits() <=
            WideBound ||
        Numbers.exactly(Limit, body()))
      return;
    const Expr *Initial = body().onlyValueOf(Index) ? body().onlyValueOf(Index)
                                                    : Variable->getInit();
    const BinaryOperator *Product =
        Initial ? findProduct(*Initial, Variable->getType()) : nullptr;
    // A count times a constant is as likely a count again.
    Followed.clear();
    if (Product && countUnknownFactors(*Product) < 2 && !countsBlocks(*Product))
      Product = nullptr;
    const bool IsCounter = counts(*Variable, Test, Limit);
    if ((!Product && !IsCounter) || (!Product && staysSmall(*Variable)))
      return;
    const QualType Wide = spellable(Limit.getType());
    Draft Found(Code, IsCounter ? NarrowCounter : NarrowIndex,
                Variable->getLocation(),
                quoted(Variable->getType().getUnqualifiedType(), Context),
                quoted(Wide, Context), nameOf(*Variable));
    Found.note(Test.getOperatorLoc(), "it is compared here");
    Found.suggest(Variable->getLocation(), "give it 64 bits");
    const auto *Declaration = dyn_cast_or_null<DeclStmt>(
        Variable->getInit() ? body().parent(*Variable->getInit()) : nullptr);
    const TypeLoc Written =
        Variable->getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
    if (Declaration && Declaration->isSingleDecl() &&
        !Code.Places.writtenText(Written.getSourceRange()).contains("const")) {
      // A test such as `i - 1 >= 0` needs the sign.
      const bool IsSigned = Variable->getType()->isSignedIntegerType();
      const QualType Own = IsSigned == Wide->isSignedIntegerType() ? Wide
                           : IsSigned ? Context.LongLongTy
                                      : Context.UnsignedLongLongTy;
      Found.Repair.replace(Written.getSourceRange(), spellType(Own, Context));
      if (Product)
        widen(*Initial, Own, Found.Repair);
    }
    Code.report(std::move(Found));
  }

  void findBareProduct(const Expr &Offset, const Expr &Pointer) {
    // An array's own size bounds its index.
    if (!Wanted.BareProducts ||
        !Pointer.IgnoreParenImpCasts()->getType()->isPointerType())
      return;
    if (const BinaryOperator *Product =
            widthOf(Offset) == 32 ? findProduct(body().resolved(Offset))
                                  : nullptr) {
      Draft Found(Code, BareProduct, Product->getBeginLoc(),
                  quoted(Product->getType(), Context));
      Found.note(Offset.getBeginLoc(), "it is added to a pointer here");
      Code.report(std::move(Found));
    }
  }

  const FunctionDecl &Function;
  const Settings Wanted;
  Unit &Code;
  const ASTContext &Context;
  Ranges &Numbers;
  llvm::DenseSet<const Expr *> Followed;
};

bool callsCuda(const FunctionDecl &Function) {
  return anyStatement(Function.getBody(), [](const Stmt &S) {
    const auto *Call = dyn_cast<CallExpr>(&S);
    return isa<CUDAKernelCallExpr>(S) ||
           (Call && calleeName(*Call).starts_with("cu") &&
            Call->getDirectCallee() &&
            isCudaFunction(*Call->getDirectCallee()));
  });
}

class IndexOverflowCheck : public UnitCheck {
public:
  explicit IndexOverflowCheck(CheckOptions &Options)
      : UnitCheck(Options), Wanted{Options.flag("TwoFactors", false),
                                   Options.flag("BareProducts", false)} {}

private:
  void check(Unit &Code) override {
    for (const FunctionDecl *Function : Code.sampleOfFunctions()) {
      const bool IsOnDevice = runsOnDeviceAlone(*Function);
      if (!IsOnDevice && !callsCuda(*Function))
        continue;
      OverflowFinder Finder(*Function, Wanted, Code);
      forEachStatement(*Function,
                       [&](const Stmt &S) { Finder.visit(S, IsOnDevice); });
    }
  }

  const Settings Wanted;
};

} // namespace

std::unique_ptr<Check> createIndexOverflow(CheckOptions &Options) {
  return std::make_unique<IndexOverflowCheck>(Options);
}

} // namespace clang::tidy::cuda
