#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/memory/const-unsafe-load/Findings.h"
#include "checks/memory/const-unsafe-load/PointerUses.h"

namespace clang::tidy::cuda {
namespace {

constexpr Violation CastsConstAway{
    "const-cast", "const is cast away to feed '{0}', which only reads"};

bool dropsConst(const ExplicitCastExpr &Cast) {
  if (!pointsToMutable(Cast.getTypeAsWritten()))
    return false;
  const Expr *Operand = Cast.getSubExprAsWritten()->IgnoreParens();
  while (isa<ExplicitCastExpr>(Operand) && Operand->getType()->isIntegerType())
    Operand =
        cast<ExplicitCastExpr>(Operand)->getSubExprAsWritten()->IgnoreParens();
  return pointsToConst(pointerTypeOf(*Operand));
}

/// Switches to the runtime's load where the library's cannot take const.
void letLoadTakeConst(const CallExpr &Call, const FunctionDecl &Callee,
                      FixBuilder &Repair) {
  const CalleeName Written(Call);
  if (Written.isGivenPointer())
    Repair.abandon();

  if (nameOf(Callee) == "ThreadLoad" && threadLoadRejectsConst(Callee)) {
    const DeclRefExpr *Modifier = Written.Arguments.empty()
                                      ? nullptr
                                      : spelledEnumerator(Written.Arguments[0]);
    const StringRef Name = Modifier ? Modifier->getDecl()->getName() : "";
    if (!Modifier || Name == "LOAD_DEFAULT" || Name == "LOAD_VOLATILE")
      useRuntimeThreadLoad(Call, Name, Repair);
  } else if (nameOf(Callee) == "LoadDirectBlockedVectorized" &&
             pointsToMutable(Callee.getParamDecl(1)->getType())) {
    Repair.replace(Written.Name, "cufetch::loadBlocked");
    if (Written.RAngle.isValid())
      Repair.removeAfter(Written.Name, Written.RAngle);
    Repair.include(LoadHeader, Written.Name.getBegin());
  }
}

void examine(const ExplicitCastExpr &Cast, const FunctionBody &Body,
             Unit &Code) {
  PointerUses Uses(Code, /*StopAtLibrary=*/true);
  if (!Uses.onlyReads(Cast, Body) || !Uses.Needs.empty())
    return;
  // What a generic callee does with its iterator is its own affair.
  const bool IsPassedOn = Uses.Loads.remove_if([&](const CallExpr *Load) {
    return !Body.contains(*Body.function().getBody(), *Load);
  });
  if (Uses.Loads.empty())
    return;

  const auto CalleeOf = [&](const CallExpr *Load) {
    return possibleCallees(*Load, Code.Context).front();
  };
  const FunctionDecl &First = *CalleeOf(Uses.Loads.front());
  const auto *Method = dyn_cast<CXXMethodDecl>(&First);
  Draft Found(Code, CastsConstAway, Cast.getBeginLoc(),
              ((Method ? Method->getParent()->getName() + "::" : Twine()) +
               First.getName())
                  .str());
  Found.IsInTemplate = Body.function().isDependentContext();
  Found.Repair = Uses.Repair;
  for (const CallExpr *Load : Uses.Loads)
    letLoadTakeConst(*Load, *CalleeOf(Load), Found.Repair);
  if (IsPassedOn)
    Found.Repair.abandon();
  Code.report(std::move(Found));
}

} // namespace

void findConstCasts(Unit &Code) {
  llvm::SetVector<const FunctionBody *> Bodies;
  for (const auto &[Call, Body] :
       Code.callsMatching([](const FunctionDecl &Callee) {
         const std::optional<LibraryAccess> Access = libraryAccess(Callee);
         return Access && !Access->IsStore;
       }))
    Bodies.insert(Body);
  for (const FunctionBody *Body : Bodies)
    for (const Stmt *S : Body->statements())
      if (const auto *Cast = dyn_cast<ExplicitCastExpr>(S);
          Cast && dropsConst(*Cast))
        examine(*Cast, *Body, Code);
}

} // namespace clang::tidy::cuda
