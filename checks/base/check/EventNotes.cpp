#include "checks/base/check/EventNotes.h"

namespace clang::tidy::cuda {

void noteEvent(Draft &Found, const Event &One, SourceLocation Call,
               const Twine &Text) {
  Found.note(One.inUserCode(), Text);
  if (Call != One.inUserCode() && Call != Found.Loc)
    Found.note(Call, "by way of this call");
}

/// The expression by which the event shows in `Outer`.
static const Expr *sourceIn(const Event &One, const Activation &Outer) {
  const Expr *Source = One.Source;
  for (const Activation *Call = One.In; Call != &Outer; Call = Call->Caller)
    Source = Call->Call;
  return Source;
}

/// The statement of a block that holds `Later`, and that all threads reach.
static const Stmt *findUniformStatement(const Event &Later,
                                        const Activation &Common, Unit &Code) {
  const FunctionBody &Body = Code.bodyOf(*Common.Function);
  SmallVector<SourceLocation> Tests;
  for (const Path *Step = Later.When; Step; Step = Step->Outer) {
    if (!(Step->Condition->From & MayVary) || Step->Kind == Path::Exit ||
        Step->In->Depth > Common.Depth)
      continue;
    if (Step->In != &Common || Step->Kind > Path::LoopTest)
      return nullptr;
    Tests.push_back(Code.SM.getFileLoc(Step->Loc));
  }
  const Stmt *S = sourceIn(Later, Common);
  for (; S; S = Body.parent(*S))
    if (isa_and_nonnull<CompoundStmt>(Body.parent(*S)) &&
        llvm::all_of(Tests, [&](SourceLocation Test) {
          return Code.SM.getExpansionRange(S->getSourceRange())
              .getAsRange()
              .fullyContains(Test);
        }))
      break;
  return S;
}

bool suggestBarrier(Draft &Found, const Event &Earlier, const Event &Later,
                    Unit &Code) {
  const Activation &Common = commonCall(*Earlier.In, *Later.In);
  const Stmt *S = findUniformStatement(Later, Common, Code);
  const Expr *First = sourceIn(Earlier, Common);
  // In a loop, the statement's last run may be the earlier event.
  if (!S || !First || isa<SwitchCase, LabelStmt>(S) ||
      (Code.bodyOf(*Common.Function).contains(*S, *First) &&
       (First != sourceIn(Later, Common) || !isa<Expr, DeclStmt>(S))))
    return false;
  Found.suggest(S->getBeginLoc(), "a barrier is missing before this");
  // Another caller of a helper may lack some threads.
  for (const Activation *In = &Common; In; In = In->Caller)
    if (In->Caller ? Code.callsTo(*In->Function).size() > 1
                   : !In->Function->hasAttr<CUDAGlobalAttr>())
      return true;
  const Cursor At = Code.Places.token(S->getBeginLoc());
  if (!At || !Code.Places.isPlain(S->getBeginLoc()))
    return true;
  const StringRef Before =
      At.file().text().slice(At.file().lineStart(At->Offset), At->Offset);
  Found.Repair.insertBefore(
      S->getBeginLoc(),
      "__syncthreads();" +
          (Before.trim().empty()
               ? (At.file().newlineAt(At->Offset) + Before).str()
               : " "));
  return true;
}

} // namespace clang::tidy::cuda
