#include "tool/analysis/Analysis.h"
#include "checks/prelude/Prelude.h"
#include "checks/texture/TextureReferenceCheck.h"
#include "clang-tidy/ClangTidy.h"
#include "clang-tidy/ClangTidyModule.h"
#include "tool/analysis/Configuration.h"
#include "tool/input/Paths.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/xxhash.h"

namespace clang::tidy::cuda::tool {
namespace {

class TidyAction : public ASTFrontendAction {
public:
  TidyAction(ClangTidyContext &Context, Analysis &Result, bool &SidesMayDiffer)
      : Checks(Context), Result(Result), SidesMayDiffer(SidesMayDiffer) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    return Checks.createASTConsumer(Compiler, File);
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
      SidesMayDiffer |=
          Text->contains("__CUDA_ARCH") || Text->contains("NV_IF_") ||
          Text->contains("NV_DISPATCH_TARGET") || Text->contains("PTX_ARCH");
    }
  }

  ClangTidyASTConsumerFactory Checks;
  Analysis &Result;
  bool &SidesMayDiffer;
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

/// Returns whether the other side could see other code.
bool analyseSide(const Job &Work, StringRef Side, const Options &Given,
                 Analysis &Result) {
  std::vector<std::string> Arguments = clangArguments(Work);
  Arguments.insert(Arguments.begin() + 1,
                   {"-fsyntax-only", "-resource-dir=" + clangResources(),
                    "-Wno-everything", "-fno-caret-diagnostics",
                    "-fno-spell-checking", "-ferror-limit=1"});
  if (!Side.empty())
    Arguments.insert(Arguments.begin() + 1, Side.str());

  ClangTidyContext Context(createOptionsProvider(Given));
  const ClangTidyOptions Configured = Context.getOptionsForFile(Work.File);
  if (const auto &Before = Configured.ExtraArgsBefore)
    Arguments.insert(Arguments.begin() + 1, Before->begin(), Before->end());
  if (const auto &After = Configured.ExtraArgs)
    Arguments.insert(Arguments.end() - 1, After->begin(), After->end());

  ClangTidyDiagnosticConsumer Consumer(Context, nullptr,
                                       /*RemoveIncompatibleErrors=*/false);
  auto EngineOptions = std::make_unique<DiagnosticOptions>();
  DiagnosticsEngine Engine(DiagnosticIDs::create(), *EngineOptions, &Consumer,
                           /*ShouldOwnClient=*/false);
  Context.setDiagnosticsEngine(std::move(EngineOptions), &Engine);

  bool SidesMayDiffer = false;
  const auto Files =
      llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions());
  tooling::ToolInvocation Parse(
      std::move(Arguments),
      std::make_unique<TidyAction>(Context, Result, SidesMayDiffer),
      Files.get());
  Parse.setDiagnosticConsumer(&Consumer);
  const bool HasParsed = Parse.run();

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
  return SidesMayDiffer;
}

} // namespace

Analysis analyse(const Job &Work, const Options &Given) {
  Analysis Result;
  if (const std::error_code Error =
          llvm::sys::fs::set_current_path(Work.Folder))
    return {Note{{}, "cannot enter '" + Work.Folder + "': " + Error.message()},
            {},
            {},
            {}};

  TextureReferenceCheck::factsReceiver() = [&](texture::UnitFacts Facts) {
    Result.Units.push_back(std::move(Facts));
  };
  if (Work.Kind != SourceKind::Cuda)
    analyseSide(Work, "", Given, Result);
  else if (analyseSide(Work, "--cuda-device-only", Given, Result) &&
           !Result.Error)
    analyseSide(Work, "--cuda-host-only", Given, Result);
  TextureReferenceCheck::factsReceiver() = nullptr;
  return Result.Error ? Analysis{Result.Error, {}, {}, {}} : Result;
}

} // namespace clang::tidy::cuda::tool
