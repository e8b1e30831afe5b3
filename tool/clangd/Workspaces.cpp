#include "tool/clangd/Workspaces.h"
#include "checks/base/source/Paths.h"
#include "tool/clangd/FolderWatch.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <chrono>
#include <map>
#include <mutex>

namespace clang::tidy::cuda::editor {
namespace {

namespace path = llvm::sys::path;
using Clock = std::chrono::steady_clock;

std::vector<std::string> projectFolderOf(llvm::StringRef File) {
  for (llvm::StringRef Folder = path::parent_path(File); !Folder.empty();
       Folder = path::parent_path(Folder))
    for (const llvm::StringRef Marker :
         {"/.git", "/compile_commands.json", "/build/compile_commands.json",
          "/compile_flags.txt", "/.clangd"})
      if (llvm::sys::fs::exists(Folder + Marker))
        return {Folder.str()};

  // Editors start a server in the folder that the user opened.
  const std::string Here = realPath(".");
  llvm::SmallString<128> Home;
  if (isWithin(File, Here) && path::home_directory(Home) &&
      !isWithin(realPath(Home), Here))
    return {Here};
  return {};
}

/// One project's listing, which is kept up to date between keystrokes.
class Listing {
public:
  Listing(std::vector<std::string> Folders, std::vector<std::string> Named)
      : Folders(std::move(Folders)), Named(std::move(Named)) {
    list({});
  }

  std::shared_ptr<const tool::Workspace> current() {
    const auto Changes = Watch.takeChanges();
    if (Changes && Project)
      update(*Changes);
    // The kernel tells only once that its queue has overflowed.
    else if ((!Changes && Watch.isComplete()) ||
             Clock::now() > Listed + UnwatchedLifetime)
      list({});
    return Project;
  }

private:
  static constexpr std::chrono::seconds UnwatchedLifetime{5};

  void list(ProjectIndex::Sketches Earlier) {
    static const tool::Options Defaults;
    std::optional<tool::Workspace> Opened = llvm::expectedToOptional(
        tool::Workspace::open(Defaults, Folders, Named));
    Listed = Clock::now();
    Project = nullptr;
    if (!Opened)
      return;
    Watch.add(Opened->folders());
    adopt(std::move(*Opened), std::move(Earlier));
  }

  void adopt(tool::Workspace Opened, ProjectIndex::Sketches Earlier) {
    Opened.reuse(std::move(Earlier));
    Project = std::make_shared<tool::Workspace>(std::move(Opened));
  }

  /// An editor's swap files and a build's objects change all the time.
  bool matters(const FolderWatch::Change &One) const {
    return One.IsFolder || roleOf(One.Path) != FileRole::Other ||
           path::filename(One.Path) == ".gitignore" ||
           Project->index()->hasSketch(One.Path);
  }

  void update(std::vector<FolderWatch::Change> Changes) {
    llvm::erase_if(Changes, [&](const auto &One) { return !matters(One); });
    if (Changes.empty())
      return;
    ProjectIndex::Sketches Kept = Project->index()->sketches();
    bool IsListingOld = false;
    for (const FolderWatch::Change &One : Changes) {
      Kept.erase(One.Path);
      IsListingOld |=
          One.IsOfListing || path::filename(One.Path) == ".gitignore";
      if (One.IsFolder)
        for (auto Entry = Kept.begin(); Entry != Kept.end();)
          if (const auto Old = Entry++; isWithin(Old->getKey(), One.Path))
            Kept.erase(Old);
    }
    if (IsListingOld)
      list(std::move(Kept));
    else
      adopt(*Project, std::move(Kept));
  }

  const std::vector<std::string> Folders, Named;
  FolderWatch Watch;
  std::shared_ptr<const tool::Workspace> Project;
  Clock::time_point Listed;
};

} // namespace

std::shared_ptr<const tool::Workspace> workspaceOf(const std::string &File) {
  static std::mutex Guard;
  static std::map<std::string, Listing> Listings;
  const std::scoped_lock Lock(Guard);
  const std::vector<std::string> Folders = projectFolderOf(File);
  const auto Find = [&](const std::string &Key,
                        const std::vector<std::string> &Named) {
    return Listings.try_emplace(Key, Folders, Named).first->second.current();
  };
  if (!Folders.empty())
    if (auto Whole = Find(Folders.front(), {}); !Whole || Whole->owns(File))
      return Whole;
  // To open a file, such as one that git ignores, makes it the project's.
  return Find(File, {File});
}

} // namespace clang::tidy::cuda::editor
