#include "checks/support/Preamble.h"
#include "clang/Lex/Preprocessor.h"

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

} // namespace

void storePreambleNotes(const PreambleNotes &Notes, Preprocessor &PP) {
  std::vector<SourceLocation> Starts, Bounds;
  Starts.reserve(Notes.Files.size());
  for (const FileID File : Notes.Files)
    Starts.push_back(PP.getSourceManager().getLocForStartOfFile(File));
  for (const SourceRange Branch : Notes.Skipped)
    Bounds.insert(Bounds.end(), {Branch.getBegin(), Branch.getEnd()});
  store(FilesMacro, Starts, PP);
  store(SkippedMacro, Bounds, PP);
  if (Notes.HasErrors)
    store(ErrorsMacro, SourceLocation(), PP);
}

PreambleNotes preambleNotes(const Preprocessor &PP) {
  const SourceManager &SM = PP.getSourceManager();
  PreambleNotes Notes;
  for (const Token &Start : load(FilesMacro, PP))
    Notes.Files.push_back(SM.getFileID(Start.getLocation()));
  const ArrayRef<Token> Bounds = load(SkippedMacro, PP);
  for (size_t I = 0; I + 1 < Bounds.size(); I += 2)
    Notes.Skipped.emplace_back(outOfPreamble(Bounds[I].getLocation(), SM),
                               outOfPreamble(Bounds[I + 1].getLocation(), SM));
  Notes.HasErrors = !load(ErrorsMacro, PP).empty();
  return Notes;
}

SourceLocation outOfPreamble(SourceLocation Loc, const SourceManager &SM) {
  const auto [File, Offset] = SM.getDecomposedLoc(Loc);
  return isCopyOfMainFile(File, SM)
             ? SM.getComposedLoc(SM.getMainFileID(), Offset)
             : Loc;
}

SourceLocation includeLocation(FileID File, const SourceManager &SM) {
  return isCopyOfMainFile(File, SM) ? SourceLocation()
                                    : outOfPreamble(SM.getIncludeLoc(File), SM);
}

} // namespace clang::tidy::cuda
