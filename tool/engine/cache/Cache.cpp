#include "tool/engine/cache/Cache.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

namespace clang::tidy::cuda::tool {
namespace {

using llvm::MemoryBuffer;
using llvm::StringRef;
namespace fs = llvm::sys::fs;

constexpr size_t DigestLength = 32;

std::string digest(StringRef Bytes) {
  const llvm::XXH128_hash_t Hash =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(Bytes));
  return llvm::formatv("{0:x-16}{1:x-16}", Hash.high64, Hash.low64);
}

std::string describeProgram() {
  static int Anchor;
  const auto Program =
      MemoryBuffer::getFile(fs::getMainExecutable("cuda-tidy", &Anchor));
  // A program that cannot be told from another shares nothing.
  std::string Text =
      Program ? digest((*Program)->getBuffer())
              : std::to_string(llvm::sys::Process::GetRandomNumber());
  Text += getClangFullVersion();
  for (const StringRef Name :
       {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "SOURCE_DATE_EPOCH"})
    Text += '\0' + llvm::sys::Process::GetEnv(Name).value_or("");
  return Text;
}

/// Ties the bytes to their key, so that a misplaced entry is damaged too.
std::string checksum(StringRef Key, StringRef Bytes) {
  return digest(Key.str() + digest(Bytes));
}

/// An entry's file without its checksum.
class Payload : public MemoryBuffer {
public:
  explicit Payload(std::unique_ptr<MemoryBuffer> Entry)
      : Whole(std::move(Entry)) {
    init(Whole->getBufferStart() + DigestLength, Whole->getBufferEnd(),
         /*RequiresNullTerminator=*/false);
  }
  BufferKind getBufferKind() const override { return Whole->getBufferKind(); }

private:
  std::unique_ptr<MemoryBuffer> Whole;
};

} // namespace

std::string cacheKey(llvm::ArrayRef<std::string> Parts) {
  static const std::string Program = describeProgram();
  std::vector<std::string> All = Parts.vec();
  All.push_back(Program);
  return digest(serialize(All));
}

/// `pruneCache` removes no file without this prefix.
std::string Cache::pathOf(StringRef Key) const {
  return Folder + "/llvmcache-" + Key.str();
}

std::unique_ptr<MemoryBuffer> Cache::load(StringRef Key) const {
  const std::string Path = pathOf(Key);
  int File = -1;
  if (Folder.empty() || !fs::is_regular_file(Path) ||
      fs::openFileForRead(Path, File))
    return nullptr;
  const llvm::scope_exit Close([&] { std::ignore = fs::closeFile(File); });
  auto Entry = MemoryBuffer::getOpenFile(File, Path, /*FileSize=*/-1,
                                         /*RequiresNullTerminator=*/false);
  if (!Entry || !(*Entry)->getBuffer().starts_with(
                    checksum(Key, (*Entry)->getBuffer().substr(DigestLength))))
    return nullptr;
  // Pruning goes by this time, which many file systems do not keep.
  std::ignore = fs::setLastAccessAndModificationTime(
      File, std::chrono::system_clock::now());
  return std::make_unique<Payload>(std::move(*Entry));
}

void Cache::store(StringRef Key, StringRef Bytes) {
  if (Folder.empty() || Bytes.size() > MaxBytes ||
      fs::create_directories(Folder))
    return;
  HasGrown = true;
  // An entry appears whole, by a rename, and is never written again.
  int File = -1;
  llvm::SmallString<128> Partial;
  if (fs::createUniqueFile(pathOf(Key) + "-%%%%%%%%", File, Partial))
    return;
  llvm::raw_fd_ostream Out(File, /*shouldClose=*/true);
  Out << checksum(Key, Bytes) << Bytes;
  Out.close();
  if (Out.has_error() || fs::rename(Partial, pathOf(Key)))
    std::ignore = fs::remove(Partial);
  Out.clear_error();
}

void Cache::prune() const {
  if (!HasGrown)
    return;
  llvm::CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.Expiration = std::chrono::hours(30 * 24);
  Policy.MaxSizeBytes = MaxBytes;
  llvm::pruneCache(Folder, Policy);
}

} // namespace clang::tidy::cuda::tool
