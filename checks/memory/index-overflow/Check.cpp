// cuda-index-overflow: arithmetic in 32 bits, where the code around it is
// written for 64.

#include "checks/memory/index-overflow/NarrowIndex.h"

namespace clang::tidy::cuda {
namespace {

constexpr Violation LateWidening{
    "late-widening", "this product is computed in {0} and widened to {1} too "
                     "late, so it wraps around for a large input"},
    NarrowSize{"narrow-size", "this size is computed in {0} before it becomes "
                              "{1}, so it wraps around for a large input"},
    BareProduct{"bare-product", "this offset is computed in {0}, so it wraps "
                                "around in a large buffer"};

constexpr int64_t LargestBlock = 1024;

struct Settings {
  bool TwoFactors, BareProducts;
};

class OverflowFinder : Products {
public:
  OverflowFinder(const FunctionDecl &Function, Settings Wanted, Unit &Code)
      : Products(Function, Code), Wanted(Wanted) {}

  void visit(const Stmt &S, bool IsOnDevice) {
    if (const auto *Cast = dyn_cast<CastExpr>(&S);
        Cast && Cast->getCastKind() == CK_IntegralCast && widthOf(*Cast) == 64)
      findLateWidening(*Cast, IsOnDevice);
    if (!IsOnDevice)
      return;
    const auto *Binary = dyn_cast<BinaryOperator>(&S);
    if (Binary && (Binary->isRelationalOp() || Binary->getOpcode() == BO_NE))
      findNarrowIndex(*Binary, Function, Code);
    if (const auto *Item = dyn_cast<ArraySubscriptExpr>(&S))
      findBareProduct(*Item->getIdx(), *Item->getBase());
    else if (Binary && Binary->getType()->isPointerType() &&
             llvm::is_contained({BO_Add, BO_AddAssign}, Binary->getOpcode()))
      findBareProduct(*Binary->getRHS(), *Binary->getLHS());
  }

private:
  /// On the device, what a library takes is a seed; on the host, what the
  /// program's own function takes need be no size.
  bool takesSize(const CallExpr &Call, bool IsOnDevice) {
    return IsOnDevice ==
               isProjectCode(Call.getDirectCallee()->getLocation(), Code.SM) ||
           calleeName(Call).contains_insensitive("alloc");
  }

  const Expr &otherOperand(const BinaryOperator &Binary, const Expr &Part) {
    return *(body().contains(*Binary.getLHS(), Part) ? Binary.getRHS()
                                                     : Binary.getLHS())
                ->IgnoreParenImpCasts();
  }

  /// The variable that it initialises, or is assigned or added to.
  const VarDecl *holderOf(const Expr &Value) {
    const auto *Assignment =
        dyn_cast_or_null<BinaryOperator>(body().user(Value));
    return Assignment && Assignment->isAssignmentOp()
               ? dyn_cast_or_null<VarDecl>(namedDecl(*Assignment->getLHS()))
               : body().initializedBy(Value);
  }

  bool isSeed(const VarDecl &Wide) {
    return !body().uses(Wide).empty() &&
           llvm::all_of(body().uses(Wide), [&](const Expr *Use) {
             const auto *Call = dyn_cast_or_null<CallExpr>(body().user(*Use));
             return Call && calleeName(*Call).starts_with("curand");
           });
  }

  /// Whether all that it is tested against fits 32 bits. A grid that covers
  /// such a count fits them too.
  bool hasNarrowBound(const VarDecl &Wide) {
    bool IsTested = false;
    for (const Expr *Use : body().uses(Wide)) {
      const auto *Test = dyn_cast_or_null<BinaryOperator>(body().user(*Use));
      if (!Test || !Test->isRelationalOp())
        continue;
      const Expr &Bound = otherOperand(*Test, *Use);
      if (constantValue(Bound, Context))
        continue;
      if (widthOf(Bound) == 0 ||
          Numbers.exceeds(Numbers.of(Bound, body()), Context.UnsignedIntTy) ||
          findProduct(Bound, Context.IntTy))
        return false;
      IsTested = true;
    }
    return IsTested;
  }

  /// Whether the use of the widened value shows that it may be large.
  bool isMeantWide(const CastExpr &Cast, const BinaryOperator &Product,
                   bool IsOnDevice) {
    const Stmt *User = body().user(Cast);
    const bool IsExplicit =
        isa_and_nonnull<ExplicitCastExpr>(User) || isa<ExplicitCastExpr>(Cast);
    while (isa_and_nonnull<ExplicitCastExpr>(User))
      User = body().user(*cast<Expr>(User));
    if (const auto *Call = dyn_cast_or_null<CallExpr>(User);
        Call && Call->getDirectCallee())
      return takesSize(*Call, IsOnDevice);
    if (const VarDecl *Holder = holderOf(Cast);
        Holder && IsOnDevice && countsBlocks(Product) &&
        (isSeed(*Holder) || hasNarrowBound(*Holder)))
      return false;
    const auto *Binary = dyn_cast_or_null<BinaryOperator>(User);
    // A hash is meant to wrap.
    if (Binary &&
        llvm::is_contained({BO_Xor, BO_XorAssign}, Binary->getOpcode()))
      return false;
    // A loop's step is small, unless it is the grid's.
    if (Binary && isa_and_nonnull<ForStmt>(body().parent(*Binary)) &&
        Binary->isCompoundAssignmentOp())
      return countsBlocks(Product);
    if (!Binary || Binary->isAssignmentOp())
      return !isBlockCount(Product);
    // A row's number is multiplied once more, and that is done in 64 bits.
    if (Binary->getOpcode() == BO_Mul) {
      const Expr &Other = otherOperand(*Binary, Cast);
      return !IsOnDevice ||
             (constantValue(Other, Context) && !isa<ExplicitCastExpr>(Other));
    }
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
    return isOfGrid(Bare);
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

  /// Whether it, or the variable that it is kept in, is added to a small
  /// buffer.
  bool isSmallOffset(const Expr &Part, unsigned Depth = 0) {
    const Expr *Whole = &Part;
    for (; isa_and_nonnull<BinaryOperator, CastExpr>(body().user(*Whole));
         Whole = cast<Expr>(body().user(*Whole)))
      if (const auto *Total = dyn_cast<BinaryOperator>(body().user(*Whole));
          Total && Total->getType()->isPointerType())
        return Total->getOpcode() != BO_Assign &&
               isSmallBuffer(*Total->getLHS());
    if (const auto *Item =
            dyn_cast_or_null<ArraySubscriptExpr>(body().user(*Whole)))
      return isSmallBuffer(*Item->getBase());
    const VarDecl *Holder = Depth < 2 ? body().initializedBy(*Whole) : nullptr;
    return Holder && llvm::any_of(body().uses(*Holder), [&](const Expr *Use) {
             return isSmallOffset(*Use, Depth + 1);
           });
  }

  bool startsWideLoop(const CastExpr &Cast) {
    const VarDecl *Counter = body().initializedBy(Cast);
    return Counter && countsBlocks(Cast) &&
           llvm::any_of(body().uses(*Counter), [&](const Expr *Use) {
             const auto *Test =
                 dyn_cast_or_null<BinaryOperator>(body().user(*Use));
             return Test && Test->isRelationalOp() &&
                    isa_and_nonnull<ForStmt, WhileStmt>(body().user(*Test)) &&
                    widthOf(otherOperand(*Test, *Use)) == 64;
           });
  }

  void findLateWidening(const CastExpr &Cast, bool IsOnDevice) {
    // A count that is kept in an `int` has been multiplied in one.
    const Expr *Narrow = Cast.getSubExpr();
    if (const Expr *Held =
            (IsOnDevice ? startsWideLoop(Cast)
                        : operatorOf(body().user(Cast)) == OO_Star)
                ? body().onlyValueOf(*Narrow)
                : nullptr)
      Narrow = Held;
    const BinaryOperator *Product = findProduct(*Narrow);
    if (!Product || (IsOnDevice && isSmallOffset(Cast)) ||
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

  const Settings Wanted;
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

/// Whether it is a helper for both sides, which device code gives a block's
/// number.
bool isGivenBlock(const FunctionDecl &Function, Program &Code) {
  return mayRunOnDevice(Function) &&
         llvm::any_of(Code.ranges().callersOf(Function),
                      [](const Occurrence<CallExpr> &Call) {
                        return llvm::any_of(
                            Call.At->arguments(), [&](const Expr *Argument) {
                              return anyStatement(
                                  &Call.Body->resolved(*Argument), isOfGrid);
                            });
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
      const bool IsOnDevice = runsOnDeviceAlone(*Function) ||
                              isGivenBlock(*Function, Code),
                 CallsCuda = !IsOnDevice && callsCuda(*Function);
      OverflowFinder Finder(*Function, Wanted, Code);
      llvm::DenseSet<const Stmt *> InDeviceLambdas;
      forEachStatement(*Function, [&](const Stmt &S) {
        if (const auto *Lambda = dyn_cast<LambdaExpr>(&S);
            Lambda && !IsOnDevice && mayRunOnDevice(*Lambda->getCallOperator()))
          forEachStatement(Lambda->getBody(), [&](const Stmt &Inner) {
            InDeviceLambdas.insert(&Inner);
          });
        if (const bool IsThere = IsOnDevice || InDeviceLambdas.contains(&S);
            IsThere || CallsCuda)
          Finder.visit(S, IsThere);
      });
    }
  }

  const Settings Wanted;
};

} // namespace

std::unique_ptr<Check> createIndexOverflow(CheckOptions &Options) {
  return std::make_unique<IndexOverflowCheck>(Options);
}

} // namespace clang::tidy::cuda
