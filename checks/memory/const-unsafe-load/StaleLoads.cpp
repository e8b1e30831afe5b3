#include "checks/base/check/EventNotes.h"
#include "checks/base/flow/trace/Stepper.h"
#include "checks/memory/const-unsafe-load/Findings.h"

namespace clang::tidy::cuda {
namespace {

constexpr Violation StaleLoad{"stale-load",
                              "read-only load of memory that this kernel has "
                              "written; it may return the old value"};

/// Whether a reference is bound to the result. Bound to the memory instead, it
/// would follow later writes.
bool isReferredTo(const CallExpr &Call, const FunctionBody &Body) {
  bool IsTemporary = false;
  const Stmt *User = Body.parent(Call);
  for (; isa_and_nonnull<MaterializeTemporaryExpr, ParenExpr, MemberExpr,
                         ConditionalOperator, CastExpr>(User);
       User = Body.parent(*User)) {
    if (isa<CastExpr>(User) && cast<CastExpr>(User)->getCastKind() != CK_NoOp)
      return false;
    IsTemporary |= isa<MaterializeTemporaryExpr>(User);
  }
  const FunctionDecl *Taker = nullptr;
  if (const auto *Made = dyn_cast_or_null<CXXConstructExpr>(User))
    Taker = Made->getConstructor();
  else if (const auto *Other = dyn_cast_or_null<CallExpr>(User))
    Taker = Other->getDirectCallee();
  return IsTemporary && !(Taker && Taker->isTrivial());
}

/// Turns `__ldg(&p[i])` into `p[i]`, and any other into a dereference.
void dereference(const CallExpr &Call, const FunctionBody &Body, Program &Code,
                 FixBuilder &Repair) {
  const SourceRange Name = CalleeName(Call).Name;
  const CharSourceRange Written = Code.Places.writtenRange(Name);
  if (Written.isInvalid() || isReferredTo(Call, Body)) {
    Repair.abandon();
    return;
  }

  const Expr &Address = *Call.getArg(0)->IgnoreImpCasts();
  const auto *Taken = dyn_cast<UnaryOperator>(&Address);
  if (Taken && Taken->getOpcode() == UO_AddrOf &&
      bindsTightly(*Taken->getSubExpr()) &&
      Taken->getOperatorLoc().isMacroID() == Call.getRParenLoc().isMacroID()) {
    Repair.removeUpTo(Name, Taken->getSubExpr()->getSourceRange());
    Repair.removeAfter(Taken->getSubExpr()->getSourceRange(),
                       Call.getRParenLoc());
    return;
  }
  // `a/*p` would open a comment.
  const bool FollowsSlash =
      *Code.SM.getCharacterData(Written.getBegin().getLocWithOffset(-1)) == '/';
  const Stmt *User = Body.parent(Call);
  while (isa_and_nonnull<MaterializeTemporaryExpr, ImplicitCastExpr>(User))
    User = Body.parent(*User);
  const bool NeedsParentheses =
      FollowsSlash || isa_and_nonnull<MemberExpr>(User);
  if (isa<DeclRefExpr>(Address) && !Address.getBeginLoc().isMacroID()) {
    Repair.replace(Written.getBegin(), Address.getBeginLoc(),
                   NeedsParentheses ? "(*" : "*");
    if (!NeedsParentheses)
      Repair.removeAfter(Address.getSourceRange(), Call.getRParenLoc());
    return;
  }
  Repair.replace(Name, NeedsParentheses ? "(*" : "*");
  if (NeedsParentheses)
    Repair.insertAfter(Call.getRParenLoc(), ")");
}

void makeCoherent(const CallExpr &Call, const FunctionBody &Body, Program &Code,
                  FixBuilder &Repair) {
  const FunctionDecl &Callee = *Call.getDirectCallee();
  if (nameOf(Callee) == "__ldg") {
    dereference(Call, Body, Code, Repair);
    return;
  }
  const ArrayRef<TemplateArgumentLoc> Arguments = CalleeName(Call).Arguments;
  const DeclRefExpr *Modifier =
      Arguments.empty() ? nullptr : spelledEnumerator(Arguments[0]);
  // Even a mutable pointer may be const in another instantiation, or once its
  // cast is gone.
  if (threadLoadRejectsConst(Callee))
    useRuntimeThreadLoad(Call, "LOAD_DEFAULT", Repair);
  else if (Modifier && Modifier->getLocation().isMacroID() ==
                           Call.getRParenLoc().isMacroID())
    Repair.replace(SourceRange(Modifier->getLocation()), "LOAD_DEFAULT");
  else
    Repair.abandon();
}

/// An earlier write whose value the read likely sees.
const Event *findWrite(const Event &Read, Trace &Run) {
  // After a barrier, another thread's branch counts too.
  Sources Ignored = 0;
  const Event *Found = nullptr;
  for (const Event &Write : llvm::reverse(ArrayRef(Run.Events.data(), &Read))) {
    Ignored |= Write.mayOrderBlock() ? MayVary : 0;
    if (Write.isAccess() && Write.Kind != Event::Read &&
        Write.Address->Base == Read.Address->Base &&
        meets(Write, Read, Run.Build) && Run.canRunBoth(Write, Read, Ignored))
      Found = &Write;
  }
  return Found;
}

std::vector<SourceLocation> callsLeadingTo(const Event &One) {
  std::vector<SourceLocation> Calls;
  for (const Activation *In = One.In; In->Caller; In = In->Caller)
    Calls.push_back(In->Call->getExprLoc());
  return Calls;
}

} // namespace

void findStaleLoads(Unit &Code) {
  std::vector<Draft> Stale;
  // For each load, the chains of calls that reach it, and whether it is stale
  // there.
  std::map<SourceLocation, std::map<std::vector<SourceLocation>, bool>> Paths;
  Reach Loads([](const Stmt &S) {
    const auto *Call = dyn_cast<CallExpr>(&S);
    return (Call && Call->getDirectCallee() &&
            isReadOnlyLoad(*Call->getDirectCallee())) ||
           (isa<GCCAsmStmt>(S) && isReadOnlyLoad(cast<GCCAsmStmt>(S)));
  });
  for (const FunctionDecl *Entry : Code.sampleOfFunctions()) {
    if (!mayRunOnDevice(*Entry) || Entry->isDependentContext() ||
        !Loads.from(*Entry))
      continue;
    // A library's iterator may hold the load.
    const std::unique_ptr<Trace> Run =
        Stepper::run(*Entry, Stepper::IntoLibraries);
    for (const Event &Read : Run->Events) {
      if (!Read.IsReadOnly)
        continue;
      const Event *Write = findWrite(Read, *Run);
      if (Entry->hasAttr<CUDAGlobalAttr>())
        Paths[Read.Loc][callsLeadingTo(Read)] |= Write != nullptr;
      if (!Write)
        continue;
      Draft &Found = Stale.emplace_back(Code, StaleLoad, Read.inUserCode());
      Found.note(Write->inUserCode(), "the memory is written here");
      if (const SourceLocation Call = placeBeside(Read, *Write);
          Call != Found.Loc && isProjectCode(Call, Code.SM))
        Found.note(Call, "and loaded by way of this call");
      if (const auto *Load = dyn_cast<CallExpr>(Read.Source);
          Load && Found.Loc == Load->getExprLoc())
        makeCoherent(*Load, Code.bodyOf(*Read.In->Function), Code,
                     Found.Repair);
    }
  }
  for (Draft &Found : Stale) {
    if (llvm::any_of(Paths[Found.Loc], [](const auto &Path) {
          return !Path.first.empty() && !Path.second;
        }))
      Found.suggest(Found.Loc, "use a coherent load; it may slow the other "
                               "callers, whose memory is read-only");
    Code.report(std::move(Found));
  }
}

} // namespace clang::tidy::cuda
