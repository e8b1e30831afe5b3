#ifndef CUDA_TIDY_TOOL_INPUT_FILESTORE_H
#define CUDA_TIDY_TOOL_INPUT_FILESTORE_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <optional>

namespace clang::tidy::cuda::tool {

/// Reads each file once, so that all stages of a run see the same bytes.
class FileStore {
public:
  static constexpr uint64_t MaxFileBytes = uint64_t(64) << 20;

  /// Null-terminated text that lives as long as the store.
  llvm::Expected<llvm::StringRef> read(llvm::StringRef Path);
  std::optional<llvm::StringRef> tryRead(llvm::StringRef Path) {
    return llvm::expectedToOptional(read(Path));
  }

private:
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> Buffers;
};

} // namespace clang::tidy::cuda::tool

#endif
