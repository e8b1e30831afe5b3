#include "tool/build/UndoLog.h"
#include "checks/base/source/Paths.h"
#include "llvm/Support/Path.h"
#include <filesystem>

namespace clang::tidy::cuda::tool {

namespace fs = llvm::sys::fs;

static fs::file_status statusOf(const std::string &Path) {
  fs::file_status Status;
  std::ignore = fs::status(Path, Status, /*follow=*/false);
  return Status;
}

static bool isUntouched(const fs::file_status &Then,
                        const fs::file_status &Now) {
  return Then.type() == Now.type() && Then.permissions() == Now.permissions() &&
         (fs::is_directory(Then) ||
          (Then.getUniqueID() == Now.getUniqueID() &&
           Then.getSize() == Now.getSize() &&
           Then.getLastModificationTime() == Now.getLastModificationTime()));
}

/// Through a link that the build made, a path may lead to another's file.
static bool isDirect(const std::string &Path) {
  const llvm::StringRef Folder = llvm::sys::path::parent_path(Path);
  return realPath(Folder) == Folder;
}

bool UndoLog::isOthersNow(const std::string &Path, const Original &Old) {
  const fs::file_status Now = statusOf(Path);
  return Old.Sealed && fs::is_regular_file(Now) && isDirect(Path) &&
         !isUntouched(*Old.Sealed, Now);
}

void UndoLog::seal(const std::string &Path) {
  Originals.at(Path).Sealed = statusOf(Path);
}

void UndoLog::sealAll() {
  for (auto &[Path, Old] : Originals)
    if (!Old.Sealed)
      Old.Sealed = statusOf(Path);
}

llvm::Error UndoLog::note(const std::string &Path) {
  if (const auto Known = Originals.find(Path); Known != Originals.end()) {
    if (!isOthersNow(Path, Known->second))
      Known->second.Sealed.reset();
    return llvm::Error::success();
  }
  Original Old{statusOf(Path), ""};
  std::error_code Error;
  if (fs::is_regular_file(Old.Status)) {
    Old.Contents = Store + "/" + std::to_string(Originals.size());
    Error = fs::copy_file(Path, Old.Contents);
  } else if (fs::is_symlink_file(Old.Status)) {
    Old.Contents = std::filesystem::read_symlink(Path, Error);
  } else if (fs::exists(Old.Status) && !fs::is_directory(Old.Status)) {
    // A device or a pipe has no contents to lose.
    return llvm::Error::success();
  }
  if (Error)
    return llvm::createStringError(
        "cannot keep a copy of '" + Path +
        "', which the build changes: " + Error.message());
  Originals.emplace(Path, std::move(Old));
  return llvm::Error::success();
}

llvm::Error UndoLog::noteMove(const std::string &From, const std::string &To) {
  if (llvm::Error Problem = llvm::joinErrors(note(From), note(To)))
    return Problem;
  std::error_code Error;
  if (fs::is_directory(statusOf(From)))
    for (fs::directory_iterator Entry(From, Error, /*follow_symlinks=*/false),
         End;
         !Error && Entry != End; Entry.increment(Error))
      if (llvm::Error Problem =
              noteMove(Entry->path(), To + Entry->path().substr(From.size())))
        return Problem;
  return llvm::Error::success();
}

bool UndoLog::existed(const std::string &Path) const {
  const auto Found = Originals.find(Path);
  return fs::exists(Found == Originals.end() ? statusOf(Path)
                                             : Found->second.Status);
}

std::vector<std::string> UndoLog::madeFiles() const {
  const auto Digest = [](const std::string &Path) {
    const llvm::ErrorOr<llvm::MD5::MD5Result> Sum = fs::md5_contents(Path);
    return Sum ? *Sum : llvm::MD5::MD5Result();
  };
  std::vector<std::string> Made;
  for (const auto &[Path, Old] : Originals)
    if (const fs::file_status Now = statusOf(Path);
        fs::is_regular_file(Now) && !isUntouched(Old.Status, Now) &&
        !isOthersNow(Path, Old) &&
        (!fs::is_regular_file(Old.Status) ||
         Digest(Path) != Digest(Old.Contents)))
      Made.push_back(Path);
  return Made;
}

std::error_code UndoLog::restore(const std::string &Path) {
  const auto Found = Originals.find(Path);
  if (Found == Originals.end() || isOthersNow(Path, Found->second) ||
      !isDirect(Path))
    return {};
  const auto &[Then, Contents, Sealed] = Found->second;
  const fs::file_status Now = statusOf(Path);
  if (!fs::exists(Then) || isUntouched(Then, Now))
    return {};
  // A file that is still the same one keeps its other names.
  const bool Stays =
      Then.type() == Now.type() && !fs::is_symlink_file(Then) &&
      (fs::is_directory(Then) || Then.getUniqueID() == Now.getUniqueID());
  if (const std::error_code Error =
          Stays ? fs::setPermissions(Path, fs::owner_all) : fs::remove(Path))
    return Error;
  if (fs::is_symlink_file(Then))
    return fs::create_link(Contents, Path);
  if (fs::is_directory(Then)) {
    const std::error_code Error = fs::create_directory(Path);
    return Error ? Error : fs::setPermissions(Path, Then.permissions());
  }
  int Descriptor = -1;
  if (const std::error_code Error = fs::openFileForWrite(Path, Descriptor))
    return Error;
  const std::error_code Error = fs::copy_file(Contents, Descriptor);
  // Only root can give a file away.
  std::ignore =
      fs::changeFileOwnership(Descriptor, Then.getUser(), Then.getGroup());
  std::ignore = fs::setPermissions(Descriptor, Then.permissions());
  std::ignore = fs::setLastAccessAndModificationTime(
      Descriptor, Then.getLastAccessedTime(), Then.getLastModificationTime());
  std::ignore = fs::closeFile(Descriptor);
  seal(Path);
  return Error;
}

void UndoLog::restoreRemoved() {
  // What fails here is tried again, and told, by `undo`.
  for (const auto &[Path, Old] : Originals)
    if (!fs::exists(statusOf(Path)))
      std::ignore = restore(Path);
}

std::vector<std::string> UndoLog::undo() {
  // A new folder stays if someone else has put a file there.
  for (const auto &[Path, Old] : llvm::reverse(Originals))
    if (!fs::exists(Old.Status) && isDirect(Path) && !isOthersNow(Path, Old))
      std::ignore = std::remove(Path.c_str());
  std::vector<std::string> Failures;
  for (const auto &[Path, Old] : Originals)
    if (isOthersNow(Path, Old) && fs::is_regular_file(Old.Status))
      Failures.push_back("'" + displayPath(Path) +
                         "' was saved during the run, and stays as "
                         "it was saved; its text from before is in '" +
                         Old.Contents + "'");
    else if (const std::error_code Error = restore(Path))
      Failures.push_back("cannot put '" + Path + "' back from '" +
                         Old.Contents + "': " + Error.message());
  return Failures;
}

} // namespace clang::tidy::cuda::tool
