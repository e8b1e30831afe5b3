#include "checks/removed/ProjectText.h"
#include "checks/prelude/Prelude.h"
#include "checks/prelude/SearchPaths.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda {

SourceLocation Site::begin() const {
  return File->Start.getLocWithOffset(int((*this)->Offset));
}

SourceLocation Site::end() const {
  return File->Start.getLocWithOffset(int((*this)->end()));
}

std::vector<Site> Site::arguments() const {
  const std::optional<size_t> Close = is(tok::l_paren) || is(tok::less)
                                          ? File->Tokens.closing(Index)
                                          : std::nullopt;
  if (!Close)
    return {};
  std::vector<Site> Starts;
  for (Site At = *this + 1; At.Index < *Close; ++At.Index) {
    if (Starts.empty() || (At - 1).is(tok::comma))
      Starts.push_back(At);
    if (At.is(tok::l_paren) || At.is(tok::l_brace) || At.is(tok::l_square) ||
        (At.is(tok::less) && is(tok::less)))
      At.Index = File->Tokens.closing(At.Index).value_or(At.Index);
  }
  Starts.push_back({File, *Close + 1});
  return Starts;
}

ProjectText::ProjectText(const Preprocessor &PP, ArrayRef<FileID> Entered)
    : PP(PP), Toolkit(toolkitIncludeFolder(PP)) {
  const SourceManager &SM = PP.getSourceManager();
  for (const FileID ID : Entered) {
    const FileEntry *Entry = SM.getFileEntryForID(ID);
    // A header may declare itself a system header after its first line.
    if (!Entry || ByEntry.contains(Entry) ||
        isForeign(SM.getLocForEndOfFile(ID)))
      continue;
    Files.push_back(
        {ID, SM.getLocForStartOfFile(ID), TokenizedFile(SM.getBufferData(ID))});
    const ProjectFile &File = Files.back();
    ByEntry[Entry] = &File;
    for (const RawDirective &Directive : File.Tokens.directives())
      if (const Site Name{&File, Directive.FirstToken + 2};
          Directive.Name == "define" &&
          !File.Tokens.branches()[Name->Branch].IsDead)
        Macros[Name->Text].push_back(Name);
  }
}

bool ProjectText::isToolkitPath(StringRef Path) const {
  return Path.starts_with(PreludeFolder) ||
         (!Toolkit.empty() && Path.consume_front(Toolkit) &&
          (Path.empty() || Path.front() == '/'));
}

bool ProjectText::isForeign(SourceLocation Loc) const {
  const SourceManager &SM = PP.getSourceManager();
  Loc = SM.getExpansionLoc(Loc);
  return Loc.isInvalid() || SM.isInSystemHeader(Loc) ||
         isToolkitPath(SM.getFilename(Loc));
}

std::optional<Site> ProjectText::siteAt(SourceLocation Loc) const {
  const SourceManager &SM = PP.getSourceManager();
  const auto [ID, Offset] = SM.getDecomposedSpellingLoc(Loc);
  const ProjectFile *File = ByEntry.lookup(SM.getFileEntryForID(ID));
  if (!File)
    return std::nullopt;
  return Site{File, File->Tokens.indexAt(Offset)};
}

ArrayRef<Site> ProjectText::macroDefinitions(StringRef Name) const {
  const auto Found = Macros.find(Name);
  return Found == Macros.end() ? ArrayRef<Site>() : Found->second;
}

bool ProjectText::hasOwnHeader(StringRef Name, const ProjectFile &File) const {
  const auto IsIn = [&](StringRef Folder) {
    return !isToolkitPath(Folder) &&
           PP.getFileManager().getOptionalFileRef((Folder + "/" + Name).str());
  };
  const StringRef Beside = llvm::sys::path::parent_path(
      PP.getSourceManager().getFilename(File.Start));
  return IsIn(Beside.empty() ? "." : Beside) ||
         llvm::any_of(PP.getHeaderSearchInfo().search_dir_range(),
                      [&](const DirectoryLookup &Folder) {
                        return Folder.getName() != "/usr/include" &&
                               IsIn(Folder.getName());
                      });
}

} // namespace clang::tidy::cuda
