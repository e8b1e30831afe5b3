#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/memory/const-unsafe-load/Findings.h"
#include "checks/memory/const-unsafe-load/PointerUses.h"

namespace clang::tidy::cuda {
namespace {

constexpr Violation CastsConstAway{
    "const-cast", "const is cast away to feed '{0}', which only reads"},
    CastsOnHost{
        "host-cast",
        "const is cast away for '{0}', which only reads through this argument"};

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

/// CUB names its inputs so, and takes any iterator for them.
bool isInputOfAlgorithm(const ParmVarDecl &Parameter,
                        const FunctionDecl &Callee) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const SmallVector<std::string> Words = wordsOf(nameOf(Parameter));
  return Method && isInNamespace(Callee, "cub") &&
         nameOf(*Method->getParent()).starts_with("Device") &&
         (llvm::is_contained(Words, "in") ||
          llvm::is_contained(Words, "input")) &&
         !llvm::is_contained(Words, "out") &&
         asWritten(Callee)->getNumParams() == Callee.getNumParams() &&
         asWritten(Callee)
             ->getParamDecl(Parameter.getFunctionScopeIndex())
             ->getType()
             ->isTemplateTypeParmType();
}

/// As from `const void **` to `void **`.
bool dropsInnerConst(const ExplicitCastExpr &Cast) {
  const QualType From = Cast.getSubExprAsWritten()->getType(),
                 To = Cast.getType();
  return From->isPointerType() && To->isPointerType() &&
         pointsToConst(From->getPointeeType()) &&
         pointsToMutable(To->getPointeeType());
}

bool mayOnlyRead(const FunctionDecl &Callee) {
  return Callee.hasAttr<CUDAGlobalAttr>() ||
         (isa<CXXMethodDecl>(Callee) && isInNamespace(Callee, "cub"));
}

void examineArgument(const ExplicitCastExpr &Cast, const ParmVarDecl &Parameter,
                     const FunctionDecl &Callee, Unit &Code) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  if (Method ? !isInputOfAlgorithm(Parameter, Callee)
             : !pointsToMutable(Parameter.getType()) || !Callee.getBody())
    return;
  if (!Method) {
    const auto OnlyReads = [&](const FunctionDecl *Kernel) {
      const FunctionDecl *Definition = Kernel->getDefinition();
      PointerUses Uses(Code, /*StopAtLibrary=*/true);
      return !Definition || !Definition->getBody() ||
             Parameter.getFunctionScopeIndex() >= Definition->getNumParams() ||
             (Uses.onlyReads(
                  *Definition->getParamDecl(Parameter.getFunctionScopeIndex()),
                  Code.bodyOf(*Definition)) &&
              Uses.Needs.empty() &&
              (Kernel != &Callee || Uses.Reads || !Uses.Loads.empty()));
    };
    // The instances share the parameter.
    if (!OnlyReads(&Callee) ||
        (Callee.getPrimaryTemplate() &&
         !llvm::all_of(Callee.getPrimaryTemplate()->specializations(),
                       OnlyReads)))
      return;
  }
  Draft Found(Code, CastsOnHost, Cast.getBeginLoc(),
              ((Method ? Method->getParent()->getName() + "::" : Twine()) +
               nameOf(Callee))
                  .str());
  if (!Method)
    Found.note(Parameter.getLocation(), "let this parameter point to const");
  Code.report(std::move(Found));
}

} // namespace

void findHostCasts(Unit &Code) {
  for (const auto &[Call, Body] : Code.callsOfKind(mayOnlyRead)) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee || isa<CXXOperatorCallExpr>(Call))
      continue;
    if (Callee->hasAttr<CUDAGlobalAttr>() && Callee->getDefinition())
      Callee = Callee->getDefinition();
    for (const auto &[Argument, Parameter] :
         llvm::zip(Call->arguments(), Callee->parameters())) {
      const Expr *Bare = Argument->IgnoreParenImpCasts();
      const Expr *Held = Body->onlyValueOf(*Bare);
      // A variable that is used again may be written through there.
      if (Held && Body->uses(*namedDecl(*Bare)).size() == 1)
        Bare = Held->IgnoreParenImpCasts();
      if (const auto *Cast = dyn_cast<ExplicitCastExpr>(Bare);
          Cast && (dropsConst(*Cast) ||
                   (isa<CXXMethodDecl>(Callee) && dropsInnerConst(*Cast))))
        examineArgument(*Cast, *Parameter, *Callee, Code);
    }
  }
}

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
