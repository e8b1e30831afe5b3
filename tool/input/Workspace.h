// The extent of the user's project: what is in it, and what may be edited.

#pragma once

#include "checks/base/source/IncludeGraph.h"
#include "tool/input/Options.h"
#include "llvm/Support/GlobPattern.h"

namespace clang::tidy::cuda::tool {

class Workspace {
public:
  static constexpr size_t MaxFiles = 200000;

  /// `Folders` and `Files` are what the run starts from, as real paths. The
  /// result refers to `Opts`.
  static llvm::Expected<Workspace> open(const Options &Opts,
                                        llvm::ArrayRef<std::string> Folders,
                                        llvm::ArrayRef<std::string> Files);

  /// Its sources and headers, in order, whether they are excluded or not.
  llvm::ArrayRef<std::string> files() const { return Known; }
  /// Lets an include mean any of its files, whatever the extension.
  void describeTo(IncludeGraph &Graph) const {
    Graph.know(Known);
    Graph.know(Others);
  }
  bool isExcluded(llvm::StringRef Path) const;
  bool contains(llvm::StringRef Path) const;
  /// Inside the project, and neither a toolkit's header nor the runtime's.
  bool owns(llvm::StringRef Path) const;

private:
  llvm::Error list(llvm::StringRef Folder, bool Recurse);

  /// Empty if the files are in no repository: then any header may be edited.
  std::vector<std::string> Roots;
  std::vector<std::string> Known, Others;
  std::vector<llvm::GlobPattern> Excludes;
};

} // namespace clang::tidy::cuda::tool
