#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/memory/const-unsafe-load/Findings.h"

namespace clang::tidy::cuda {

CalleeName::CalleeName(const CallExpr &Call) {
  const auto Read = [&](const auto &Callee) {
    Name = {Callee.getBeginLoc(), Callee.getNameInfo().getLoc()};
    Arguments = Callee.template_arguments();
    RAngle = Callee.getRAngleLoc();
  };
  const Expr *Callee = Call.getCallee()->IgnoreParenImpCasts();
  if (const auto *Resolved = dyn_cast<DeclRefExpr>(Callee))
    Read(*Resolved);
  else if (const auto *Unresolved = dyn_cast<UnresolvedLookupExpr>(Callee))
    Read(*Unresolved);
}

bool CalleeName::isGivenPointer() const {
  return llvm::any_of(Arguments, [](const TemplateArgumentLoc &Written) {
    const TemplateArgument &Argument = Written.getArgument();
    return Argument.getKind() == TemplateArgument::Type &&
           Argument.getAsType()->isPointerType();
  });
}

bool threadLoadRejectsConst(const FunctionDecl &ThreadLoad) {
  return llvm::any_of(
      ThreadLoad.getDeclContext()->lookup(ThreadLoad.getDeclName()),
      [](const NamedDecl *Overload) {
        const FunctionDecl *Function = Overload->getAsFunction();
        if (!Function || Function->getNumParams() < 2)
          return false;
        const QualType Source = Function->getParamDecl(0)->getType();
        return Source->isPointerType() &&
               !Source->getPointeeType().isConstQualified();
      });
}

void useRuntimeThreadLoad(const CallExpr &Call, StringRef Modifier,
                          FixBuilder &Repair) {
  const CalleeName Callee(Call);
  if (Callee.Arguments.size() != 1 || !spelledEnumerator(Callee.Arguments[0]) ||
      Callee.Arguments[0].getLocation().isMacroID() !=
          Callee.RAngle.isMacroID()) {
    Repair.abandon();
    return;
  }
  Repair.replace(Callee.Name, "cufetch::threadLoad");
  Repair.replace(Callee.Arguments[0].getSourceRange(), "cufetch::" + Modifier);
  Repair.include(LoadHeader, Callee.Name.getBegin());
}

} // namespace clang::tidy::cuda
