#include "tool/engine/Analysis.h"
#include "checks/base/frontend/DeferredInstances.h"
#include "tool/engine/ErrorKeeper.h"
#include "tool/engine/HostSide.h"
#include "tool/engine/preamble/Adapter.h"
#include "tool/input/Configuration.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Tooling/Tooling.h"

namespace clang::tidy::cuda::tool {
namespace {

class CheckRunner : public InstanceDeferrer {
public:
  CheckRunner(Preprocessor &PP, const Parse &Task,
              const ClangTidyOptions &Settings, ErrorKeeper &Errors,
              Analysis &Result)
      : PP(PP), Notes(takeNotes(PP)), Task(Task), Settings(Settings),
        Errors(Errors), Result(Result) {}

  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *Instance) override {
    // A plain parse leaves nothing out.
    if (!PP.getPreprocessorOpts().ImplicitPCHInclude.empty() &&
        !Task.IsThorough)
      InstanceDeferrer::HandleCXXImplicitFunctionInstantiation(Instance);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (!Errors.All.empty())
      return handleErrors(Context);
    Unit &Code = check(Context);
    if (Result.Meant)
      Result.Meant = recordMeanings(Code);
    noteSides(Code);
    Result.Units.push_back(std::move(Code.Record));
  }

private:
  void runChecks(Unit &Code, bool OnlyTolerant = false) const {
    for (const CheckEntry *Entry : enabledChecks(Settings))
      if (const std::unique_ptr<Check> One = Entry->create(Settings);
          !OnlyTolerant || One->toleratesErrors())
        Code.run(*One);
  }

  Unit &check(ASTContext &Context) {
    do
      runChecks(Checked.emplace(Context, PP, *Notes, Settings));
    while (supplyWanted());
    return *Checked;
  }

  /// With no target named, the host side stands in for the older ones.
  void noteSides(Unit &Code) const {
    Result.SidesMayDiffer = Task.Work.Kind == SourceKind::Cuda &&
                            Task.Seen == Side::Device && testsSide(Code) &&
                            (Task.IsThorough || Task.Work.targets().empty() ||
                             hostHasOtherCode(Code));
  }

  void handleErrors(ASTContext &Context) {
    std::optional<BrokenBodies> Broken;
    if (Task.Seen == Side::Host || !Task.ExpectsErrors)
      Broken.emplace(Context, Errors.Trails);
    // nvcc's host side makes no instance of a device function.
    if (Broken && Task.Seen == Side::Host)
      for (size_t I = 0; I < Errors.All.size(); ++I)
        if (Broken->isInDeviceCode(I))
          Errors.forgive(I);
    const bool Fails = Errors.first().has_value();
    if (Result.Meant) {
      Unit Code(Context, PP, *Notes, Settings);
      if (Fails && Task.GoesPastErrors)
        runChecks(Code, /*OnlyTolerant=*/true);
      Result.Meant = recordMeanings(Code);
      noteSides(Code);
      if (Fails && Task.GoesPastErrors)
        Result.Units.push_back(std::move(Code.Record));
    }
    if (!Broken || !Broken->holdAll() || (Fails && Task.ExpectsErrors))
      return;
    Broken->drop(*Notes);
    (Fails ? Result.Rest : Result.Units)
        .push_back(std::move(check(Context).Record));
  }

  Preprocessor &PP;
  std::shared_ptr<ParseNotes> Notes;
  const Parse &Task;
  const ClangTidyOptions &Settings;
  ErrorKeeper &Errors;
  Analysis &Result;
  std::optional<Unit> Checked;
};

class CheckAction : public ASTFrontendAction {
public:
  CheckAction(const Parse &Task, const ClangTidyOptions &Settings,
              const Preamble *Shared, ErrorKeeper &Errors, Outcome &Out)
      : Task(Task), Settings(Settings), Shared(Shared), Errors(Errors),
        Out(Out) {}

private:
  bool BeginInvocation(CompilerInstance &Compiler) override {
    Errors.Compiler = &Compiler;
    // The worker is about to exit.
    Compiler.getFrontendOpts().DisableFree = true;
    // A branch for another system includes headers that this one lacks.
    Compiler.getDiagnostics().setFatalsAsError(Out.Found.Meant.has_value());
    if (Shared)
      startFromPreamble(*Shared, Compiler);
    if (Shared && !Task.ExpectsErrors) {
      // After any error the file is parsed again.
      Compiler.getDiagnostics().setFatalsAsError(false);
      Compiler.getDiagnostics().setErrorLimit(1);
    }
    return true;
  }

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    PP.setPredefines(PP.getPredefines() + "\n" + Task.Definitions);
    ASTFrontendAction::ExecuteAction();
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    for (const auto &[Spelling, Meant] : Task.Work.Respellings)
      Compiler.getPreprocessor().getHeaderSearchInfo().AddIncludeAlias(Spelling,
                                                                       Meant);
    auto Runner = std::make_unique<CheckRunner>(
        Compiler.getPreprocessor(), Task, Settings, Errors, Out.Found);
    if (!Shared)
      return Runner;
    return adaptToPreamble(std::move(Runner), *Shared, Compiler,
                           Task.ExpectsErrors ? &Errors.Locations : nullptr,
                           Out.Mismatch);
  }

  const Parse &Task;
  const ClangTidyOptions &Settings;
  const Preamble *Shared;
  ErrorKeeper &Errors;
  Outcome &Out;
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
  ErrorKeeper Errors(Task.Work.Cuda);
  tooling::ToolInvocation Run(
      Task.arguments(),
      std::make_unique<CheckAction>(Task, Settings, Shared, Errors, Out),
      Files.get());
  Run.setDiagnosticConsumer(&Errors);
  const bool HasRun = Run.run();
  Out.Observed = Log.observations();
  if (HasRun && Errors.All.empty())
    return Out;
  Out.Found.Error = Errors.All.empty() ? Note{{}, "clang could not start on it"}
                                       : Errors.first();
  if (Out.Found.Error && !Task.GoesPastErrors)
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
