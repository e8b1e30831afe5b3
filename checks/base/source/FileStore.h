#pragma once

#include "checks/base/source/TokenizedFile.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace clang::tidy::cuda {

/// Texts that stand for files on disk, by their real paths.
using Texts = std::map<std::string, std::shared_ptr<const std::string>>;

/// Reads each file once, so that all stages of a run see the same bytes. Its
/// texts end with a null, and live as long as the store.
class FileStore {
public:
  static constexpr uint64_t MaxFileBytes = uint64_t(64) << 20;

  /// During a parse, pass clang's file system: the cache must know of each
  /// read.
  explicit FileStore(IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk =
                         llvm::vfs::getRealFileSystem())
      : Disk(std::move(Disk)) {}

  /// UTF-16 is decoded, so that its names can be searched.
  Expected<StringRef> read(StringRef Path);
  bool isUtf16(StringRef Path) {
    return tryRead(Path) && Decoded.contains(Path);
  }
  std::optional<StringRef> tryRead(StringRef Path) {
    return llvm::expectedToOptional(read(Path));
  }
  /// These two are empty for a file that cannot be read.
  StringRef text(StringRef Path) { return tryRead(Path).value_or(""); }
  const TokenizedFile &tokens(StringRef Path) {
    return Tokens.try_emplace(Path, text(Path), Path).first->second;
  }

  /// Takes a parse's text for the file's, since an editor may not have saved
  /// it.
  void adopt(StringRef Path, llvm::MemoryBufferRef Text) {
    Buffers.try_emplace(Path, llvm::MemoryBuffer::getMemBuffer(Text));
    NotFromDisk.insert(Path);
  }
  /// The same, with a copy of the text.
  void replace(StringRef Path, StringRef Text) {
    Buffers.try_emplace(Path, llvm::MemoryBuffer::getMemBufferCopy(Text));
    NotFromDisk.insert(Path);
  }
  /// The files that have been given a text in one of those ways.
  const llvm::StringSet<> &replaced() const { return NotFromDisk; }
  /// The real path of a regular file; empty if there is none at `Path`.
  std::string findFile(const Twine &Path);

private:
  IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk;
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> Buffers;
  llvm::StringMap<TokenizedFile> Tokens;
  llvm::StringMap<std::string> RealPaths;
  llvm::StringSet<> Decoded, NotFromDisk;
};

} // namespace clang::tidy::cuda
