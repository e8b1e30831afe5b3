#include "checks/base/check/Unit.h"
#include "checks/base/check/Check.h"
#include "checks/base/frontend/SearchPaths.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

namespace clang::tidy::cuda {

Finding Draft::finish() const {
  Finding Result = Found;
  const SourceManager &SM = Places->SM;
  if (!Places->isPlain(Loc) && isProjectCode(SM.getSpellingLoc(Loc), SM) &&
      Places->spelled(Loc).isValid())
    Result.Notes.insert(Result.Notes.begin(),
                        {Places->spelled(Loc), "expanded from this macro"});
  Result.Repair = Repair.build();
  if (Suggestion)
    Result.Notes.push_back(*Suggestion);
  if (Result.Repair)
    Result.Repair->IsUnsafe = Suggestion.has_value();
  return Result;
}

static ParseNotes completed(ParseNotes Notes, const Preprocessor &PP) {
  completeNotes(Notes, PP);
  return Notes;
}

Unit::Unit(ASTContext &Context, const Preprocessor &PP, ParseNotes Taken,
           const ClangTidyOptions &Options, bool IsInEditor)
    : Program(Context, PP, completed(std::move(Taken), PP),
              Options.SystemHeaders.value_or(false)),
      IsInEditor(IsInEditor), Options(Options), Comments(Places.Files) {
  Record.MainFile = Places.path(SM.getMainFileID());
  Record.Folders = searchPathOf(PP);
  describeFiles();
}

void Unit::describeFiles() {
  const SmallVector<SourceLocation> Hazard =
      firstDefinition(PP, isHazardousMacro);
  llvm::DenseMap<FileID, unsigned> Limits;
  for (const SourceLocation Loc : Hazard)
    Limits.insert(SM.getDecomposedLoc(Loc));

  for (const FileID File : Notes.Files) {
    const std::string &Path = Places.path(File);
    ParsedFile &Added = Record.Files.emplace_back(
        ParsedFile{Path, llvm::xxh3_64bits(Places.Files.text(Path)),
                   Limits.lookup_or(File, ~0U)});
    // A header cannot be included inside braces, or after such a macro.
    bool IsUnsafe = !Hazard.empty() &&
                    SM.isBeforeInTranslationUnit(Hazard.front(),
                                                 SM.getLocForStartOfFile(File));
    for (SourceLocation Loc = includeLocation(File, SM);
         Places.spelled(Loc).isValid();
         Loc = includeLocation(SM.getFileID(Loc), SM)) {
      if (IsUnsafe || Places.token(Loc)->Depth > 0)
        Added.IncludeFrom = Places.spelled(Loc);
      IsUnsafe = IsUnsafe && !Limits.contains(SM.getFileID(Loc));
    }
  }
}

void Unit::run(Check &Runner) {
  if (!Runner.supports(Context.getLangOpts()))
    return;
  // Clang's analyses map the parents of all that is in this scope.
  const std::vector<Decl *> Outer(Context.getTraversalScope());
  Context.setTraversalScope(declarations().vec());
  Running = Runner.name();
  Record.Facts.emplace_back(Running, Runner.collectBytes(*this));
  CUDA_TIDY_ASSERT(Drafts.empty(), "a check takes what it has reported");
  Context.setTraversalScope(Outer);
}

void Unit::report(Draft Found) {
  // A macro may expand its argument twice, and its body anywhere.
  const SourceLocation Spelling = SM.getSpellingLoc(Found.Loc);
  const auto [Entry, IsNew] = Drafts.try_emplace(
      {SM.getFileLoc(Found.Loc),
       SM.isWrittenInScratchSpace(Spelling) ? SourceLocation() : Spelling},
      Found);
  FixBuilder &Earlier = Entry->second.Repair;
  if (!IsNew && !Entry->second.IsInTemplate && Earlier.isUsable() &&
      (!Found.Repair.isUsable() ||
       Earlier.build()->Edits != Found.Repair.build()->Edits))
    Earlier.abandon();
}

std::vector<Finding> Unit::takeFindings() {
  std::vector<Finding> Findings;
  for (const auto &[Key, One] : Drafts.takeVector())
    if (!isSilenced(One.Loc))
      Findings.push_back(One.finish());
  return Findings;
}

bool Unit::isSilenced(SourceLocation Loc) {
  while (Loc.isMacroID() && !Comments.silence(Running, Places.spelled(Loc)))
    Loc = SM.getImmediateExpansionRange(Loc).getBegin();
  return Comments.silence(Running, Places.spelled(Loc));
}

bool Unit::isFixedWithOthers(const Place &Where) const {
  return !IsInEditor &&
         (Where.File == Record.MainFile ||
          (passesHeaderFilter(Options, Where.File) &&
           llvm::any_of(Record.Files, [&](const ParsedFile &File) {
             return File.Path == Where.File;
           })));
}

bool passesHeaderFilter(const ClangTidyOptions &Options, StringRef Header) {
  const auto Matches = [&](const std::optional<std::string> &Pattern) {
    return Pattern && !Pattern->empty() && llvm::Regex(*Pattern).match(Header);
  };
  return Matches(Options.HeaderFilterRegex) &&
         !Matches(Options.ExcludeHeaderFilterRegex);
}

} // namespace clang::tidy::cuda
