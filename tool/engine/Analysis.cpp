#include "tool/engine/Analysis.h"
#include "tool/engine/preamble/Adapter.h"
#include "tool/input/Configuration.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Tooling/Tooling.h"

namespace clang::tidy::cuda::tool {
namespace {

class CheckRunner : public ASTConsumer {
public:
  CheckRunner(Preprocessor &PP, const ClangTidyOptions &Settings,
              Analysis &Result)
      : PP(PP), Notes(takeNotes(PP)), Settings(Settings), Result(Result) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    if (PP.getDiagnostics().hasErrorOccurred())
      return;
    Unit Code(Context, PP, *Notes, Settings);
    for (const CheckEntry *Entry : enabledChecks(Settings))
      Code.run(*Entry->create(Settings));
    for (const ParsedFile &File : Code.Record.Files)
      for (const StringRef Test :
           {"__CUDA_ARCH", "NV_IF_", "NV_DISPATCH_TARGET", "PTX_ARCH"})
        Result.SidesMayDiffer |=
            Code.Places.Files.text(File.Path).contains(Test);
    Result.Units.push_back(std::move(Code.Record));
  }

private:
  Preprocessor &PP;
  std::shared_ptr<ParseNotes> Notes;
  const ClangTidyOptions &Settings;
  Analysis &Result;
};

class CheckAction : public ASTFrontendAction {
public:
  CheckAction(const ClangTidyOptions &Settings, const Preamble *Shared,
              Outcome &Out)
      : Settings(Settings), Shared(Shared), Out(Out) {}

private:
  bool BeginInvocation(CompilerInstance &Compiler) override {
    // The worker is about to exit.
    Compiler.getFrontendOpts().DisableFree = true;
    if (Shared)
      startFromPreamble(*Shared, Compiler);
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    auto Runner = std::make_unique<CheckRunner>(Compiler.getPreprocessor(),
                                                Settings, Out.Found);
    if (!Shared)
      return Runner;
    return adaptToPreamble(std::move(Runner), *Shared, Compiler, Out.Mismatch);
  }

  const ClangTidyOptions &Settings;
  const Preamble *Shared;
  Outcome &Out;
};

/// Keeps the first error that has a place, or else the first.
class ErrorKeeper : public DiagnosticConsumer {
public:
  std::optional<Note> First;

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    if (Level < DiagnosticsEngine::Error || (First && First->Where.isValid()))
      return;
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    const Place Where = Info.getLocation().isValid()
                            ? Locator(Info.getSourceManager(), LangOptions())
                                  .reported(Info.getLocation())
                            : Place();
    if (!First || Where.isValid())
      First = {Where, Message.str().str()};
  }
};

} // namespace

Outcome analyse(const Parse &Task, const Preamble *Shared,
                const ClangTidyOptions &Settings) {
  Outcome Out;
  const std::string &Folder = Task.Work.Folder;
  if (const std::error_code Error = llvm::sys::fs::set_current_path(Folder)) {
    Out.Found.Error = {{}, "cannot enter '" + Folder + "': " + Error.message()};
    return Out;
  }
  Observer Log;
  const auto Files = llvm::makeIntrusiveRefCnt<FileManager>(
      FileSystemOptions(),
      Shared ? Shared->mountOver(observedDisk(Log)) : observedDisk(Log));
  tooling::ToolInvocation Run(
      Task.arguments(), std::make_unique<CheckAction>(Settings, Shared, Out),
      Files.get());
  ErrorKeeper Errors;
  Run.setDiagnosticConsumer(&Errors);
  if (!Run.run() || Errors.First)
    Out.Found = {
        Errors.First.value_or(Note{{}, "clang could not start on it"})};
  Out.Observed = Log.observations();
  return Out;
}

} // namespace clang::tidy::cuda::tool
