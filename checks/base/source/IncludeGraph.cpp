#include "checks/base/source/IncludeGraph.h"
#include "checks/base/source/Ownership.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda {

namespace path = llvm::sys::path;

static bool isCudaWord(StringRef Word) {
  for (const StringRef Library :
       {"cuda", "cufft", "CUFFT", "cublas", "cusparse", "thrust"})
    if (Word.consume_front(Library))
      return Word.empty() || Word[0] == '_' || llvm::isUpper(Word[0]);
  return Word.size() > 2 && Word.starts_with("cu") && llvm::isUpper(Word[2]);
}

static FileOutline readOutline(const TokenizedFile &File) {
  FileOutline Outline;
  for (const Directive &Line : File.directives())
    if (const StringRef Name = Line.includedName();
        !Name.empty() && !Line.Hash.isDead()) {
      Outline.Includes.push_back(
          {path::convert_to_slash(Name, path::Style::windows),
           Line.subject().is(tok::less), Line.Hash->Offset});
      Outline.MentionsCuda |= isCudaWord(path::stem(Name));
    } else if (Line.Name == "include" && !Line.Hash.isDead()) {
      Outline.HasComputedInclude = true;
    }
  for (Cursor At = File.begin(); At; ++At) {
    if (At.isDead())
      continue;
    Outline.HasLaunches |= At.opensLaunch();
    Outline.MentionsReferences |= At.namesReference();
    Outline.MentionsCuda |= At.isIdentifier() && isCudaWord(At->Text);
  }
  Outline.MentionsCuda |= Outline.MentionsReferences;
  return Outline;
}

bool IncludeClosure::uses(StringRef Library) const {
  return llvm::any_of(Libraries, [&](StringRef Name) {
    return Name.split('/').first == Library;
  });
}

void IncludeGraph::know(ArrayRef<std::string> Paths) {
  for (const std::string &Path : Paths)
    ByFileName[path::filename(Path)].push_back(Path);
}

const FileOutline &IncludeGraph::outline(StringRef Path) {
  const auto [Entry, IsNew] = Outlines.try_emplace(Path);
  // Most files are never looked at again, so their tokens are not kept.
  if (IsNew)
    Entry->second = readOutline(TokenizedFile(Files.text(Path)));
  return Entry->second;
}

IncludeGraph::Resolution
IncludeGraph::resolve(const Include &Line, StringRef Includer,
                      const SearchPath &Folders) const {
  Resolution Found;
  const auto IsIn = [&](StringRef Folder) {
    Found.Path = Files.findFile(
        path::is_absolute(Line.Name) ? Line.Name : Folder + "/" + Line.Name);
    return !Found.Path.empty();
  };
  if (!Line.IsAngled && IsIn(path::parent_path(Includer)))
    return Found;
  for (const auto &[Flag, Folder] : Folders)
    if ((Flag != "-iquote" || !Line.IsAngled) && IsIn(Folder))
      return {Found.Path, Flag == "-isystem"};
  return {};
}

/// Of several files with one name, the nearest to the source wins, and then the
/// shallowest.
StringRef IncludeGraph::nearestNamed(StringRef Name, StringRef Source) const {
  const auto Candidates = ByFileName.find(path::filename(Name));
  if (Candidates == ByFileName.end())
    return {};
  const auto Nearness = [&](StringRef Path) {
    const size_t Same = llvm::mismatch(Path, Source).first - Path.begin();
    return std::pair(Path.take_front(Same).count('/'), -int(Path.count('/')));
  };
  StringRef Best;
  for (const StringRef Path : Candidates->second)
    if (Path.ends_with(("/" + Name).str()) &&
        (Best.empty() || Nearness(Path) > Nearness(Best)))
      Best = Path;
  return Best;
}

IncludeClosure IncludeGraph::closure(const std::string &Source,
                                     SearchPath Folders,
                                     ArrayRef<std::string> SystemFolders,
                                     EdgeVisitor Visit) {
  IncludeClosure Found;
  const auto Guess = [&](const Include &Line) -> std::string {
    StringRef Name = Line.Name;
    while (Name.consume_front("../") || Name.consume_front("./")) {
    }
    const StringRef Path = nearestNamed(Name, Source);
    if (Path.empty() || !path::has_extension(Name) ||
        llvm::any_of(SystemFolders, [&](const std::string &Folder) {
          return !Files.findFile(Folder + "/" + Name).empty();
        }))
      return {};
    // A folder for quoted names cannot hide a system header.
    if (!StringRef(Line.Name).starts_with("../"))
      Folders.push_back(Found.GuessedFolders.emplace_back(
          Line.IsAngled ? "-I" : "-iquote", Path.drop_back(Name.size() + 1)));
    return Path.str();
  };

  for (SmallVector<std::string> Pending{Source}; !Pending.empty();) {
    const std::string File = Pending.pop_back_val();
    Found.MentionsCuda |= outline(File).MentionsCuda;
    Found.IsOpen |= outline(File).HasComputedInclude;
    for (const Include &Line : outline(File).Includes) {
      auto [Path, IsSystem] = resolve(Line, File, Folders);
      if (Path.empty())
        Path = Guess(Line);
      if (Path.empty() || IsSystem ||
          !llvm::is_contained({Owner::Project, Owner::Runtime},
                              ownerOf(Path))) {
        if (!llvm::is_contained(Found.Libraries, Line.Name))
          Found.Libraries.push_back(Line.Name);
        continue;
      }
      if (Visit)
        Visit(File, Line, Path);
      if (Path != Source && Found.Included.insert(Path).second)
        Pending.push_back(Path);
    }
  }
  return Found;
}

} // namespace clang::tidy::cuda
