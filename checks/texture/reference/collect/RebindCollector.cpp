#include "checks/texture/reference/collect/RebindCollector.h"
#include "checks/base/cuda/TextureApi.h"

namespace clang::tidy::cuda::texture {

/// The `do` that wraps a macro's statements runs once.
static bool repeats(const Stmt *Outer, const ASTContext &Context) {
  if (const auto *Wrapper = dyn_cast_or_null<DoStmt>(Outer))
    return constantValue(*Wrapper->getCond(), Context) != 0;
  return isa_and_nonnull<ForStmt, WhileStmt, CXXForRangeStmt>(Outer);
}

void RebindCollector::visit(const CallExpr &Invocation,
                            const Surroundings &Around) {
  const FunctionDecl *Callee = Invocation.getDirectCallee(),
                     *Caller = Around.function();
  if (!Caller || Around.isOnDevice() ||
      !isProjectCode(Caller->getLocation(), Out.SM))
    return;
  if (const ArrayRef<const Expr *> Shape = launchArguments(Invocation);
      !Shape.empty()) {
    Out.Facts.LaunchesOnStream |=
        Shape.size() == 4 &&
        !isa<IntegerLiteral, GNUNullExpr, CXXNullPtrLiteralExpr>(
            Shape[3]->IgnoreParenCasts());
    return;
  }
  if (!Callee)
    return;
  const StringRef From =
      llvm::any_of(Around.Statements,
                   [&](const Stmt *One) { return repeats(One, Out.Context); })
          ? ""
      : nameOf(*Caller).empty() ? "?"
                                : nameOf(*Caller);
  const bool IsProjects = isProjectCode(Callee->getLocation(), Out.SM);
  if (IsProjects && Callee->getIdentifier())
    Calls.emplace(From, Callee->getName());
  // A helper that is given a texture is taken to bind it.
  if (IsProjects || nameOf(*Callee).starts_with("cudaBind"))
    for (const Expr *Argument : Invocation.arguments())
      if (refersToLegacyClass(Argument->getType()))
        Out.Facts.Binds.push_back(
            {Handlers.nodeOf(Argument), From.str(),
             Out.Places.reported(Argument->getExprLoc())});
}

void RebindCollector::finish() {
  for (const auto &[Caller, Callee] : Calls)
    Out.Facts.HostCalls.emplace_back(Caller, Callee);
}

} // namespace clang::tidy::cuda::texture
