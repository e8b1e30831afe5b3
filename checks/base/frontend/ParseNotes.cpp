#include "checks/base/frontend/ParseNotes.h"
#include "checks/base/source/Ownership.h"
#include "clang/Lex/PreprocessorOptions.h"

namespace clang::tidy::cuda {
namespace {

// Each list is a macro with a token at each location, because clang translates
// those when it loads a preamble.
constexpr StringRef FilesMacro = "__cuda_tidy_preamble_files";
constexpr StringRef SkippedMacro = "__cuda_tidy_preamble_skipped";
constexpr StringRef ErrorsMacro = "__cuda_tidy_preamble_errors";

void store(StringRef Name, ArrayRef<SourceLocation> Locations,
           Preprocessor &PP) {
  MacroInfo *Macro = PP.AllocateMacroInfo(
      PP.getSourceManager().getLocForStartOfFile(PP.getPredefinesFileID()));
  Macro->setDefinitionEndLoc(Macro->getDefinitionLoc());
  std::vector<Token> Tokens(Locations.size());
  for (const auto [Carrier, Loc] : llvm::zip(Tokens, Locations)) {
    Carrier.startToken();
    Carrier.setKind(tok::semi);
    Carrier.setLocation(Loc);
  }
  Macro->setTokens(Tokens, PP.getPreprocessorAllocator());
  PP.appendDefMacroDirective(PP.getIdentifierInfo(Name), Macro);
}

ArrayRef<Token> load(StringRef Name, const Preprocessor &PP) {
  const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Name));
  return Macro ? Macro->tokens() : ArrayRef<Token>();
}

bool isCopyOfMainFile(FileID File, const SourceManager &SM) {
  return File.isValid() && SM.isLoadedFileID(File) &&
         SM.getFileEntryForID(File) &&
         SM.getFileEntryForID(File) == SM.getFileEntryForID(SM.getMainFileID());
}

/// A preamble has its own copy of the main file's top. This maps a location in
/// the copy to the main file, and leaves any other as it is.
SourceLocation outOfPreamble(SourceLocation Loc, const SourceManager &SM) {
  const auto [File, Offset] = SM.getDecomposedLoc(Loc);
  return isCopyOfMainFile(File, SM)
             ? SM.getComposedLoc(SM.getMainFileID(), Offset)
             : Loc;
}

class NoteTaker : public PPCallbacks {
public:
  const std::shared_ptr<ParseNotes> Notes = std::make_shared<ParseNotes>();

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile && Kind == SrcMgr::C_User)
      Notes->Files.push_back(File);
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    Notes->Skipped.push_back(Range);
  }
};

} // namespace

std::shared_ptr<ParseNotes> takeNotes(Preprocessor &PP) {
  auto Taker = std::make_unique<NoteTaker>();
  std::shared_ptr<ParseNotes> Notes = Taker->Notes;
  PP.addPPCallbacks(std::move(Taker));
  return Notes;
}

void storeInPreamble(ParseNotes &Notes, Preprocessor &PP) {
  const SourceManager &SM = PP.getSourceManager();
  completeNotes(Notes, PP);
  std::vector<SourceLocation> Starts, Bounds;
  Starts.reserve(Notes.Files.size());
  for (const FileID File : Notes.Files)
    Starts.push_back(SM.getLocForStartOfFile(File));
  for (const SourceRange Branch : Notes.Skipped)
    if (isProjectCode(Branch.getBegin(), SM))
      Bounds.insert(Bounds.end(), {Branch.getBegin(), Branch.getEnd()});
  store(FilesMacro, Starts, PP);
  store(SkippedMacro, Bounds, PP);
  if (Notes.HasErrors)
    store(ErrorsMacro, SourceLocation(), PP);
}

void completeNotes(ParseNotes &Notes, const Preprocessor &PP) {
  const SourceManager &SM = PP.getSourceManager();
  // A header may declare itself a system header after its first line.
  llvm::erase_if(Notes.Files, [&](FileID File) {
    return !SM.getFileEntryRefForID(File) ||
           !isProjectCode(SM.getLocForEndOfFile(File), SM);
  });
  for (const Token &Start : load(FilesMacro, PP))
    Notes.Files.push_back(SM.getFileID(Start.getLocation()));
  const ArrayRef<Token> Bounds = load(SkippedMacro, PP);
  for (size_t I = 0; I + 1 < Bounds.size(); I += 2)
    Notes.Skipped.emplace_back(outOfPreamble(Bounds[I].getLocation(), SM),
                               outOfPreamble(Bounds[I + 1].getLocation(), SM));
  Notes.HasErrors = (PP.getDiagnostics().hasUnrecoverableErrorOccurred() &&
                     !Notes.AreErrorsSkipped) ||
                    !load(ErrorsMacro, PP).empty();
}

bool hasStalePreamble(const Preprocessor &PP) {
  return llvm::any_of(PP.getPreprocessorOpts().Includes, [](StringRef Name) {
    return Name.ends_with("__preamble_patch__.h");
  });
}

SmallVector<SourceLocation>
firstDefinition(const Preprocessor &PP,
                llvm::function_ref<bool(StringRef)> Matches) {
  const SourceManager &SM = PP.getSourceManager();
  SourceLocation First;
  // A shared preamble, unlike an editor's, has none of the project's macros.
  for (const auto &[Name, State] : PP.macros(!load(FilesMacro, PP).empty()))
    for (const MacroDirective *Step = PP.getLocalMacroDirectiveHistory(Name);
         Step; Step = Step->getPrevious()) {
      const SourceLocation Loc = Step->getLocation();
      if (isa<DefMacroDirective>(Step) && isProjectCode(Loc, SM) &&
          SM.getFileEntryRefForID(SM.getFileID(Loc)) &&
          Matches(Name->getName()) &&
          (First.isInvalid() || SM.isBeforeInTranslationUnit(Loc, First)))
        First = Loc;
    }
  SmallVector<SourceLocation> Chain;
  for (First = outOfPreamble(First, SM); First.isValid();
       First = includeLocation(SM.getFileID(First), SM))
    Chain.push_back(First);
  return Chain;
}

SourceLocation includeLocation(FileID File, const SourceManager &SM) {
  return isCopyOfMainFile(File, SM) ? SourceLocation()
                                    : outOfPreamble(SM.getIncludeLoc(File), SM);
}

} // namespace clang::tidy::cuda
