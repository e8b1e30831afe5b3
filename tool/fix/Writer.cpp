#include "tool/fix/Writer.h"
#include "checks/base/source/Paths.h"
#include "tool/fix/Journal.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <unistd.h>

namespace clang::tidy::cuda::tool {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

llvm::Error refuse(StringRef Path, const Twine &Why) {
  return llvm::createStringError("cannot write '" + displayPath(Path) +
                                 "': " + Why);
}

class SignalHold {
public:
  SignalHold() {
    sigset_t Held;
    sigemptyset(&Held);
    for (const int Signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT})
      sigaddset(&Held, Signal);
    sigprocmask(SIG_BLOCK, &Held, &Before);
  }
  SignalHold(const SignalHold &) = delete;
  ~SignalHold() { sigprocmask(SIG_SETMASK, &Before, nullptr); }

private:
  sigset_t Before;
};

/// Removes the folders that it made, unless they have been filled.
class NewFolders {
public:
  NewFolders() = default;
  NewFolders(const NewFolders &) = delete;
  ~NewFolders() {
    for (const std::string &Folder : llvm::reverse(Made))
      std::ignore = fs::remove(Folder);
  }

  std::error_code make(StringRef Folder) {
    if (fs::exists(Folder))
      return {};
    if (const std::error_code Error = make(path::parent_path(Folder)))
      return Error;
    Made.push_back(Folder.str());
    return fs::create_directory(Folder, true, fs::all_all);
  }

private:
  std::vector<std::string> Made;
};

std::error_code writeNew(StringRef Path, StringRef Contents,
                         const fs::file_status *Like) {
  int Descriptor = -1;
  std::error_code Error =
      fs::openFileForWrite(Path, Descriptor, fs::CD_CreateNew);
  if (Error)
    return Error;
  llvm::raw_fd_ostream Out(Descriptor, /*shouldClose=*/true);
  Out << Contents;
  Out.flush();
  if (Like) {
    // Only root can give a file away; others keep what they can.
    std::ignore = fs::changeFileOwnership(
        Descriptor, geteuid() == 0 ? Like->getUser() : geteuid(),
        Like->getGroup());
    Error = fs::setPermissions(Descriptor, Like->permissions());
  }
  if (!Error && fsync(Descriptor) != 0)
    Error = llvm::errnoAsErrorCode();
  Out.close();
  if (Out.has_error())
    Error = Out.error();
  Out.clear_error();
  return Error;
}

llvm::Error stage(const FileChange &Change, const Journal::Entry &Beside) {
  fs::file_status Status;
  if (Change.Before) {
    if (const std::error_code Error = fs::status(Change.Path, Status))
      return refuse(Change.Path, Error.message());
    if (!(Status.permissions() & fs::all_write) || !fs::can_write(Change.Path))
      return refuse(Change.Path, "it is read-only");
  }
  const fs::file_status *Like = Change.Before ? &Status : nullptr;
  std::error_code Error = writeNew(Beside.New, Change.after(), Like);
  if (!Error && Change.Before)
    Error = writeNew(Beside.Old, *Change.Before, Like);
  return Error ? refuse(Change.Path, Error.message()) : llvm::Error::success();
}

llvm::Error replaceAll(ArrayRef<Journal::Entry> Entries) {
  for (const auto &[Done, Next] : llvm::enumerate(Entries))
    if (const std::error_code Error = fs::rename(Next.New, Next.Path)) {
      for (const Journal::Entry &One : Entries.take_front(Done))
        std::ignore = fs::exists(One.Old) ? fs::rename(One.Old, One.Path)
                                          : fs::remove(One.Path);
      return refuse(Next.Path, Error.message());
    }
  return llvm::Error::success();
}

/// The file is empty by now, and its folder may be.
void removeEmptied(StringRef Path) {
  while (!fs::remove(Path, /*IgnoreNonExisting=*/false))
    Path = path::parent_path(Path);
}

llvm::Error writeContents(ArrayRef<FileChange> Changes) {
  NewFolders Folders;
  std::vector<std::string> Paths;
  for (const FileChange &Change : Changes) {
    if (const std::error_code Error =
            Folders.make(path::parent_path(Change.Path)))
      return refuse(Change.Path, Error.message());
    Paths.push_back(Change.Path);
  }
  // The next run is surest to look in a source's folder.
  const auto Source = llvm::find_if(Paths, isSource);
  const std::string &Host = Source == Paths.end() ? Paths.front() : *Source;
  Journal Log;
  if (const std::error_code Error = Log.begin(path::parent_path(Host), Paths))
    return refuse(Host, Error.message());
  for (const auto &[Change, Beside] : llvm::zip(Changes, Log.entries()))
    if (llvm::Error Problem = stage(Change, Beside))
      return Problem;
  for (const FileChange &Change : Changes)
    if (FileStore Fresh; Fresh.tryRead(Change.Path) != Change.Before)
      return refuse(Change.Path, "it changed since it was read");
  if (const std::error_code Error = Log.commit())
    return refuse(Host, Error.message());
  return replaceAll(Log.entries());
}

} // namespace

llvm::Error writeChanges(ArrayRef<FileChange> Changes) {
  if (Changes.empty())
    return llvm::Error::success();
  const SignalHold Hold;
  if (llvm::Error Problem = writeContents(Changes))
    return Problem;
  for (const FileChange &Change : Changes)
    if (Change.IsRemoval)
      removeEmptied(Change.Path);
  return llvm::Error::success();
}

} // namespace clang::tidy::cuda::tool
