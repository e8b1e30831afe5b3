#include "tool/clangd/Workspaces.h"
#include "checks/base/source/Paths.h"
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

/// Each keystroke asks again.
constexpr std::chrono::seconds ListingLifetime(5);

struct Listing {
  std::shared_ptr<const tool::Workspace> Project;
  Clock::time_point Expiry;
};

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

std::shared_ptr<const tool::Workspace> list(const std::string &File) {
  static const tool::Options Defaults;
  const std::vector<std::string> Folders = projectFolderOf(File);
  std::optional<tool::Workspace> Opened =
      llvm::expectedToOptional(tool::Workspace::open(Defaults, Folders, File));
  return Opened ? std::make_shared<tool::Workspace>(std::move(*Opened))
                : nullptr;
}

} // namespace

std::shared_ptr<const tool::Workspace> workspaceOf(const std::string &File) {
  static std::mutex Guard;
  static std::map<std::string, Listing> ByFolder;
  const std::scoped_lock Lock(Guard);
  for (auto Entry = ByFolder.begin(); Entry != ByFolder.end();)
    Entry = Entry->second.Expiry < Clock::now() ? ByFolder.erase(Entry)
                                                : std::next(Entry);
  const auto [Entry, IsNew] =
      ByFolder.try_emplace(path::parent_path(File).str());
  if (IsNew)
    Entry->second = {list(File), Clock::now() + ListingLifetime};
  return Entry->second.Project;
}

} // namespace clang::tidy::cuda::editor
