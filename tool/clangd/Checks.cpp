#include "tool/clangd/Checks.h"
#include "checks/support/Preamble.h"
#include "checks/texture/plan/Project.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "tool/analysis/Configuration.h"
#include "tool/clangd/TextureFindings.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda::editor {
namespace {

/// After an edit at the top of a file, clangd first parses with the old
/// preamble and a patch, and then again with a new preamble.
bool hasStalePreamble(const Preprocessor &PP) {
  return llvm::any_of(PP.getPreprocessorOpts().Includes, [](StringRef Name) {
    return Name.ends_with("__preamble_patch__.h");
  });
}

class EditorCheck : public ClangTidyCheck {
public:
  using ClangTidyCheck::ClangTidyCheck;

  void registerPPCallbacks(const SourceManager &, Preprocessor *Used,
                           Preprocessor *) override {
    PP = Used;
  }

  void registerMatchers(ast_matchers::MatchFinder *Finder) final {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &Result) final {
    AST = Result.Context;
  }

  void onEndOfTranslationUnit() final {
    if (AST && !hasStalePreamble(*PP))
      inspect(*AST, *PP,
              PP->getDiagnostics().hasUnrecoverableErrorOccurred() ||
                  preambleNotes(*PP).HasErrors);
  }

private:
  virtual void inspect(ASTContext &Unit, const Preprocessor &Macros,
                       bool HasErrors) = 0;

  ASTContext *AST = nullptr;
  const Preprocessor *PP = nullptr;
};

/// clangd shows a check the main file alone; this shows it the headers too.
class WholeUnitCheck : public EditorCheck {
public:
  WholeUnitCheck(StringRef Name, ClangTidyContext *Context,
                 std::unique_ptr<ClangTidyCheck> Inner)
      : EditorCheck(Name, Context), Inner(std::move(Inner)) {}

  bool isLanguageVersionSupported(const LangOptions &Language) const override {
    return Inner->isLanguageVersionSupported(Language);
  }

  void registerPPCallbacks(const SourceManager &SM, Preprocessor *Used,
                           Preprocessor *ModuleExpander) override {
    EditorCheck::registerPPCallbacks(SM, Used, ModuleExpander);
    Inner->registerPPCallbacks(SM, Used, ModuleExpander);
  }

private:
  void inspect(ASTContext &Unit, const Preprocessor &,
               bool HasErrors) override {
    // The code that clang dropped may be what makes the rest right.
    if (HasErrors)
      return;
    std::vector<Decl *> Project;
    for (Decl *Declared : Unit.getTranslationUnitDecl()->decls())
      if (const SourceLocation Loc = Declared->getLocation();
          Loc.isValid() && !Unit.getSourceManager().isInSystemHeader(Loc))
        Project.push_back(Declared);

    const std::vector<Decl *> MainFile(Unit.getTraversalScope());
    Unit.setTraversalScope(Project);
    ast_matchers::MatchFinder Finder;
    Inner->registerMatchers(&Finder);
    Finder.matchAST(Unit);
    Unit.setTraversalScope(MainFile);
  }

  std::unique_ptr<ClangTidyCheck> Inner;
};

class TextureCheck : public EditorCheck {
public:
  using EditorCheck::EditorCheck;

private:
  void inspect(ASTContext &Unit, const Preprocessor &Macros,
               bool HasErrors) override {
    for (const TextureFinding &Found : findTextures(Unit, Macros, HasErrors)) {
      diag(Found.Loc, "%0") << Found.Message << ArrayRef(Found.Fix);
      for (const auto &[Loc, Text] : Found.Notes)
        diag(Loc, "%0", DiagnosticIDs::Note) << Text;
    }
  }
};

class EditorModule : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    const ClangTidyCheckFactories Originals = Factories;
    for (const auto &Entry : Originals)
      if (isOurs(Entry.getKey()))
        Factories.registerCheckFactory(
            Entry.getKey(), [Create = Entry.getValue()](
                                StringRef Name, ClangTidyContext *Context) {
              return std::make_unique<WholeUnitCheck>(Name, Context,
                                                      Create(Name, Context));
            });
    Factories.registerCheck<TextureCheck>(texture::CheckName);
  }
};

} // namespace

void adaptChecks() {
  static const ClangTidyModuleRegistry::Add<EditorModule> Registration(
      "cuda-editor-module", "The checks for CUDA, inside clangd.");
}

void enableChecks(ClangTidyOptions &Options, StringRef File) {
  const std::string Configured = Options.Checks.value_or("");
  SmallVector<StringRef> Globs;
  llvm::SplitString(Configured, Globs, ", \t\r\n");

  std::string Checks = Configured + ",-cuda-*";
  const tool::Options Defaults;
  for (const std::string &Check :
       tool::Configuration(Defaults).enabledChecks(File))
    if (isOurs(Check))
      Checks += "," + Check;
  // `.clangd` can add and remove checks too.
  for (const StringRef Glob : Globs)
    if (Glob.ltrim('-').starts_with("cuda"))
      Checks += "," + Glob.str();
  Options.Checks = std::move(Checks);
}

} // namespace clang::tidy::cuda::editor
