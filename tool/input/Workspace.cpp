#include "tool/input/Workspace.h"
#include "checks/base/source/Ownership.h"
#include "checks/base/source/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

namespace clang::tidy::cuda::tool {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

StringRef repositoryOf(StringRef Path) {
  for (; !Path.empty(); Path = path::parent_path(Path))
    for (const StringRef Marker : {"/.git", "/.hg", "/.svn", "/.jj"})
      if (fs::exists(Path + Marker))
        return Path;
  return {};
}

/// A copy of the runtime, a toolkit, or what a build system keeps for itself.
bool isForeignFolder(StringRef Folder) {
  const StringRef Name = path::filename(Folder);
  return Name.starts_with(".") || Name == "CMakeFiles" ||
         Name == "meson-private" || fs::exists(Folder + "/conda-meta") ||
         ownerOfFolder(Folder) != Owner::Project;
}

} // namespace

llvm::Expected<Workspace> Workspace::open(const Options &Opts,
                                          llvm::ArrayRef<std::string> Folders,
                                          llvm::ArrayRef<std::string> Files) {
  Workspace Opened;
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

  // A folder that was asked for may lie in a hidden one.
  Roots.insert(Folders.begin(), Folders.end());
  for (const std::string &File : Files)
    Loose.insert(path::parent_path(File).str());
  for (const auto &[Starts, Recurse] :
       {std::pair(&Roots, true), std::pair(&Loose, false)})
    for (const std::string &Folder : *Starts)
      if (llvm::Error Failure = Opened.list(Folder, Recurse))
        return Failure;
  llvm::sort(Opened.Known);
  Opened.Known.erase(llvm::unique(Opened.Known), Opened.Known.end());
  return Opened;
}

llvm::Error Workspace::list(StringRef Folder, bool Recurse) {
  std::error_code Error;
  for (fs::directory_iterator Entry(Folder, Error, /*follow_symlinks=*/false),
       End;
       !Error && Entry != End; Entry.increment(Error)) {
    const std::string &Path = Entry->path();
    if (Entry->type() == fs::file_type::directory_file) {
      if (Recurse && !isForeignFolder(Path))
        if (llvm::Error Failure = list(Path, Recurse))
          return Failure;
    } else if (roleOf(Path) == FileRole::Other) {
      if (path::has_extension(Path) &&
          Entry->type() == fs::file_type::regular_file)
        Others.push_back(Path);
    } else if (fs::is_regular_file(Path)) {
      Known.push_back(
          Entry->type() == fs::file_type::regular_file ? Path : realPath(Path));
    }
  }
  if (Known.size() > MaxFiles)
    return llvm::createStringError("the project has more than 200,000 sources "
                                   "and headers; narrow it with --root");
  return llvm::Error::success();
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

bool Workspace::owns(StringRef Path) const {
  return contains(Path) && ownerOf(Path) == Owner::Project && !isExcluded(Path);
}

} // namespace clang::tidy::cuda::tool
