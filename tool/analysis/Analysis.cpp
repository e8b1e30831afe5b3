#include "tool/analysis/Analysis.h"
#include "checks/prelude/Prelude.h"
#include "checks/texture/TextureReferenceCheck.h"
#include "clang-tidy/ClangTidy.h"
#include "clang-tidy/ClangTidyModule.h"
#include "tool/analysis/Configuration.h"
#include "tool/input/Paths.h"
#include "tool/preamble/Adapter.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/xxhash.h"

namespace clang::tidy::cuda::tool {
namespace {

class TidyAction : public ASTFrontendAction {
public:
  TidyAction(ClangTidyContext &Context, const Preamble *Shared, Outcome &Out)
      : Checks(Context), Shared(Shared), Result(Out.Found),
        Mismatch(Out.Mismatch) {}

private:
  bool BeginInvocation(CompilerInstance &Compiler) override {
    // The worker is about to exit.
    Compiler.getFrontendOpts().DisableFree = true;
    if (Shared)
      startFromPreamble(*Shared, Compiler);
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    std::unique_ptr<ASTConsumer> Consumer =
        Checks.createASTConsumer(Compiler, File);
    if (!Shared)
      return Consumer;
    return adaptToPreamble(std::move(Consumer), *Shared, Compiler, Mismatch);
  }

  void EndSourceFileAction() override {
    const SourceManager &SM = getCompilerInstance().getSourceManager();
    for (unsigned I = 1; I < SM.local_sloc_entry_size(); ++I) {
      const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
      if (!Entry.isFile() ||
          Entry.getFile().getFileCharacteristic() != SrcMgr::C_User)
        continue;
      const SrcMgr::ContentCache &Content = Entry.getFile().getContentCache();
      const std::optional<StringRef> Text = Content.getBufferDataIfLoaded();
      if (!Content.OrigEntry || !Text ||
          Content.OrigEntry->getName().starts_with(PreludeFolder))
        continue;
      Result.Files.emplace_back(
          SM.getFileManager().getCanonicalName(*Content.OrigEntry),
          llvm::xxh3_64bits(*Text));
      Result.SidesMayDiffer |=
          Text->contains("__CUDA_ARCH") || Text->contains("NV_IF_") ||
          Text->contains("NV_DISPATCH_TARGET") || Text->contains("PTX_ARCH");
    }
  }

  ClangTidyASTConsumerFactory Checks;
  const Preamble *Shared;
  Analysis &Result;
  std::string &Mismatch;
};

Note toNote(const tooling::DiagnosticMessage &Message, const Job &Work) {
  if (Message.FilePath.empty())
    return {{}, Message.Message};
  return {{realPath(Message.FilePath, Work.Folder), Message.FileOffset},
          Message.Message};
}

Finding toFinding(const ClangTidyError &Error, const Job &Work) {
  const Note Main = toNote(Error.Message, Work);
  Finding Found{Error.DiagnosticName, Main.Where, Main.Message, {}, {}};
  for (const tooling::DiagnosticMessage &Message : Error.Notes)
    Found.Notes.push_back(toNote(Message, Work));
  Found.IsUnsafe = Error.Message.Fix.empty();
  if (const auto *Chosen = getFixIt(Error, /*AnyFix=*/true))
    for (const auto &InFile : *Chosen)
      for (const tooling::Replacement &One : InFile.second)
        Found.Edits.push_back(
            {{realPath(One.getFilePath(), Work.Folder), One.getOffset()},
             One.getLength(),
             One.getReplacementText().str()});
  llvm::sort(Found.Edits);
  return Found;
}

void runChecks(const Parse &Unit, const Preamble *Shared, const Options &Given,
               Observer &Log, Outcome &Out) {
  const Job &Work = Unit.Work;
  Analysis &Result = Out.Found;
  ClangTidyContext Context(createOptionsProvider(Given));
  ClangTidyDiagnosticConsumer Consumer(Context, nullptr,
                                       /*RemoveIncompatibleErrors=*/false);
  auto EngineOptions = std::make_unique<DiagnosticOptions>();
  DiagnosticsEngine Engine(DiagnosticIDs::create(), *EngineOptions, &Consumer,
                           /*ShouldOwnClient=*/false);
  Context.setDiagnosticsEngine(std::move(EngineOptions), &Engine);

  const auto Files = llvm::makeIntrusiveRefCnt<FileManager>(
      FileSystemOptions(),
      Shared ? Shared->mountOver(observedDisk(Log)) : observedDisk(Log));
  tooling::ToolInvocation Run(
      Unit.arguments(), std::make_unique<TidyAction>(Context, Shared, Out),
      Files.get());
  Run.setDiagnosticConsumer(&Consumer);
  const bool HasParsed = Run.run();

  const std::vector<ClangTidyError> Errors = Consumer.take();
  for (const ClangTidyError &Error : Errors)
    if (StringRef(Error.DiagnosticName).starts_with("cuda-"))
      Result.Findings.push_back(toFinding(Error, Work));
    else if (Error.DiagLevel == ClangTidyError::Error &&
             StringRef(Error.DiagnosticName).starts_with("clang-diagnostic") &&
             (!Result.Error || !Result.Error->Where.isValid()))
      Result.Error = toNote(Error.Message, Work);
  if (!HasParsed && !Result.Error)
    Result.Error = {{}, "clang could not start on it"};
}

} // namespace

Outcome analyse(const Parse &Unit, const Preamble *Shared,
                const Options &Given) {
  Outcome Out;
  Observer Log;
  const std::string &Folder = Unit.Work.Folder;
  if (const std::error_code Error = llvm::sys::fs::set_current_path(Folder)) {
    Out.Found.Error = {{}, "cannot enter '" + Folder + "': " + Error.message()};
    return Out;
  }

  TextureReferenceCheck::factsReceiver() = [&](texture::UnitFacts Facts) {
    Out.Found.Units.push_back(std::move(Facts));
  };
  runChecks(Unit, Shared, Given, Log, Out);
  TextureReferenceCheck::factsReceiver() = nullptr;
  if (const std::optional<Note> Error = Out.Found.Error)
    Out.Found = Analysis::failure(*Error);
  Out.Observed = Log.observations();
  return Out;
}

} // namespace clang::tidy::cuda::tool
