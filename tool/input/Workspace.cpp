#include "tool/input/Workspace.h"
#include "checks/base/build/BuildFile.h"
#include "checks/base/source/Ownership.h"
#include "checks/base/source/Paths.h"
#include "tool/input/Repository.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

namespace clang::tidy::cuda::tool {
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

bool isToolFolder(StringRef Folder) {
  return llvm::is_contained(
             {".git", ".hg", ".svn", ".jj", "CMakeFiles", "meson-private"},
             path::filename(Folder)) ||
         ownerOfFolder(Folder) != Owner::Project;
}

/// Whether it is named as `k.cu.in` is.
static bool isTemplate(StringRef Path) {
  return llvm::is_contained({".in", ".cmake", ".tmpl", ".template", ".j2"},
                            path::extension(Path).lower()) &&
         roleOf(path::stem(Path)) != FileRole::Other;
}

/// A script with no extension tells its language in its first line.
static bool isBuildFile(const std::string &Path) {
  if (buildLanguageOf(Path))
    return true;
  if (path::has_extension(Path) || !fs::can_execute(Path))
    return false;
  const auto Start = llvm::MemoryBuffer::getFileSlice(Path, 32, 0);
  const StringRef Line = Start ? (*Start)->getBuffer().split('\n').first : "";
  return Line.starts_with("#!") &&
         (Line.contains("/sh") || Line.contains("bash"));
}

llvm::Expected<Workspace> Workspace::open(const Options &Opts,
                                          llvm::ArrayRef<std::string> Folders,
                                          llvm::ArrayRef<std::string> Files,
                                          ArrayRef<std::string> MadeByBuild) {
  Workspace Opened;
  Opened.Made.insert_range(MadeByBuild);
  for (const StringRef Glob : Opts.Excludes) {
    auto Pattern = llvm::GlobPattern::create(
        path::remove_leading_dotslash(Glob).rtrim('/'));
    if (!Pattern)
      return llvm::createStringError("--exclude '" + Glob +
                                     "': " + toString(Pattern.takeError()));
    Opened.Excludes.push_back(std::move(*Pattern));
  }

  std::set<std::string> Roots, Loose;
  if (!Opts.Root.empty()) {
    if (!fs::is_directory(Opts.Root))
      return llvm::createStringError("--root '" + Opts.Root +
                                     "' is not a folder");
    Roots.insert(realPath(Opts.Root));
  } else {
    for (const std::string &Folder : Folders) {
      const StringRef Repository = repositoryOf(Folder);
      Roots.insert(Repository.empty() ? Folder : Repository.str());
    }
    for (const std::string &File : Files)
      if (const StringRef Repository = repositoryOf(File); !Repository.empty())
        Roots.insert(Repository.str());
      else
        Loose.insert(path::parent_path(File).str());
  }
  if (Loose.empty())
    Opened.Roots.assign(Roots.begin(), Roots.end());

  if (Opened.Roots.size() == 1 &&
      (!Opts.Root.empty() || repositoryOf(*Roots.begin()) == *Roots.begin()))
    Opened.Root = *Roots.begin();

  // A folder that was asked for may lie in a hidden one.
  Roots.insert(Folders.begin(), Folders.end());
  Opened.Named.insert_range(Roots);
  Opened.Named.insert_range(Files);
  for (const std::string &File : Files)
    Loose.insert(path::parent_path(File).str());
  for (const auto &[Starts, Recurse] :
       {std::pair(&Roots, true), std::pair(&Loose, false)})
    for (const std::string &Folder : *Starts) {
      Opened.askGit(repositoryOf(Folder));
      if (llvm::Error Failure = Opened.list(Folder, Recurse, /*IsOwn=*/true))
        return Failure;
    }
  sortAndUnique(Opened.Listed.Code);
  Opened.Index = std::make_shared<ProjectIndex>(std::move(Opened.Listed));
  sortAndUnique(Opened.BuildFiles);
  sortAndUnique(Opened.Scripts);
  sortAndUnique(Opened.RuntimeCopies);
  sortAndUnique(Opened.Journals);
  sortAndUnique(Opened.Gaps);
  return Opened;
}

void Workspace::askGit(StringRef Top) {
  if (Top.empty() || !Checkouts.insert(Top).second)
    return;
  if (llvm::Expected<std::vector<std::string>> Paths = ignoredPaths(Top))
    Ignored.insert_range(*Paths);
  else
    Gaps.push_back({Gap::Unreadable, (Top + "/.git").str(),
                    toString(Paths.takeError()) +
                        ", so files that git ignores count as sources"});
}

/// Of this file or folder alone, whatever holds it.
StringRef Workspace::whyForeign(StringRef Path) const {
  if (Named.contains(Path))
    return "";
  if (Made.contains(Path))
    return "is written by the build";
  if (fs::exists(Path + "/CMakeCache.txt") ||
      fs::exists(Path + "/meson-private"))
    return "holds a build";
  if (fs::exists(Path + "/pyvenv.cfg") || fs::exists(Path + "/conda-meta"))
    return "holds a virtual environment";
  return Ignored.contains(Path) ? "is ignored by git" : "";
}

llvm::Error Workspace::list(StringRef Folder, bool Recurse, bool IsOwn) {
  Walked.push_back(Folder.str());
  std::error_code Error;
  for (fs::directory_iterator Entry(Folder, Error, /*follow_symlinks=*/false),
       End;
       !Error && Entry != End; Entry.increment(Error)) {
    const std::string &Path = Entry->path();
    if (Entry->type() != fs::file_type::directory_file) {
      listFile(Path, Entry->type() != fs::file_type::regular_file, IsOwn);
      continue;
    }
    if (IsOwn && ownerOfFolder(Path) == Owner::Runtime)
      RuntimeCopies.push_back(Path);
    if (!Recurse || Named.contains(Path) || isToolFolder(Path))
      continue;
    const bool IsHidden = path::filename(Path).starts_with(".");
    const StringRef Why = !IsOwn     ? ""
                          : IsHidden ? "is hidden"
                                     : whyForeign(Path);
    if (!Why.empty())
      Gaps.push_back({Gap::Foreign, Path, ("it " + Why).str()});
    // A whole system's headers would hide the real ones.
    if (IsHidden || fs::exists(Path + "/conda-meta"))
      continue;
    if (IsOwn && Why.empty() && fs::exists(Path + "/.git"))
      askGit(Path);
    if (llvm::Error Failure = list(Path, Recurse, IsOwn && Why.empty()))
      return Failure;
  }
  if (Error && IsOwn)
    Gaps.push_back({Gap::Unreadable, Folder.str(),
                    "it cannot be read: " + Error.message()});
  if (Listed.Code.size() > MaxFiles)
    return llvm::createStringError("the project has more than 200,000 sources "
                                   "and headers; narrow it with --root");
  return llvm::Error::success();
}

void Workspace::listFile(const std::string &Path, bool IsLink, bool IsOwn) {
  const StringRef Name = path::filename(Path);
  const bool IsCode = roleOf(Path) != FileRole::Other;
  const bool IsMade = Made.contains(Path) && !Named.contains(Path);
  if (IsOwn && !IsMade && isBuildFile(Path) && fs::is_regular_file(Path))
    BuildFiles.push_back(realPath(Path));
  if (IsOwn && isScript(Path))
    Scripts.push_back(Path);
  if (Name.starts_with(JournalPrefix) && Name.ends_with(JournalSuffix)) {
    Journals.push_back(Path);
  } else if (IsMade || !IsOwn ||
             (Ignored.contains(Path) && !Named.contains(Path))) {
    if (!IsMade && IsOwn && IsCode)
      Gaps.push_back({Gap::Foreign, Path, "it is ignored by git"});
    if (IsMade || (!IsLink && path::has_extension(Path)))
      Listed.Others.push_back(Path);
  } else if (IsLink) {
    const std::string Target = realPath(Path);
    const bool IsFile = IsCode && fs::is_regular_file(Target);
    if (IsFile) {
      Listed.Code.push_back(Target);
      Listed.Links.emplace_back(Path, Target);
    }
    if ((IsFile || (fs::is_directory(Target) && !isToolFolder(Target))) &&
        !contains(Target))
      Gaps.push_back({Gap::Code, Path,
                      "it links to '" + Target + "', outside the project"});
  } else if (IsCode) {
    Listed.Code.push_back(Path);
  } else if (isTemplate(Path)) {
    Listed.Code.push_back(Path);
    Templates.push_back(Path);
    if (!Named.contains(Path))
      Gaps.push_back({Gap::Code, Path, "it is a template"});
  } else if (path::has_extension(Path)) {
    Listed.Others.push_back(Path);
  }
}

/// A glob may match the path from any of its folders on, or such a folder.
bool Workspace::isExcluded(StringRef Path) const {
  if (Excludes.empty())
    return false;
  size_t Outside = 0;
  for (const std::string &Root : Roots)
    if (isWithin(Path, Root))
      Outside = Root.size();
  for (StringRef Whole = Path; Whole.size() > Outside;
       Whole = path::parent_path(Whole))
    for (size_t Slash = Whole.find('/', Outside); Slash != StringRef::npos;
         Slash = Whole.find('/', Slash + 1))
      for (const llvm::GlobPattern &Pattern : Excludes)
        if (Pattern.match(Whole.substr(Slash + 1)) || Pattern.match(Whole) ||
            Pattern.match(displayPath(Whole)))
          return true;
  return false;
}

bool Workspace::contains(StringRef Path) const {
  if (Roots.empty())
    return !isWithin(Path, "/usr/local/include");
  return llvm::any_of(
      Roots, [&](const std::string &Root) { return isWithin(Path, Root); });
}

std::string Workspace::whyNotOwned(StringRef Path) const {
  if (!contains(Path))
    return "it is outside the project";
  if (isTemplate(Path) && !Named.contains(Path))
    return "it is a template";
  std::string Why;
  // The outermost cause below what the user named says the most.
  for (StringRef Part = Path; !Named.contains(Part);
       Part = path::parent_path(Part)) {
    if (Part.empty() || Part == "/")
      return "";
    if (const StringRef Own = whyForeign(Part); !Own.empty())
      Why = (Part == Path ? "it " : "'" + displayPath(Part) + "' ") + Own.str();
  }
  return Why;
}

bool Workspace::owns(StringRef Path) const {
  return ownerOf(Path) == Owner::Project && !isExcluded(Path) &&
         whyNotOwned(Path).empty();
}

StringRef Workspace::templateOf(StringRef Path) const {
  StringRef Best;
  const auto SharedEnd = [&](StringRef Template) {
    Template = Template.rsplit('.').first;
    return llvm::mismatch(llvm::reverse(Template), llvm::reverse(Path)).first -
           Template.rbegin();
  };
  for (const StringRef Template : Templates)
    if (path::stem(Template) == path::filename(Path) &&
        (Best.empty() || SharedEnd(Template) > SharedEnd(Best)))
      Best = Template;
  return Best;
}

} // namespace clang::tidy::cuda::tool
