#include "tool/engine/cache/Observations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace clang::tidy::cuda::tool {
namespace {

using llvm::StringRef;
using llvm::Twine;
namespace fs = llvm::sys::fs;
namespace vfs = llvm::vfs;

uint64_t hashOfListing(StringRef Folder) {
  std::vector<std::string> Names;
  std::error_code Error;
  for (fs::directory_iterator Entry(Folder, Error), End; !Error && Entry != End;
       Entry.increment(Error))
    Names.push_back(Entry->path());
  llvm::sort(Names);
  return llvm::xxh3_64bits(llvm::join(Names, "\n"));
}

/// 0 if there is nothing at `Path`.
uint64_t answer(Question Asked, StringRef Path) {
  fs::file_status Status;
  if (fs::status(Path, Status))
    return 0;
  if (Asked == Question::Listing)
    return hashOfListing(Path);
  if (llvm::SmallString<256> Real;
      Asked == Question::RealPath && !fs::real_path(Path, Real))
    return llvm::xxh3_64bits(Real.str());
  if (Asked == Question::Contents && fs::is_regular_file(Status))
    if (const auto File = llvm::MemoryBuffer::getFile(
            Path, /*IsText=*/false, /*RequiresNullTerminator=*/false))
      return llvm::xxh3_64bits((*File)->getBuffer());
  return uint64_t(Status.type()) + 1;
}

/// A file whose bytes are in memory, where no editor can change them.
class LoadedFile : public vfs::File {
public:
  LoadedFile(const vfs::Status &OnDisk,
             std::unique_ptr<llvm::MemoryBuffer> Read)
      : Known(vfs::Status::copyWithNewSize(OnDisk, Read->getBufferSize())),
        Bytes(std::move(Read)) {}

  llvm::ErrorOr<vfs::Status> status() override { return Known; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const Twine &, int64_t, bool, bool) override {
    return std::move(Bytes);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status Known;
  std::unique_ptr<llvm::MemoryBuffer> Bytes;
};

class ObservedDisk : public vfs::ProxyFileSystem {
public:
  ObservedDisk(Observer &Log, const Texts &ByPath)
      : ProxyFileSystem(vfs::getRealFileSystem()), Log(Log) {
    for (const auto &[Path, Text] : ByPath)
      if (fs::UniqueID File; !fs::getUniqueID(Path, File))
        Replaced[File] = Text;
  }

  llvm::ErrorOr<vfs::Status> status(const Twine &Path) override {
    observe(Question::Type, Path);
    llvm::ErrorOr<vfs::Status> Found = ProxyFileSystem::status(Path);
    if (const auto Text =
            Found ? Replaced.lookup(Found->getUniqueID()) : nullptr)
      return vfs::Status::copyWithNewSize(*Found, Text->size());
    return Found;
  }
  bool exists(const Twine &Path) override {
    observe(Question::Type, Path);
    return ProxyFileSystem::exists(Path);
  }
  llvm::ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    const llvm::ErrorOr<vfs::Status> Found = ProxyFileSystem::status(Path);
    if (!Found || !Found->isRegularFile()) {
      observe(Question::Contents, Path);
      // To read a pipe or a device may never end.
      if (Found && !Found->isDirectory() && Path.str() != "/dev/null")
        return std::errc::operation_not_supported;
      return ProxyFileSystem::openFileForRead(Path);
    }
    if (const auto Text = Replaced.lookup(Found->getUniqueID()))
      return std::make_unique<LoadedFile>(
          *Found, llvm::MemoryBuffer::getMemBufferCopy(*Text, Path));
    auto Read = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/true,
                                            /*IsVolatile=*/true);
    if (!Read) {
      observe(Question::Contents, Path);
      return Read.getError();
    }
    Log.noteContents(absolute(Path), (*Read)->getBuffer());
    return std::make_unique<LoadedFile>(*Found, std::move(*Read));
  }
  vfs::directory_iterator dir_begin(const Twine &Folder,
                                    std::error_code &Error) override {
    observe(Question::Listing, Folder);
    return ProxyFileSystem::dir_begin(Folder, Error);
  }
  std::error_code getRealPath(const Twine &Path,
                              llvm::SmallVectorImpl<char> &Real) override {
    observe(Question::RealPath, Path);
    return ProxyFileSystem::getRealPath(Path, Real);
  }

private:
  static llvm::SmallString<256> absolute(const Twine &Path) {
    llvm::SmallString<256> Absolute;
    Path.toVector(Absolute);
    std::ignore = fs::make_absolute(Absolute);
    return Absolute;
  }
  void observe(Question Asked, const Twine &Path) {
    Log.ask(Asked, absolute(Path));
  }

  Observer &Log;
  llvm::DenseMap<fs::UniqueID, Texts::mapped_type> Replaced;
};

} // namespace

uint64_t Observer::ask(Question Asked, StringRef Path) {
  const auto [Entry, IsNew] = Answers[size_t(Asked)].try_emplace(Path);
  if (IsNew)
    Entry->second = answer(Asked, Path);
  return Entry->second;
}

void Observer::noteContents(StringRef Path, StringRef Bytes) {
  const uint64_t Hash = llvm::xxh3_64bits(Bytes);
  uint64_t &Known =
      Answers[size_t(Question::Contents)].try_emplace(Path, Hash).first->second;
  // A parse that saw two texts holds for neither.
  if (Known != Hash)
    Known = ~Hash;
}

bool Observer::stillHold(llvm::ArrayRef<Observation> Earlier) {
  return llvm::all_of(Earlier, [&](const Observation &One) {
    return ask(One.Asked, One.Path) == One.Answer;
  });
}

std::vector<Observation> Observer::observations() const {
  std::vector<Observation> All;
  for (const auto &[Asked, ByPath] : llvm::enumerate(Answers))
    for (const auto &[Path, Answer] : ByPath)
      All.push_back({Question(Asked), Path.str(), Answer});
  return All;
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem> observedDisk(Observer &Log,
                                                       const Texts &Replaced) {
  return llvm::makeIntrusiveRefCnt<ObservedDisk>(Log, Replaced);
}

} // namespace clang::tidy::cuda::tool
