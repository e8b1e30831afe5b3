#include "tool/fix/Writer.h"
#include "checks/base/source/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <unistd.h>

namespace clang::tidy::cuda::tool {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

llvm::Error refuse(StringRef Path, const llvm::Twine &Why) {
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
    // Past a size limit, a write should fail and not kill.
    std::signal(SIGXFSZ, SIG_IGN);
  }
  SignalHold(const SignalHold &) = delete;
  ~SignalHold() { sigprocmask(SIG_SETMASK, &Before, nullptr); }

private:
  sigset_t Before;
};

class Transaction {
public:
  Transaction() = default;
  Transaction(const Transaction &) = delete;
  ~Transaction() {
    for (const std::string &Path : llvm::reverse(Leftovers))
      ignore(fs::remove(Path));
  }

  llvm::Error stage(const FileChange &Change) {
    Step Added{&Change, {}, {}};
    fs::file_status Status;
    if (!Change.Before) {
      if (const std::error_code Error =
              makeFolder(llvm::sys::path::parent_path(Change.Path)))
        return refuse(Change.Path, Error.message());
    } else if (const std::error_code Error = fs::status(Change.Path, Status)) {
      return refuse(Change.Path, Error.message());
    } else if (!(Status.permissions() & fs::all_write) ||
               !fs::can_write(Change.Path)) {
      return refuse(Change.Path, "it is read-only");
    }
    const fs::file_status *Like = Change.Before ? &Status : nullptr;
    std::error_code Error =
        writeBeside(Change.Path, Change.after(), Like, Added.New);
    if (!Error && Change.Before)
      Error = writeBeside(Change.Path, *Change.Before, Like, Added.Old);
    if (Error)
      return refuse(Change.Path, Error.message());
    Steps.push_back(std::move(Added));
    return llvm::Error::success();
  }

  llvm::Error commit() {
    for (const Step &One : Steps)
      if (FileStore Fresh;
          Fresh.tryRead(One.Change->Path) != One.Change->Before)
        return refuse(One.Change->Path, "it changed since it was read");
    for (size_t Done = 0; Done < Steps.size(); ++Done)
      if (const std::error_code Error =
              fs::rename(Steps[Done].New, Steps[Done].Change->Path)) {
        for (const Step &One : llvm::ArrayRef(Steps).take_front(Done))
          ignore(One.Old.empty() ? fs::remove(One.Change->Path)
                                 : fs::rename(One.Old, One.Change->Path));
        return refuse(Steps[Done].Change->Path, Error.message());
      }
    return llvm::Error::success();
  }

private:
  struct Step {
    const FileChange *Change;
    /// Files beside it, with the new contents and the old.
    std::string New, Old;
  };

  static void ignore(std::error_code) {}

  std::error_code makeFolder(StringRef Folder) {
    if (fs::exists(Folder))
      return {};
    if (const std::error_code Error =
            makeFolder(llvm::sys::path::parent_path(Folder)))
      return Error;
    // Removing it later fails if it has been filled.
    Leftovers.push_back(Folder.str());
    return fs::create_directory(Folder, true, fs::all_all);
  }

  std::error_code writeBeside(StringRef Path, StringRef Contents,
                              const fs::file_status *Like,
                              std::string &Written) {
    int Descriptor = -1;
    for (unsigned Attempt = 0;; ++Attempt) {
      Written = (llvm::sys::path::parent_path(Path) + "/.cuda-tidy-" +
                 llvm::Twine(getpid()) + "-" +
                 llvm::Twine(Leftovers.size() + Attempt))
                    .str();
      const std::error_code Error =
          fs::openFileForWrite(Written, Descriptor, fs::CD_CreateNew);
      if (!Error)
        break;
      if (Error != std::errc::file_exists)
        return Error;
    }
    Leftovers.push_back(Written);
    llvm::raw_fd_ostream Out(Descriptor, /*shouldClose=*/true);
    Out << Contents;
    Out.flush();
    std::error_code Error;
    if (Like) {
      // Only root can give a file away; others keep what they can.
      ignore(fs::changeFileOwnership(
          Descriptor, geteuid() == 0 ? Like->getUser() : geteuid(),
          Like->getGroup()));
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

  std::vector<Step> Steps;
  std::vector<std::string> Leftovers;
};

} // namespace

llvm::Error writeChanges(llvm::ArrayRef<FileChange> Changes) {
  const SignalHold Hold;
  Transaction Writing;
  for (const FileChange &Change : Changes)
    if (llvm::Error Problem = Writing.stage(Change))
      return Problem;
  return Writing.commit();
}

} // namespace clang::tidy::cuda::tool
