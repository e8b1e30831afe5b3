// A journal holds relative paths, each ended by a null. One more null commits.
#include "tool/fix/Journal.h"
#include "checks/base/source/Paths.h"
#include "tool/input/Workspace.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

namespace clang::tidy::cuda::tool {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

Journal::~Journal() {
  for (const Entry &One : Entries)
    for (const std::string &File : {One.New, One.Old})
      std::ignore = fs::remove(File);
  if (!Path.empty())
    std::ignore = fs::remove(Path);
  if (Descriptor >= 0)
    close(Descriptor);
}

void Journal::add(const std::string &File) {
  const std::string Stem = (path::parent_path(File) + "/" + path::stem(Path) +
                            "-" + Twine(Entries.size()))
                               .str();
  Entries.push_back({File, Stem + ".new", Stem + ".old"});
}

std::error_code Journal::append(StringRef Bytes) {
  llvm::raw_fd_ostream Out(Descriptor, /*shouldClose=*/false);
  Out << Bytes;
  Out.flush();
  const std::error_code Error = Out.error();
  Out.clear_error();
  return Error || fsync(Descriptor) == 0 ? Error : llvm::errnoAsErrorCode();
}

std::error_code Journal::begin(StringRef Folder, ArrayRef<std::string> Paths) {
  // Only the name is a pattern, as a folder may have a `%`.
  SmallString<32> Name;
  fs::createUniquePath(JournalPrefix + "%%%%%%%%" + JournalSuffix, Name,
                       /*MakeAbsolute=*/false);
  const std::string Wanted = (Folder + "/" + Name).str();
  if (const std::error_code Error =
          fs::openFileForWrite(Wanted, Descriptor, fs::CD_CreateNew))
    return Error;
  Path = Wanted;
  // Some network file systems have no locks.
  std::ignore = fs::lockFile(Descriptor);
  std::string Listing;
  for (const std::string &File : Paths) {
    add(File);
    Listing += relativePath(File, Folder) + '\0';
  }
  return append(Listing);
}

static std::vector<std::string> listedFiles(StringRef Listing, StringRef Path) {
  std::vector<std::string> Files;
  for (const StringRef Name : llvm::split(Listing, '\0'))
    if (!Name.empty())
      Files.push_back(realPath(Name, path::parent_path(Path)));
  return Files;
}

std::vector<std::string> Journal::filesOf(const std::string &Path) {
  const auto Bytes = llvm::MemoryBuffer::getFile(Path);
  return listedFiles(Bytes ? (*Bytes)->getBuffer() : "", Path);
}

llvm::Expected<bool> Journal::recover(const std::string &Path) {
  Journal Found;
  const auto Refuse = [&](const Twine &Why) {
    Found.Entries.clear();
    Found.Path.clear();
    return llvm::createStringError("an earlier run was killed while it wrote, "
                                   "and cannot be finished from '" +
                                   displayPath(Path) + "': " + Why);
  };
  const std::error_code Error = fs::openFileForReadWrite(
      Path, Found.Descriptor, fs::CD_OpenExisting, fs::OF_None);
  // This waits for a run that is still writing.
  if (!Error)
    std::ignore = fs::lockFile(Found.Descriptor);
  if (!fs::exists(Path))
    return true;
  const auto Bytes =
      llvm::MemoryBuffer::getOpenFile(Found.Descriptor, Path, -1);
  if (Error || !Bytes)
    return Refuse((Error ? Error : Bytes.getError()).message());

  Found.Path = Path;
  const StringRef Listing = (*Bytes)->getBuffer();
  for (const std::string &File : listedFiles(Listing, Path))
    Found.add(File);
  if (!Listing.ends_with(StringRef("\0\0", 2)))
    return false;
  FileStore Files;
  for (const Entry &One : Found.Entries)
    if (fs::exists(One.New) &&
        Files.tryRead(One.Path) != Files.tryRead(One.Old))
      return Refuse("'" + displayPath(One.Path) +
                    "' has changed since; merge '" + displayPath(One.New) +
                    "' into it, and remove that file");
  for (const Entry &One : Found.Entries)
    if (fs::exists(One.New))
      if (const std::error_code Failure = fs::rename(One.New, One.Path))
        return Refuse(Failure.message());
  return true;
}

} // namespace clang::tidy::cuda::tool
