#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include <optional>
#include <string>
#include <vector>

namespace clang::tidy::cuda::editor {

/// Learns from the kernel what is saved in some folders, by whatever program.
class FolderWatch {
public:
  struct Change {
    std::string Path;
    /// It has come or gone, and was not only written.
    bool IsOfListing = false;
    bool IsFolder = false;
  };

  FolderWatch();
  FolderWatch(const FolderWatch &) = delete;
  ~FolderWatch();

  void add(llvm::ArrayRef<std::string> Folders);
  /// False if the system has too few watches.
  bool isComplete() const { return IsComplete; }
  /// Those since the last call. Nothing if some may have been missed.
  std::optional<std::vector<Change>> takeChanges();

private:
  const int Queue;
  bool IsComplete;
  llvm::DenseMap<int, std::string> FolderByWatch;
};

} // namespace clang::tidy::cuda::editor
