#include "checks/base/edit/NoLint.h"
#include "clang/Tooling/Core/Diagnostic.h"

namespace clang::tidy::cuda {

bool NoLintComments::silence(StringRef Check, const Place &Where) {
  const auto [Entry, IsNew] = Readers.try_emplace(Where.File);
  if (IsNew && Files.text(Where.File).contains("NOLINT"))
    Entry->second = std::make_unique<Reader>(Files.text(Where.File));
  if (!Entry->second)
    return false;
  const SourceManager &SM = Entry->second->Sources.get();
  const DiagnosticStorage NoArguments{};
  const Diagnostic Probe(&SM.getDiagnostics(),
                         SM.getComposedLoc(SM.getMainFileID(), Where.Offset), 0,
                         NoArguments, {});
  SmallVector<tooling::Diagnostic, 0> Unbalanced;
  return Entry->second->Handler.shouldSuppress(
      DiagnosticsEngine::Warning, Probe, Check, Unbalanced, /*AllowIO=*/true,
      /*EnableNoLintBlocks=*/true);
}

} // namespace clang::tidy::cuda
