#ifndef CUDA_TIDY_CHECKS_ANALYSIS_PROGRAMCHECK_H
#define CUDA_TIDY_CHECKS_ANALYSIS_PROGRAMCHECK_H

#include "checks/analysis/Finding.h"
#include "checks/analysis/Program.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "llvm/ADT/MapVector.h"

namespace clang::tidy::cuda::analysis {

/// A check that decides once it has seen the whole translation unit, and
/// reports each place once, however often it is instantiated.
class ProgramCheck : public ClangTidyCheck {
public:
  ProgramCheck(StringRef Name, ClangTidyContext *Tidy)
      : ClangTidyCheck(Name, Tidy), Name(Name), Tidy(*Tidy) {}

  void registerMatchers(ast_matchers::MatchFinder *Finder) final;
  void registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                           Preprocessor *) final;
  void check(const ast_matchers::MatchFinder::MatchResult &Result) final;
  void onEndOfTranslationUnit() final;

  /// A template's own finding stands for its instantiations. Where only they
  /// find something, the fix is kept if they agree on it.
  void report(Finding Found);
  /// Whether the fix of a warning at `Loc` is made whenever this run's others
  /// are: neither NOLINT nor a filter hides it, and no editor picks one alone.
  bool isFixedWithOthers(SourceLocation Loc);

protected:
  virtual void analyze(Program &Code) = 0;

private:
  void emit(const Finding &Found);
  std::vector<FixItHint> missingIncludes(const Finding &Found);

  std::string Name;
  ClangTidyContext &Tidy;
  ASTContext *AST = nullptr;
  Preprocessor *Macros = nullptr;
  NoLintDirectiveHandler NoLint;
  std::vector<const FunctionDecl *> Functions;
  std::vector<SourceRange> Skipped;
  llvm::MapVector<std::pair<SourceLocation, SourceLocation>, Finding> Findings;
};

} // namespace clang::tidy::cuda::analysis

#endif
