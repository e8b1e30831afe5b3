#include "checks/support/NoLint.h"
#include "clang/Tooling/Core/Diagnostic.h"

namespace clang::tidy::cuda {

bool NoLintComments::silences(StringRef Check, unsigned Offset) {
  const SourceManager &SM = Sources.get();
  const DiagnosticStorage NoArguments{};
  const Diagnostic Probe(&SM.getDiagnostics(),
                         SM.getComposedLoc(SM.getMainFileID(), Offset), 0,
                         NoArguments, {});
  SmallVector<tooling::Diagnostic, 0> Unbalanced;
  return Handler.shouldSuppress(DiagnosticsEngine::Warning, Probe, Check,
                                Unbalanced, /*AllowIO=*/true,
                                /*EnableNoLintBlocks=*/true);
}

} // namespace clang::tidy::cuda
