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

/// It observes before clang reads, so a file that changes in between is a miss
/// in the next run.
class ObservedDisk : public vfs::ProxyFileSystem {
public:
  explicit ObservedDisk(Observer &Log)
      : ProxyFileSystem(vfs::getRealFileSystem()), Log(Log) {}

  llvm::ErrorOr<vfs::Status> status(const Twine &Path) override {
    observe(Question::Type, Path);
    return ProxyFileSystem::status(Path);
  }
  bool exists(const Twine &Path) override {
    observe(Question::Type, Path);
    return ProxyFileSystem::exists(Path);
  }
  llvm::ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    observe(Question::Contents, Path);
    return ProxyFileSystem::openFileForRead(Path);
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
  void observe(Question Asked, const Twine &Path) {
    llvm::SmallString<256> Absolute;
    Path.toVector(Absolute);
    std::ignore = fs::make_absolute(Absolute);
    Log.ask(Asked, Absolute);
  }

  Observer &Log;
};

} // namespace

uint64_t Observer::ask(Question Asked, StringRef Path) {
  const auto [Entry, IsNew] = Answers[size_t(Asked)].try_emplace(Path);
  if (IsNew)
    Entry->second = answer(Asked, Path);
  return Entry->second;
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

llvm::IntrusiveRefCntPtr<vfs::FileSystem> observedDisk(Observer &Log) {
  return llvm::makeIntrusiveRefCnt<ObservedDisk>(Log);
}

} // namespace clang::tidy::cuda::tool
