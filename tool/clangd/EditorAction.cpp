// A frontend plugin that joins each of clangd's parses. It makes a preamble
// hold what the checks need, and shows why a command is unusable.

#include "checks/base/frontend/ParseNotes.h"
#include "checks/base/source/Ownership.h"
#include "checks/base/source/Paths.h"
#include "tool/clangd/Commands.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Decl.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

namespace clang::tidy::cuda::editor {
namespace {

StringRef outermostNamespace(const Decl &Declared) {
  StringRef Name;
  for (const DeclContext *Scope = Declared.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      Name = Namespace->getName();
  return Name;
}

class PreambleKeeper : public ASTConsumer {
public:
  explicit PreambleKeeper(Preprocessor &PP) : PP(PP), Notes(takeNotes(PP)) {}

  /// clangd skips them all. But the project's may use a texture, CUB's show how
  /// it loads, and an unknown library's templates may call the project by name.
  bool shouldSkipFunctionBody(Decl *Function) override {
    const StringRef Library = outermostNamespace(*Function);
    if (Library == "cub" ||
        isProjectCode(Function->getLocation(), PP.getSourceManager()))
      return false;
    return !Function->isTemplated() ||
           llvm::is_contained({"std", "__gnu_cxx", "thrust", "cuda", "cufetch"},
                              Library);
  }

  void HandleTranslationUnit(ASTContext &) override {
    storeInPreamble(*Notes, PP);
  }

private:
  Preprocessor &PP;
  const std::shared_ptr<ParseNotes> Notes;
};

/// Shows it once, and none of the errors that follow from it.
void reportProblem(CompilerInstance &Compiler) {
  DiagnosticsEngine &Engine = Compiler.getDiagnostics();
  const SourceManager &SM = Compiler.getSourceManager();
  const PreprocessorOptions &Settings = Compiler.getPreprocessorOpts();
  for (const auto &[Definition, IsUndefined] : Settings.Macros)
    if (const auto [Name, Why] = StringRef(Definition).split('=');
        Name == ProblemMacro) {
      if (!Settings.GeneratePreamble)
        Engine.Report(SM.getLocForStartOfFile(SM.getMainFileID()),
                      Engine.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
            << Why;
      Engine.setSuppressAllDiagnostics(true);
    }
}

class EditorAction : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    reportProblem(Compiler);
    // CUDA has no `-x` for headers, whose unused functions are no fault.
    if (roleOf(File) == FileRole::Header)
      Compiler.getLangOpts().IsHeaderFile = true;
    Preprocessor &PP = Compiler.getPreprocessor();
    if (Compiler.getPreprocessorOpts().GeneratePreamble)
      return std::make_unique<PreambleKeeper>(PP);
    return std::make_unique<ASTConsumer>();
  }

  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<EditorAction>
    Registration("cuda-tidy-editor", "Keeps what the checks need to see.");

} // namespace
} // namespace clang::tidy::cuda::editor
