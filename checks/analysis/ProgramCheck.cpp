#include "checks/analysis/ProgramCheck.h"
#include "checks/support/MainSource.h"
#include "checks/support/Preamble.h"
#include "checks/support/RuntimeInclude.h"
#include "clang/AST/ASTLambda.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Regex.h"

namespace clang::tidy::cuda::analysis {
namespace {

class SkippedBranches : public PPCallbacks {
public:
  explicit SkippedBranches(std::vector<SourceRange> &Ranges) : Ranges(Ranges) {}
  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    Ranges.push_back(Range);
  }

private:
  std::vector<SourceRange> &Ranges;
};

bool matches(const std::optional<std::string> &Pattern, StringRef File) {
  return Pattern && !Pattern->empty() && llvm::Regex(*Pattern).match(File);
}

} // namespace

void ProgramCheck::registerMatchers(ast_matchers::MatchFinder *Finder) {
  Finder->addMatcher(ast_matchers::functionDecl().bind("function"), this);
}

void ProgramCheck::registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                                       Preprocessor *) {
  Macros = PP;
  PP->addPPCallbacks(std::make_unique<SkippedBranches>(Skipped));
}

void ProgramCheck::check(const ast_matchers::MatchFinder::MatchResult &Result) {
  AST = Result.Context;
  const auto *Function = Result.Nodes.getNodeAs<FunctionDecl>("function");
  // A lambda's body is a part of the function around it.
  const bool IsNested = isLambdaCallOperator(Function) &&
                        !Function->isFunctionTemplateSpecialization() &&
                        Function->getParentFunctionOrMethod();
  if (Function->doesThisDeclarationHaveABody() && Function->getBody() &&
      !Function->isImplicit() && !Function->isInvalidDecl() && !IsNested &&
      !isInRuntime(*Function))
    Functions.push_back(Function);
}

void ProgramCheck::onEndOfTranslationUnit() {
  if (!AST)
    return;
  llvm::SetVector<const FunctionDecl *> Ordered;
  for (const bool Instantiated : {false, true})
    for (const FunctionDecl *Function : Functions)
      if (Function->isTemplateInstantiation() == Instantiated)
        Ordered.insert(Function);

  llvm::append_range(Skipped, preambleNotes(*Macros).Skipped);
  Program Code(*AST, Ordered.getArrayRef(), Skipped);
  analyze(Code);
  for (const auto &[Place, Found] : Findings)
    emit(Found);
  Findings.clear();
  Functions.clear();
  AST = nullptr;
}

void ProgramCheck::report(Finding Found) {
  // A macro may expand its argument twice, and its body anywhere.
  const SourceManager &SM = AST->getSourceManager();
  const SourceLocation Spelling = SM.getSpellingLoc(Found.Loc);
  const auto [Earlier, IsNew] = Findings.try_emplace(
      {SM.getFileLoc(Found.Loc),
       SM.isWrittenInScratchSpace(Spelling) ? SourceLocation() : Spelling},
      Found);
  Finding &Kept = Earlier->second;
  if (!IsNew && !Kept.IsInTemplate && !Kept.Repair.hasSameEdits(Found.Repair))
    Kept.Repair.abandon();
}

bool ProgramCheck::isFixedWithOthers(SourceLocation Loc) {
  const SourceManager &SM = AST->getSourceManager();
  if (areDiagsSelfContained() || SM.isInSystemHeader(Loc))
    return false;
  const ClangTidyOptions &Settings = Tidy.getOptions();
  const StringRef File = SM.getFilename(SM.getExpansionLoc(Loc));
  if (!SM.isInMainFile(Loc) &&
      (!matches(Settings.HeaderFilterRegex, File) ||
       matches(Settings.ExcludeHeaderFilterRegex, File)))
    return false;
  const DiagnosticStorage NoArguments{};
  SmallVector<tooling::Diagnostic, 1> Unmatched;
  return !NoLint.shouldSuppress(
      DiagnosticsEngine::Warning,
      Diagnostic(&AST->getDiagnostics(), Loc, 0, NoArguments, ""), Name,
      Unmatched, /*AllowIO=*/true, /*EnableNoLintBlocks=*/true);
}

std::vector<FixItHint> ProgramCheck::missingIncludes(const Finding &Found) {
  std::vector<FixItHint> Lines;
  if (!Found.Repair.isUsable())
    return Lines;
  for (const auto &[Header, Use] : Found.Repair.includes()) {
    const FixItHint Line = includeRuntimeHeader(Header, Use, *Macros);
    if (Line.isNull() || llvm::any_of(Lines, [&](const FixItHint &Earlier) {
          return Earlier.CodeToInsert == Line.CodeToInsert &&
                 Earlier.RemoveRange.getBegin() == Line.RemoveRange.getBegin();
        }))
      continue;
    // clang-tidy inserts a line as often as it is asked to. The identifier
    // table is the one set that all checks share for one translation unit.
    const std::string Mark =
        Line.CodeToInsert +
        std::to_string(Line.RemoveRange.getBegin().getRawEncoding());
    if (AST->Idents.find(Mark) != AST->Idents.end())
      continue;
    if (!Found.Suggestion && isFixedWithOthers(Found.Loc))
      AST->Idents.get(Mark);
    Lines.push_back(Line);
  }
  return Lines;
}

void ProgramCheck::emit(const Finding &Found) {
  std::vector<FixItHint> Edits = missingIncludes(Found);
  if (Found.Repair.isUsable())
    llvm::append_range(Edits, Found.Repair.edits());

  // An editor changes only the open file, and cannot see a header's includers.
  const SourceManager &SM = AST->getSourceManager();
  std::string Message = Found.Message;
  if (areDiagsSelfContained() &&
      llvm::any_of(Edits, [&](const FixItHint &Edit) {
        return !isInMainSource(Edit.RemoveRange.getBegin(), SM);
      })) {
    Edits.clear();
    Message += "; the fix involves other files, so run 'cuda-tidy --fix";
    Message += Found.Suggestion ? " --unsafe-fixes'" : "'";
    Message += " on the project";
  }

  // clang-tidy hides what a system macro such as NULL expands to.
  const auto Shown = [&](SourceLocation Loc) {
    return SM.isInSystemMacro(Loc) ? SM.getFileLoc(Loc) : Loc;
  };
  diag(Shown(Found.Loc), "%0")
      << Message
      << (Found.Suggestion ? ArrayRef<FixItHint>() : ArrayRef(Edits));
  for (const Note &Detail : Found.Notes)
    diag(Shown(Detail.Loc), "%0", DiagnosticIDs::Note) << Detail.Text;
  if (Found.Suggestion)
    diag(Shown(Found.Suggestion->Loc), "%0", DiagnosticIDs::Note)
        << Found.Suggestion->Text << ArrayRef(Edits);
}

} // namespace clang::tidy::cuda::analysis
