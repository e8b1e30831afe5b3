#include "tool/engine/Analysis.h"
#include "checks/base/cuda/RemovedSpellings.h"
#include "tool/engine/preamble/Adapter.h"
#include "tool/input/Configuration.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Tooling/Tooling.h"

namespace clang::tidy::cuda::tool {
namespace {

class CheckRunner : public ASTConsumer {
public:
  CheckRunner(Preprocessor &PP, const Parse &Task,
              const ClangTidyOptions &Settings, Analysis &Result)
      : PP(PP), Notes(takeNotes(PP)), Task(Task), Settings(Settings),
        Result(Result) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    const bool HasErrors = PP.getDiagnostics().hasErrorOccurred();
    if (HasErrors && !Result.Meant)
      return;
    Unit Code(Context, PP, *Notes, Settings);
    for (const CheckEntry *Entry : enabledChecks(Settings))
      if (const std::unique_ptr<Check> One = Entry->create(Settings);
          !HasErrors || (Task.GoesPastErrors && One->toleratesErrors()))
        Code.run(*One);
    if (Result.Meant)
      Result.Meant = recordMeanings(Code);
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
  const Parse &Task;
  const ClangTidyOptions &Settings;
  Analysis &Result;
};

class CheckAction : public ASTFrontendAction {
public:
  CheckAction(const Parse &Task, const ClangTidyOptions &Settings,
              const Preamble *Shared, Outcome &Out)
      : Task(Task), Settings(Settings), Shared(Shared), Out(Out) {}

private:
  bool BeginInvocation(CompilerInstance &Compiler) override {
    // The worker is about to exit.
    Compiler.getFrontendOpts().DisableFree = true;
    // A branch for another system includes headers that this one lacks.
    Compiler.getDiagnostics().setFatalsAsError(Out.Found.Meant.has_value());
    if (Shared)
      startFromPreamble(*Shared, Compiler);
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    for (const auto &[Spelling, Meant] : Task.Work.Respellings)
      Compiler.getPreprocessor().getHeaderSearchInfo().AddIncludeAlias(Spelling,
                                                                       Meant);
    auto Runner = std::make_unique<CheckRunner>(Compiler.getPreprocessor(),
                                                Task, Settings, Out.Found);
    if (!Shared)
      return Runner;
    return adaptToPreamble(std::move(Runner), *Shared, Compiler, Out.Mismatch);
  }

  const Parse &Task;
  const ClangTidyOptions &Settings;
  const Preamble *Shared;
  Outcome &Out;
};

class ErrorKeeper : public DiagnosticConsumer {
public:
  /// The first error that has a place, or else the first.
  std::optional<Note> First;
  std::vector<ParseError> All;
  /// What the first error may owe to a removal.
  std::string Cause;

  explicit ErrorKeeper(const Toolkit &Kit) : Major(Kit.Version / 1000) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    const bool IsError = Level >= DiagnosticsEngine::Error;
    if (!IsError && (Level != DiagnosticsEngine::Note || All.empty()))
      return;
    const SourceLocation Loc = Info.getLocation();
    if (Loc.isValid() && !Places)
      Places.emplace(Info.getSourceManager(), Language);
    const Place Where = Loc.isValid() ? Places->reported(Loc) : Place();
    if (IsError) {
      All.push_back({describe(Info)});
      if (!First || (!First->Where.isValid() && Where.isValid()))
        First = {Where, All.back().Message};
    }
    if (!Where.isValid() || !isProjectCode(Loc, Places->SM))
      return;
    All.back().Places.push_back(Where);
    if (All.size() == 1 && Cause.empty())
      Cause = explainByRemoval(Places->token(Where), Major);
  }

private:
  static std::string describe(const Diagnostic &Info) {
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    if (Info.getID() == diag::err_unsupported_bom)
      Message += "; convert it with 'iconv -f " +
                 StringRef(Message).split(' ').first.str() + " -t UTF-8'";
    return Message.str().str();
  }

  const unsigned Major;
  const LangOptions Language;
  std::optional<Locator> Places;
};

} // namespace

Outcome runChecks(const Parse &Task, const Preamble *Shared,
                  const ClangTidyOptions &Settings) {
  Outcome Out;
  const std::string &Folder = Task.Work.Folder;
  if (const std::error_code Error = llvm::sys::fs::set_current_path(Folder)) {
    Out.Found.Error = {{}, "cannot enter '" + Folder + "': " + Error.message()};
    return Out;
  }
  if (Task.IsThorough)
    Out.Found.Meant.emplace();
  Observer Log;
  const auto Disk = observedDisk(Log, Task.Replaced);
  const auto Files = llvm::makeIntrusiveRefCnt<FileManager>(
      FileSystemOptions(), Shared ? Shared->mountOver(Disk) : Disk);
  tooling::ToolInvocation Run(
      Task.arguments(),
      std::make_unique<CheckAction>(Task, Settings, Shared, Out), Files.get());
  ErrorKeeper Errors(Task.Work.Cuda);
  Run.setDiagnosticConsumer(&Errors);
  const bool HasRun = Run.run();
  Out.Observed = Log.observations();
  if (HasRun && !Errors.First)
    return Out;
  Out.Found.Error =
      Errors.First.value_or(Note{{}, "clang could not start on it"});
  if (!Errors.Cause.empty())
    Out.Found.Error->Message += "; " + Errors.Cause;
  if (!Task.GoesPastErrors)
    Out.Found.Units.clear();
  if (Out.Found.Meant && Out.Found.Meant->Files.empty())
    Out.Found.Meant.reset();
  if (Out.Found.Meant)
    Out.Found.Meant->Errors = std::move(Errors.All);
  // A file that was saved during the parse may be the cause.
  if (!Observer().stillHold(Out.Observed))
    Out.Observed.clear();
  return Out;
}

} // namespace clang::tidy::cuda::tool
