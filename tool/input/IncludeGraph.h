// What a source includes, judged from its text alone. It stands in for the
// build system where there is none.

#ifndef CUDA_TIDY_TOOL_INPUT_INCLUDEGRAPH_H
#define CUDA_TIDY_TOOL_INPUT_INCLUDEGRAPH_H

#include "tool/input/CompilerCommand.h"
#include "tool/input/FileStore.h"
#include "tool/input/Workspace.h"

namespace clang::tidy::cuda::tool {

/// What one file's tokens show.
struct FileOutline {
  struct Include {
    std::string Name;
    bool IsAngled;
  };
  std::vector<Include> Includes;
  bool MentionsCuda = false, HasKernels = false, MentionsReferences = false;
};

struct IncludeClosure {
  /// The project's files, without the source itself.
  std::set<std::string> Included;
  /// The names that are not the project's.
  std::vector<std::string> Libraries;
  /// Search flags that would find what the command's own do not.
  std::vector<std::pair<std::string, std::string>> MissingFolders;
  bool MentionsCuda = false;
  bool UsesThrustOrCub = false;
};

class IncludeGraph {
public:
  IncludeGraph(const Workspace &Project, FileStore &Files);

  const FileOutline &outline(const std::string &Path);
  /// `ToolkitHeaders` keeps the project from standing in for the toolkit.
  IncludeClosure closure(const std::string &Source,
                         const CompilerCommand &Command,
                         llvm::StringRef ToolkitHeaders);

private:
  std::string findFolderFor(llvm::StringRef Name, llvm::StringRef Source) const;

  FileStore &Files;
  llvm::StringMap<FileOutline> Outlines;
  llvm::StringMap<std::vector<llvm::StringRef>> ByFileName;
};

} // namespace clang::tidy::cuda::tool

#endif
