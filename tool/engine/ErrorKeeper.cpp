#include "tool/engine/ErrorKeeper.h"
#include "checks/base/cuda/RemovedSpellings.h"
#include "checks/base/source/Ownership.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"

namespace clang::tidy::cuda::tool {

static std::string describe(const Diagnostic &Info) {
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  if (Info.getID() == diag::err_unsupported_bom)
    Message += "; convert it with 'iconv -f " +
               StringRef(Message).split(' ').first.str() + " -t UTF-8'";
  return Message.str().str();
}

void ErrorKeeper::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                   const Diagnostic &Info) {
  DiagnosticConsumer::HandleDiagnostic(Level, Info);
  const bool IsError = Level >= DiagnosticsEngine::Error;
  if (!IsError && (Level != DiagnosticsEngine::Note || All.empty()))
    return;
  const SourceLocation Loc = Info.getLocation();
  Locations.push_back(Loc);
  if (Loc.isValid() && !Places)
    Places.emplace(Info.getSourceManager(), Language);
  const Place Where = Loc.isValid() ? Places->reported(Loc) : Place();
  if (IsError) {
    All.push_back({describe(Info)});
    Reported.emplace_back(Note{Where, All.back().Message});
    IsExplained = false;
    ErrorTrail &Trail = Trails.emplace_back();
    if (Loc.isValid() && Level != DiagnosticsEngine::Fatal)
      Trail.push_back(Loc);
    if (!Trail.empty() && Compiler && Compiler->hasSema())
      for (const auto &Step :
           llvm::reverse(Compiler->getSema().CodeSynthesisContexts))
        if (Step.PointOfInstantiation.isValid())
          Trail.push_back(Step.PointOfInstantiation);
  }
  if (!Where.isValid() || !isProjectCode(Loc, Places->SM))
    return;
  All.back().Places.push_back(Where);
  if (IsExplained || !Reported.back())
    return;
  const std::string Cause = explainByRemoval(Places->token(Where), Major);
  IsExplained = !Cause.empty();
  if (IsExplained)
    Reported.back()->Message += "; " + Cause;
}

std::optional<Note> ErrorKeeper::first() const {
  std::optional<Note> First;
  for (const std::optional<Note> &One : Reported)
    if (One && (!First || (!First->Where.isValid() && One->Where.isValid())))
      First = One;
  return First;
}

} // namespace clang::tidy::cuda::tool
