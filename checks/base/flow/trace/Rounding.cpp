#include "checks/base/flow/trace/Rounding.h"
#include "checks/base/flow/Ranges.h"

namespace clang::tidy::cuda {
namespace {

constexpr unsigned Deepest = 4, MostCallers = 4, MostUses = 32;

class RoundingFinder {
public:
  RoundingFinder(const Expr *Block, Program &Code) : Block(Block), Code(Code) {}

  bool isRound(const Expr &Count, const FunctionBody &Body, unsigned Depth) {
    if (Depth > Deepest || Count.isInstantiationDependent() ||
        !Seen.insert(&Count).second)
      return false;
    const Expr &Held = Body.resolved(Count);
    if (const auto *Binary = dyn_cast<BinaryOperator>(&Held);
        Binary &&
        (rounds(*Binary, Body) ||
         ((Binary->getOpcode() == BO_Div || Binary->getOpcode() == BO_Shr) &&
          isRound(*Binary->getLHS(), Body, Depth + 1))))
      return true;
    if (const auto *Call = dyn_cast<CallExpr>(&Held);
        Call && (returnsRound(*Call, Depth) ||
                 isTreated(Body.repeatsOf(*Call), Body, Depth)))
      return true;
    for (const Expr *Name : {&Count, &Held})
      if (const ValueDecl *Named = namedDecl(*Name);
          Named && (isTreated(Body.uses(*Named), Body, Depth) ||
                    isRoundFromStart(*Named, Depth)))
        return true;
    return anyPassedFor(Held, Body,
                        [&](const Expr &Argument, const FunctionBody &Caller) {
                          return isRound(Argument, Caller, Depth + 1);
                        });
  }

  bool hasRound(const Expr &Object, const FieldDecl &Field,
                const FunctionBody &Body, unsigned Depth) {
    if (Depth > Deepest || !Seen.insert(&Object).second)
      return false;
    const Expr *Bare = Object.IgnoreUnlessSpelledInSource();
    const auto *Variable = dyn_cast_or_null<VarDecl>(namedDecl(*Bare));
    const auto *List = dyn_cast<InitListExpr>(
        Variable && Variable->isLocalVarDecl() && Variable->getInit()
            ? Variable->getInit()->IgnoreImplicit()
            : Bare);
    return isTreated(Body.uses(Field), Body, Depth) ||
           (List && Field.getFieldIndex() < List->getNumInits() &&
            isRound(*List->getInit(Field.getFieldIndex()), Body, Depth + 1)) ||
           anyPassedFor(*Bare, Body,
                        [&](const Expr &Argument, const FunctionBody &Caller) {
                          return hasRound(Argument, Field, Caller, Depth + 1);
                        });
  }

private:
  bool rounds(const BinaryOperator &Binary, const FunctionBody &Body) {
    const BinaryOperatorKind Kind =
        Binary.isCompoundAssignmentOp()
            ? BinaryOperator::getOpForCompoundAssignment(Binary.getOpcode())
            : Binary.getOpcode();
    // A quotient that is multiplied again is rounded to whatever the step is.
    return Kind == BO_And || Kind == BO_Shl ||
           (Kind == BO_Mul &&
            llvm::any_of(Binary.children(), [&](const Stmt *Factor) {
              const Expr &Held = Body.resolved(*cast<Expr>(Factor));
              return constantValue(Held, Code.Context) ||
                     operatorOf(&Held) == OO_Slash;
            }));
  }

  bool returnsRound(const CallExpr &Call, unsigned Depth) {
    if (llvm::any_of(wordsOf(calleeName(Call)), [](StringRef Word) {
          return llvm::is_contained({"round", "roundup", "align", "aligned",
                                     "pad", "padded", "multiple", "pow2",
                                     "power"},
                                    Word);
        }))
      return true;
    const FunctionDecl *Helper = Call.getDirectCallee()
                                     ? Call.getDirectCallee()->getDefinition()
                                     : nullptr;
    return Helper && isProjectCode(Helper->getLocation(), Code.SM) &&
           anyStatement(Helper->getBody(), [&](const Stmt &S) {
             const auto *Return = dyn_cast<ReturnStmt>(&S);
             return Return && Return->getRetValue() &&
                    isRound(*Return->getRetValue(), Code.bodyOf(*Helper),
                            Depth + 1);
           });
  }

  /// Whether the function rounds it, tests it, or picks its cases.
  bool isTreated(ArrayRef<const Expr *> Uses, const FunctionBody &Body,
                 unsigned Depth) {
    return llvm::any_of(Uses.take_front(MostUses), [&](const Expr *Use) {
      if (isa_and_nonnull<SwitchStmt>(Body.user(*Use)) ||
          (Block && Body.contains(*Block, *Use)))
        return true;
      const auto *Binary = dyn_cast_or_null<BinaryOperator>(Body.user(*Use));
      if (!Binary)
        return false;
      if (Binary->isAssignmentOp())
        return Body.contains(*Binary->getLHS(), *Use) &&
               (Binary->getOpcode() == BO_Assign
                    ? isRound(*Binary->getRHS(), Body, Depth + 1)
                    : rounds(*Binary, Body));
      return Binary->getOpcode() == BO_Rem || Binary->getOpcode() == BO_And ||
             (Binary->isEqualityOp() &&
              constantValue(*Binary->getRHS(), Code.Context).value_or(0) > 1);
    });
  }

  /// Whether it is a field that a constructor sees to.
  bool isRoundFromStart(const ValueDecl &Named, unsigned Depth) {
    const auto *Class = isa<FieldDecl>(Named)
                            ? dyn_cast<CXXRecordDecl>(Named.getDeclContext())
                            : nullptr;
    return Class &&
           llvm::any_of(
               Class->ctors(), [&](const CXXConstructorDecl *Declared) {
                 const auto *Defined = cast_or_null<CXXConstructorDecl>(
                     Declared->getDefinition());
                 if (!Defined || !Defined->getBody() || Defined->isImplicit())
                   return false;
                 const FunctionBody &Body = Code.bodyOf(*Defined);
                 return isTreated(Body.uses(Named), Body, Depth + 1) ||
                        llvm::any_of(Defined->inits(),
                                     [&](const CXXCtorInitializer *One) {
                                       return One->getMember() == &Named &&
                                              isRound(*One->getInit(), Body,
                                                      Depth + 1);
                                     });
               });
  }

  bool anyPassedFor(
      const Expr &Name, const FunctionBody &Body,
      llvm::function_ref<bool(const Expr &, const FunctionBody &)> Matches) {
    const auto *Given = dyn_cast_or_null<ParmVarDecl>(namedDecl(Name));
    if (!Given || Given->getDeclContext() != &Body.function())
      return false;
    const unsigned Index = Given->getFunctionScopeIndex();
    return llvm::any_of(
        Code.ranges().callersOf(Body.function()).take_front(MostCallers),
        [&](const Occurrence<CallExpr> &Call) {
          return Index < Call.At->getNumArgs() &&
                 Matches(*Call.At->getArg(Index), *Call.Body);
        });
  }

  const Expr *Block;
  Program &Code;
  llvm::DenseSet<const Expr *> Seen;
};

} // namespace

bool isRoundArgument(const LaunchSite &Launch, unsigned Index,
                     const FieldDecl *Field, Program &Code) {
  if (!Launch.FirstArgument)
    return Launch.Call != nullptr;
  Index += *Launch.FirstArgument;
  if (Index >= Launch.Call->getNumArgs())
    return false;
  RoundingFinder Finder(Launch.Block, Code);
  const Expr &Argument = *Launch.Call->getArg(Index);
  return Field ? Finder.hasRound(Argument, *Field, *Launch.Body, 0)
               : Finder.isRound(Argument, *Launch.Body, 0);
}

} // namespace clang::tidy::cuda
