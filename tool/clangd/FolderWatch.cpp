#include "tool/clangd/FolderWatch.h"
#include <array>
#include <sys/inotify.h>
#include <unistd.h>

namespace clang::tidy::cuda::editor {

constexpr uint32_t ListingEvents = IN_CREATE | IN_DELETE | IN_MOVE;

FolderWatch::FolderWatch()
    : Queue(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)), IsComplete(Queue >= 0) {}

FolderWatch::~FolderWatch() {
  if (Queue >= 0)
    close(Queue);
}

void FolderWatch::add(llvm::ArrayRef<std::string> Folders) {
  for (const std::string &Folder : Folders)
    if (const int Watch =
            inotify_add_watch(Queue, Folder.c_str(), ListingEvents | IN_MODIFY);
        Watch >= 0)
      FolderByWatch[Watch] = Folder;
    else if (errno != EACCES && errno != ENOENT)
      IsComplete = false;
}

std::optional<std::vector<FolderWatch::Change>> FolderWatch::takeChanges() {
  std::vector<Change> Changes;
  bool HasAll = IsComplete;
  alignas(inotify_event) std::array<char, 65536> Buffer;
  for (ssize_t Size = 0;
       (Size = read(Queue, Buffer.data(), Buffer.size())) > 0;)
    for (const char *At = Buffer.data(); At < Buffer.data() + Size;) {
      const auto &Event = *reinterpret_cast<const inotify_event *>(At);
      At += sizeof Event + Event.len;
      HasAll &= !(Event.mask & IN_Q_OVERFLOW);
      if (Event.len > 0)
        Changes.push_back({FolderByWatch.lookup(Event.wd) + "/" + Event.name,
                           (Event.mask & ListingEvents) != 0,
                           (Event.mask & IN_ISDIR) != 0});
    }
  return HasAll ? std::optional(std::move(Changes)) : std::nullopt;
}

} // namespace clang::tidy::cuda::editor
