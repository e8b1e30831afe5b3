#include "checks/memory/index-overflow/NarrowIndex.h"

namespace clang::tidy::cuda {
namespace {

constexpr Violation NarrowIndex{
    "narrow-index",
    "'{2}' is {0}, but its bound is {1}; for a large input it wraps "
    "around, and still passes the test"},
    NarrowCounter{"narrow-counter",
                  "'{2}' is {0}, but its bound is {1}; for a large input it "
                  "overflows before the loop ends"};

/// A bound with no more bits than this comes from numbers of 32 bits.
constexpr unsigned WideBound = 35;

class NarrowIndexFinder : Products {
public:
  NarrowIndexFinder(const FunctionDecl &Function, Unit &Code)
      : Products(Function, Code) {}

  void find(const Expr &Index, const Expr &Bound, const BinaryOperator &Test) {
    const auto *Variable = dyn_cast_or_null<VarDecl>(namedDecl(Index));
    const Expr &Limit = *Bound.IgnoreParenImpCasts();
    if (!Variable || !Variable->isLocalVarDecl() ||
        widthOf(*Index.IgnoreParenImpCasts()) != 32 || widthOf(Limit) != 64 ||
        Numbers.of(Limit, body()).getSignedMax().getSignificantBits() <=
            WideBound ||
        Numbers.exactly(Limit, body()) || isInnerExtent(Limit))
      return;
    const Expr *Initial = body().onlyValueOf(Index) ? body().onlyValueOf(Index)
                                                    : Variable->getInit();
    const BinaryOperator *Product =
        Initial ? findProduct(*Initial, Variable->getType()) : nullptr;
    // A count times a constant is as likely a count again.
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
    // Braces allow no narrowing.
    const bool IsInBraces =
        llvm::any_of(body().uses(*Variable), [&](const Expr *Use) {
          const Stmt *User = body().user(*Use);
          while (isa_and_nonnull<BinaryOperator>(User))
            User = body().user(*cast<Expr>(User));
          const auto *Made = dyn_cast_or_null<CXXConstructExpr>(User);
          return Made ? Made->isListInitialization()
                      : isa_and_nonnull<InitListExpr>(User);
        });
    if (Declaration && Declaration->isSingleDecl() && !IsInBraces &&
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

private:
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

  /// Whether a loop also tests it against a constant, or it indexes a small
  /// buffer.
  bool staysSmall(const VarDecl &Counter) {
    return llvm::any_of(body().uses(Counter), [&](const Expr *Use) {
      const auto *Item =
          dyn_cast_or_null<ArraySubscriptExpr>(body().user(*Use));
      const auto *Test = dyn_cast_or_null<BinaryOperator>(body().user(*Use));
      return Item ? isSmallBuffer(*Item->getBase())
                  : Test && Test->getOpcode() == BO_LT &&
                        constantValue(*Test->getRHS(), Context) &&
                        operatorOf(body().user(*Test)) == OO_AmpAmp;
    });
  }
};

} // namespace

void findNarrowIndex(const BinaryOperator &Test, const FunctionDecl &Function,
                     Unit &Code) {
  NarrowIndexFinder Finder(Function, Code);
  Finder.find(*Test.getLHS(), *Test.getRHS(), Test);
  Finder.find(*Test.getRHS(), *Test.getLHS(), Test);
}

} // namespace clang::tidy::cuda
