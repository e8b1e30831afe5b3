#include "tool/engine/BrokenBodies.h"
#include "checks/base/flow/Expressions.h"
#include "checks/base/flow/Search.h"
#include "checks/base/frontend/SharedPreamble.h"
#include "checks/base/source/Ownership.h"
#include "clang/AST/ASTLambda.h"

namespace clang::tidy::cuda::tool {
namespace {

/// A template's instantiations share its range.
struct Body {
  SourceRange Range;
  bool RunsOnDeviceAlone = false, IsLambda = false;
  std::vector<FunctionDecl *> Functions = {};
};

/// Clang is silent about a use of what an earlier error has made invalid.
bool isDamaged(const Stmt &Part) {
  const auto *Declaration = dyn_cast<DeclStmt>(&Part);
  return isa<RecoveryExpr>(Part) ||
         (Declaration && llvm::any_of(Declaration->decls(),
                                      std::mem_fn(&Decl::isInvalidDecl)));
}

std::vector<Body> findBodies(ASTContext &Context) {
  const SourceManager &SM = Context.getSourceManager();
  llvm::MapVector<SourceLocation, Body> ByStart;
  const auto Add = [&](const FunctionDecl &Function) {
    if (!Function.doesThisDeclarationHaveABody() || !Function.getBody() ||
        Function.isDefaulted())
      return;
    const Stmt &Text = *Function.getBody();
    Body &Own = ByStart[Text.getBeginLoc()];
    Own.Range = SM.getExpansionRange(Text.getSourceRange()).getAsRange();
    Own.RunsOnDeviceAlone = runsOnDeviceAlone(Function);
    Own.IsLambda = isLambdaCallOperator(&Function);
    Own.Functions.push_back(const_cast<FunctionDecl *>(&Function));
  };
  Search Walk(Context);
  Walk.Enters = [&](const Decl &D) {
    return isProjectCode(D.getLocation(), SM);
  };
  Walk.on<FunctionDecl>(Add);
  Walk.on<LambdaExpr>(
      [&](const LambdaExpr &Lambda) { Add(*Lambda.getCallOperator()); });
  Walk.run(parsedDeclarations(Context));
  const auto All = llvm::make_second_range(ByStart);
  return {All.begin(), All.end()};
}

} // namespace

BrokenBodies::BrokenBodies(ASTContext &Context, ArrayRef<ErrorTrail> Errors)
    : SM(Context.getSourceManager()) {
  const std::vector<Body> Bodies = findBodies(Context);
  llvm::SetVector<const Body *> Blamed;
  for (const ErrorTrail &Trail : Errors) {
    const Body *First = nullptr;
    bool IsOnDevice = false;
    for (const SourceLocation Step : Trail)
      for (const Body &One : Bodies)
        if (const SourceLocation Loc = SM.getExpansionLoc(Step);
            One.Range.getBegin() <= Loc && Loc <= One.Range.getEnd()) {
          IsOnDevice |= One.RunsOnDeviceAlone;
          if (!First && !One.IsLambda)
            First = &One;
        }
    InDeviceCode.push_back(IsOnDevice && First);
    HoldAll &= First != nullptr;
    if (First)
      Blamed.insert(First);
  }
  for (const Body &One : Bodies)
    if (!One.IsLambda &&
        (Blamed.contains(&One) ||
         llvm::any_of(One.Functions, [](const FunctionDecl *Function) {
           return anyStatement(Function->getBody(), isDamaged);
         })))
      llvm::append_range(Broken, One.Functions);
}

void BrokenBodies::drop(ParseNotes &Notes) const {
  Notes.AreErrorsSkipped = true;
  for (FunctionDecl *Function : Broken) {
    const Stmt *Text = Function->getBody();
    if (!Text)
      continue;
    const SourceRange Range =
        SM.getExpansionRange(Text->getSourceRange()).getAsRange();
    if (SM.isWrittenInSameFile(Range.getBegin(), Range.getEnd()) &&
        !llvm::is_contained(Notes.Skipped, Range))
      Notes.Skipped.push_back(Range);
    Function->setBody(nullptr);
  }
}

} // namespace clang::tidy::cuda::tool
