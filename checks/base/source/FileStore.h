#pragma once

#include "checks/base/source/TokenizedFile.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace clang::tidy::cuda {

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

  Expected<StringRef> read(StringRef Path);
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
  }
  /// The real path of a regular file; empty if there is none at `Path`.
  std::string findFile(const Twine &Path);

private:
  IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk;
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> Buffers;
  llvm::StringMap<TokenizedFile> Tokens;
  llvm::StringMap<std::string> RealPaths;
};

} // namespace clang::tidy::cuda
