// The extent of the user's project: what is in it, and what may be edited.

#ifndef CUDA_TIDY_TOOL_INPUT_WORKSPACE_H
#define CUDA_TIDY_TOOL_INPUT_WORKSPACE_H

#include "tool/Options.h"
#include "llvm/Support/GlobPattern.h"

namespace clang::tidy::cuda::tool {

enum class FileRole { CudaSource, CxxSource, CSource, Header, Other };

FileRole roleOf(llvm::StringRef Path);

class Workspace {
public:
  static constexpr size_t MaxFiles = 200000;

  /// `Folders` and `Files` are what the run starts from, as real paths. The
  /// result refers to `Given`.
  static llvm::Expected<Workspace> open(const Options &Given,
                                        llvm::ArrayRef<std::string> Folders,
                                        llvm::ArrayRef<std::string> Files);

  /// Its sources and headers, in order, whether they are excluded or not.
  llvm::ArrayRef<std::string> files() const { return Known; }
  bool isExcluded(llvm::StringRef Path) const;
  bool contains(llvm::StringRef Path) const;
  /// Inside the project, and neither a toolkit's header nor the runtime's.
  bool owns(llvm::StringRef Path) const;
  void addToolkitHeaders(const std::string &Folder) {
    Foreign.push_back(Folder);
  }

private:
  llvm::Error list(llvm::StringRef Folder, bool Recurse);

  /// Empty if the files are in no repository: then any header may be edited.
  std::vector<std::string> Roots;
  std::vector<std::string> Known, Foreign;
  std::vector<llvm::GlobPattern> Excludes;
};

} // namespace clang::tidy::cuda::tool

#endif
