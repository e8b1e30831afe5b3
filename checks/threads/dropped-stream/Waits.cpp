#include "checks/threads/dropped-stream/Waits.h"

namespace clang::tidy::cuda {

/// Each call looks at those around it, up to this many statements away.
constexpr size_t Farthest = 400;

static StringRef nameOfCall(const Stmt *S) {
  return isa_and_nonnull<CallExpr>(S) ? calleeName(*cast<CallExpr>(S)) : "";
}

static bool names(const Stmt *S, const ParmVarDecl &Stream) {
  return isa<DeclRefExpr>(S) && cast<DeclRefExpr>(S)->getDecl() == &Stream;
}

static bool hasOnlyNewBuffers(const CallExpr &Call, const FunctionBody &Body) {
  const auto IsNew = [&](const Expr *Argument) {
    const ValueDecl *Buffer = namedDecl(*Argument->IgnoreParenCasts());
    return Buffer && llvm::any_of(Body.uses(*Buffer), [&](const Expr *Use) {
             const CallExpr *User = Body.callGiven(*Use);

             return nameOfCall(User) == "cudaMalloc" &&
                    Body.dominates(*User, Call);
           });
  };
  const auto MayBeBuffer = [](const Expr *Argument) {
    return !Argument->isDefaultArgument() &&
           !Argument->getType()->isArithmeticType();
  };
  auto Buffers = llvm::make_filter_range(Call.arguments(), MayBeBuffer);
  return !Buffers.empty() && llvm::all_of(Buffers, IsNew);
}

bool isOrderedByWaits(const CallExpr &Call, const ParmVarDecl &Stream,
                      Program &Code) {
  const auto *Owner = dyn_cast<FunctionDecl>(Stream.getDeclContext());
  if (!Owner || !Owner->doesThisDeclarationHaveABody())
    return false;
  const FunctionBody &Body = Code.bodyOf(*Owner);
  const ArrayRef<const Stmt *> All = Body.statements();
  const size_t At =
      llvm::partition_point(
          All, [&](const Stmt *S) { return Body.precedes(*S, Call); }) -
      All.begin();

  // The nearest wait, or use of the stream, on either side.
  const auto Before = llvm::reverse(All.take_front(At).take_back(Farthest));
  const auto Last = llvm::find_if(Before, [&](const Stmt *S) {
    return names(S, Stream) || nameOfCall(S) == "cudaDeviceSynchronize";
  });
  const Stmt *Earlier = Last == Before.end()   ? nullptr
                        : names(*Last, Stream) ? Body.user(*cast<Expr>(*Last))
                                               : *Last;
  if (nameOfCall(Earlier) == "cudaStreamDestroy" &&
      Body.dominates(*Earlier, Call))
    return true;
  const ArrayRef<const Stmt *> After = All.drop_front(At).take_front(Farthest);
  const auto *Next = llvm::find_if(After, [&](const Stmt *S) {
    return names(S, Stream) ||
           llvm::is_contained({"cudaDeviceSynchronize", "cudaMemcpy"},
                              nameOfCall(S));
  });
  return Next != After.end() && !names(*Next, Stream) &&
         (Earlier ? nameOfCall(Earlier).ends_with("Synchronize")
                  : hasOnlyNewBuffers(Call, Body));
}

} // namespace clang::tidy::cuda
