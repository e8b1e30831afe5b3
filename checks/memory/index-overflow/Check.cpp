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

constexpr int64_t LargestBlock = 1024;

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

  /// A product of 32 bits among the summands that may not fit in `Into`.
  const BinaryOperator *findProduct(const Expr &Total, QualType Into = {}) {
    const Expr *Bare = Total.IgnoreParenImpCasts();
    const auto *Binary = dyn_cast<BinaryOperator>(Bare);
    if (!Binary || widthOf(*Binary) != 32)
      return nullptr;
    if (Binary->isAdditiveOp()) {
      const BinaryOperator *First = findProduct(*Binary->getLHS(), Into);
      return First ? First : findProduct(*Binary->getRHS(), Into);
    }
    return Binary->getOpcode() == BO_Mul &&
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

  /// Widens the factor that is multiplied first.
  void widen(const BinaryOperator &Product, QualType Wide, FixBuilder &Repair) {
    const Expr *First = Product.getLHS();
    for (const BinaryOperator *Inner = nullptr;
         (Inner = dyn_cast<BinaryOperator>(First->IgnoreParenImpCasts())) &&
         (Inner->getOpcode() == BO_Mul || Inner->isAdditiveOp());) {
      const BinaryOperator *Deeper = findProduct(*Inner);
      if (!Deeper && Inner->getOpcode() != BO_Mul)
        break;
      First = (Deeper ? Deeper : Inner)->getLHS();
    }
    // In `2 * (a * b)`, the constant is multiplied last.
    if (const BinaryOperator *Right = findProduct(*Product.getRHS()))
      widen(*Right, Wide, Repair);
    if (findProduct(*Product.getRHS()) && !findProduct(*Product.getLHS()))
      return;
    const bool HasParentheses = isa<ParenExpr>(First->IgnoreImpCasts());
    Repair.insertBefore(First->getSourceRange(),
                        "static_cast<" + spellType(Wide, Context) +
                            (HasParentheses ? ">" : ">("));
    if (!HasParentheses)
      Repair.insertAfter(First->getSourceRange(), ")");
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
    if (operatorOf(Source) == OO_Slash)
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

  void findLateWidening(const CastExpr &Cast, bool IsOnDevice) {
    const BinaryOperator *Product = findProduct(*Cast.getSubExpr());
    if (!Product ||
        (!IsOnDevice &&
         countDimensions(*Product) < (Wanted.TwoFactors ? 2U : 3U)) ||
        (!isMeantWide(Cast, *Product, IsOnDevice) &&
         !(IsOnDevice && Wanted.BareProducts && isSummand(Cast))))
      return;
    const QualType Wide = spellable(Cast.getType());
    Draft Found(Code, IsOnDevice ? LateWidening : NarrowSize,
                Product->getBeginLoc(), quoted(Product->getType(), Context),
                quoted(Wide, Context));
    Found.suggest(Product->getBeginLoc(), "widen a factor first");
    if (Context.getLangOpts().CPlusPlus)
      widen(*Product, Wide, Found.Repair);
    Code.report(std::move(Found));
  }

  /// Whether the test is a loop's, which also adds to the variable. One thread
  /// that counts by one is unlikely to get far, unless its caller says how far.
  bool counts(const VarDecl &Variable, const BinaryOperator &Test,
              const Expr &Limit) {
    const bool IsGiven = isa_and_nonnull<ParmVarDecl>(namedDecl(Limit));
    const Stmt *Loop = body().user(Test);
    while (operatorOf(Loop) == OO_AmpAmp)
      Loop = body().user(*cast<Expr>(Loop));
    return isa_and_nonnull<ForStmt, WhileStmt, DoStmt>(Loop) &&
           llvm::any_of(body().uses(Variable), [&](const Expr *Use) {
             const OverloadedOperatorKind Step = operatorOf(body().user(*Use));
             return (Step == OO_PlusEqual ||
                     (Step == OO_PlusPlus && IsGiven)) &&
                    body().mayChange(*Use) && body().contains(*Loop, *Use);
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
    const BinaryOperator *Product =
        Variable->getInit()
            ? findProduct(*Variable->getInit(), Variable->getType())
            : nullptr;
    const bool IsCounter = counts(*Variable, Test, Limit);
    if (!Product && !IsCounter)
      return;
    const QualType Wide = spellable(Limit.getType());
    Draft Found(Code, IsCounter ? NarrowCounter : NarrowIndex,
                Variable->getLocation(),
                quoted(Variable->getType().getUnqualifiedType(), Context),
                quoted(Wide, Context), nameOf(*Variable));
    Found.note(Test.getOperatorLoc(), "it is compared here");
    Found.suggest(Variable->getLocation(), "give it the bound's type");
    const auto *Declaration = dyn_cast_or_null<DeclStmt>(
        Variable->getInit() ? body().parent(*Variable->getInit()) : nullptr);
    const TypeLoc Written =
        Variable->getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
    if (Declaration && Declaration->isSingleDecl() &&
        !Code.Places.writtenText(Written.getSourceRange()).contains("const")) {
      Found.Repair.replace(Written.getSourceRange(), spellType(Wide, Context));
      if (Product)
        widen(*Product, Wide, Found.Repair);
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
