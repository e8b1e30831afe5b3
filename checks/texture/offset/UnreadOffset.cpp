#include "checks/base/flow/Alignment.h"
#include "checks/base/flow/Allocation.h"
#include "checks/texture/offset/Findings.h"

namespace clang::tidy::cuda {
namespace {

constexpr Violation UnreadOffset{
    "unread-offset", "'{0}' receives the bind's offset and is never read; with "
                     "an unaligned pointer, each fetch reads the wrong texel"};

/// Whether this use gives the variable a new value without reading the old.
bool overwrites(const Expr &Use, const FunctionBody &Body,
                ArrayRef<Bind> Binds) {
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(Body.user(Use));
  return (Binary && Binary->getOpcode() == BO_Assign && Body.mayChange(Use)) ||
         llvm::any_of(Binds, [&](const Bind &Other) {
           return addressedBy(Other.offset()) == &Use;
         });
}

bool isDiscarded(const Expr &Use, const FunctionBody &Body) {
  const auto *Cast = dyn_cast_or_null<ExplicitCastExpr>(Body.user(Use));
  return Cast && Cast->getType()->isVoidType();
}

/// Whether the function spells the name where the AST has no use of it: in an
/// inactive branch, or in an `assert` that is switched off.
bool hasHiddenUse(const VarDecl &Offset, const Bind &Use, Program &Code) {
  std::set<Place> Known;
  for (const Expr *Name : Use.Body->uses(Offset))
    Known.insert(Code.Places.reported(Name->getExprLoc()));
  return llvm::any_of(
      Code.spellings(Offset.getName(),
                     {Code.SM.getFileLoc(Use.Call->getRParenLoc()),
                      Use.Body->function().getEndLoc()}),
      [&](Cursor At) { return !Known.count(Place::of(At)) && !At.isMember(); });
}

bool isNeverRead(const VarDecl &Offset, const Bind &Use, ArrayRef<Bind> Binds,
                 Program &Code) {
  const FunctionBody &Body = *Use.Body;
  if (Offset.getType()->isReferenceType() || hasHiddenUse(Offset, Use, Code) ||
      (!Offset.hasLocalStorage() && Offset.isExternallyVisible()))
    return false;
  if (!Offset.hasLocalStorage())
    return isInMainSource(Offset.getLocation(), Code.SM) &&
           Code.inactiveSpellings(Offset.getName()).empty() &&
           llvm::all_of(Code.usesOf(Offset),
                        [&](const Occurrence<Expr> &Other) {
                          return overwrites(*Other.At, *Other.Body, Binds);
                        });

  const auto Reads = [&](const Expr *Other) {
    return !overwrites(*Other, Body, Binds) && !isDiscarded(*Other, Body);
  };
  // An earlier use may read it in the next iteration, or through an address.
  for (const Expr *Other : Body.uses(Offset))
    if (Body.precedes(*Other, *Use.Call) && Reads(Other) &&
        (Body.shareLoop(*Other, *Use.Call) || Body.mayChange(*Other)))
      return false;
  const Expr *Replaced = nullptr;
  for (const Expr *Other : Body.uses(Offset)) {
    if (!Body.precedes(*Use.Call, *Other) || Body.contains(*Use.Call, *Other))
      continue;
    if (Reads(Other) && !(Replaced && Body.dominates(*Use.Call, *Replaced) &&
                          Body.dominates(*Replaced, *Other) &&
                          !Body.contains(*Body.user(*Replaced), *Other)))
      return false;
    if (overwrites(*Other, Body, Binds))
      Replaced = Other;
  }
  return true;
}

} // namespace

void findUnreadOffset(const Bind &Use, ArrayRef<Bind> Binds, unsigned Alignment,
                      Unit &Code) {
  const Expr *Target = addressedBy(Use.offset());
  const auto *Offset =
      Target ? dyn_cast_or_null<VarDecl>(namedDecl(*Target)) : nullptr;
  const bool IsAskedForLater = llvm::any_of(Binds, [&](const Bind &Other) {
    return Other.Kind == Bind::OffsetQuery &&
           (Other.texture() == Use.texture() || Other.Texel.isNull() ||
            Use.Texel.isNull());
  });
  if (!Offset || IsAskedForLater || !isNeverRead(*Offset, Use, Binds, Code))
    return;
  // The offset of a whole allocation is 0.
  if (const auto Source = findAllocation(Use, Code);
      Source && Source->IsAligned)
    return;

  Draft Found(Code, UnreadOffset, Use.offset().getBeginLoc(),
              Offset->getName());
  Found.IsInTemplate = Use.isInTemplate();
  // With null, this bind is known to fail.
  if (const Expr *Step = findUnalignedStep(Use, Alignment, Code)) {
    Found.note(Step->getExprLoc(),
               "the pointer moves into its buffer here; divide the offset by "
               "the size of a texel, and add it to the index of each fetch");
    return Code.report(std::move(Found));
  }
  Found.suggest(Use.offset().getBeginLoc(),
                "add the offset to each fetch, or pass null so that such a "
                "bind fails");
  const LangOptions &Language = Code.Context.getLangOpts();
  Found.Repair.replace(Use.offset().getSourceRange(),
                       Language.CPlusPlus11 ? "nullptr" : "NULL");
  if (!Use.IsEditable)
    Found.Repair.abandon();
  Code.report(std::move(Found));
}

} // namespace clang::tidy::cuda
