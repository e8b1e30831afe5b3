#include "checks/base/source/IncludeGraph.h"
#include "checks/base/source/Ownership.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda {

namespace path = llvm::sys::path;

static FileOutline readOutline(const TokenizedFile &File) {
  FileOutline Outline;
  for (const Directive &Line : File.directives())
    if (const StringRef Name = Line.includedName();
        !Name.empty() && !Line.Hash.isDead()) {
      std::string Slashed = path::convert_to_slash(Name, path::Style::windows);
      // Some double each backslash, as in a string.
      if (Name.contains('\\'))
        Slashed.erase(
            llvm::unique(Slashed,
                         [](char A, char B) { return A == '/' && B == '/'; }),
            Slashed.end());
      Outline.Includes.push_back({std::move(Slashed),
                                  Line.subject().is(tok::less),
                                  Line.Hash->Offset,
                                  {Name.begin() - 1, Name.end() + 1}});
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

const FileOutline &IncludeGraph::outline(StringRef Path) {
  const auto [Entry, IsNew] = Outlines.try_emplace(Path);
  // Most files are never looked at again, so their tokens are not kept.
  if (IsNew)
    Entry->second = readOutline(TokenizedFile(Files.text(Path)));
  return Entry->second;
}

bool IncludeGraph::isInAny(ArrayRef<std::string> Folders,
                           StringRef Name) const {
  return llvm::any_of(Folders, [&](const std::string &Folder) {
    return !Files.findFile(Folder + "/" + Name).empty();
  });
}

IncludeGraph::Resolution
IncludeGraph::resolve(const Include &Line, StringRef Includer,
                      const SearchPath &Folders,
                      ArrayRef<std::string> SystemFolders) const {
  Resolution Found;
  const auto IsIn = [&](StringRef Folder) {
    Found.Path = Files.findFile(
        path::is_absolute(Line.Name) ? Line.Name : Folder + "/" + Line.Name);
    return !Found.Path.empty();
  };
  if (!Line.IsAngled && IsIn(path::parent_path(Includer)))
    return Found;
  for (const auto &[Flag, Folder] : Folders)
    if ((Flag != "-iquote" || !Line.IsAngled) && IsIn(Folder) &&
        (Flag != GuessedFlag || !isInAny(SystemFolders, Line.Name)))
      return {Found.Path, Flag == "-isystem"};
  return {};
}

/// Of several files with one name, the nearest to the source wins, and then the
/// shallowest.
StringRef IncludeGraph::nearestNamed(StringRef Name, StringRef Source,
                                     bool IgnoresCase) const {
  if (!Known)
    return {};
  const auto Nearness = [&](StringRef Path) {
    const size_t Same = llvm::mismatch(Path, Source).first - Path.begin();
    return std::pair(Path.take_front(Same).count('/'), -int(Path.count('/')));
  };
  const std::string Tail = ("/" + Name).str();
  StringRef Best;
  for (const StringRef Path : Known->named(Name))
    if ((IgnoresCase ? Path.ends_with_insensitive(Tail)
                     : Path.ends_with(Tail)) &&
        (Best.empty() || Nearness(Path) > Nearness(Best)))
      Best = Path;
  return Best;
}

static StringRef withoutDots(StringRef Name) {
  while (Name.consume_front("../") || Name.consume_front("./")) {
  }
  return Name;
}

/// For a name that finds no file: how the one that it means is spelled, if any.
std::string
IncludeGraph::inOtherCase(StringRef Name, StringRef Source,
                          ArrayRef<std::string> SystemFolders) const {
  const StringRef Tail = withoutDots(Name);
  // A header that the build generates is no misspelling of another.
  if (!path::has_extension(Tail) || isInAny(SystemFolders, Tail) ||
      !nearestNamed(Tail, Source).empty() ||
      !nearestNamed((Tail + ".in").str(), Source).empty() ||
      !nearestNamed((Tail + ".cmake").str(), Source).empty())
    return "";
  if (const StringRef Path = nearestNamed(Tail, Source, /*IgnoresCase=*/true);
      !Path.empty())
    return (Name.drop_back(Tail.size()) + Path.take_back(Tail.size())).str();
  return Tail != Tail.lower() && isInAny(SystemFolders, Tail.lower())
             ? Tail.lower()
             : "";
}

IncludeClosure IncludeGraph::closure(const std::string &Source,
                                     SearchPath Folders,
                                     ArrayRef<std::string> SystemFolders,
                                     EdgeVisitor Visit) {
  IncludeClosure Found;
  const auto Guess = [&](const Include &Line) -> std::string {
    const StringRef Name = withoutDots(Line.Name);
    const StringRef Path = nearestNamed(Name, Source);
    if (Path.empty() || !path::has_extension(Name) ||
        isInAny(SystemFolders, Name))
      return {};
    if (!StringRef(Line.Name).starts_with("../"))
      Folders.push_back(Found.GuessedFolders.emplace_back(
          GuessedFlag, Path.drop_back(Name.size() + 1)));
    return Path.str();
  };

  for (SmallVector<std::string> Pending{Source}; !Pending.empty();) {
    const std::string File = Pending.pop_back_val();
    Found.MentionsCuda |= outline(File).MentionsCuda;
    Found.IsOpen |= outline(File).HasComputedInclude;
    for (Include Line : outline(File).Includes) {
      if (resolve(Line, File, Folders).Path.empty())
        if (std::string Meant = inOtherCase(Line.Name, File, SystemFolders);
            !Meant.empty())
          Line.Name = std::move(Meant);
      if (StringRef(Line.Spelling).drop_front().drop_back() != Line.Name)
        Found.Respellings[Line.Spelling] = Line.Name;
      auto [Path, IsSystem] = resolve(Line, File, Folders, SystemFolders);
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
