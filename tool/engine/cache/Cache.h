// What one run keeps for the next. An entry that is missing, damaged or cannot
// be written costs time, and nothing else.

#pragma once

#include "checks/base/edit/Record.h"
#include "tool/input/Options.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MemoryBuffer.h"

namespace clang::tidy::cuda::tool {

/// A key that differs if `Parts` do, or this program, its clang, or the
/// variables that clang reads from the environment.
std::string cacheKey(llvm::ArrayRef<std::string> Parts);

class Cache {
public:
  explicit Cache(const Options &Opts)
      : Folder(Opts.CacheFolder), MaxBytes(Opts.CacheBytes) {}

  /// Null if there is no intact entry. Other runs cannot change the result.
  std::unique_ptr<llvm::MemoryBuffer> load(llvm::StringRef Key) const;
  void store(llvm::StringRef Key, llvm::StringRef Bytes);

  template <class Record>
  std::optional<Record> loadRecord(llvm::StringRef Key) const {
    const std::unique_ptr<llvm::MemoryBuffer> Entry = load(Key);
    return Entry ? deserialize<Record>(Entry->getBuffer()) : std::nullopt;
  }

  /// Removes the entries that were used longest ago, until the rest fit.
  void prune() const;

private:
  std::string pathOf(llvm::StringRef Key) const;

  std::string Folder;
  uint64_t MaxBytes;
  bool HasGrown = false;
};

} // namespace clang::tidy::cuda::tool
