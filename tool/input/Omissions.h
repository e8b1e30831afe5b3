// What a run passes over although it may be the project's code, and why. What
// the user has excluded is not among it.
#pragma once

#include "tool/input/Workspace.h"

namespace clang::tidy::cuda::tool {

struct Omission {
  /// A file or a folder.
  std::string Path;
  /// A clause, such as "git ignores it".
  std::string Why;
  /// The project builds it, and it uses something that CUDA removed.
  bool NeedsPort = false;
  /// Its files that may use the project's names, and so limit the fixes.
  std::vector<std::string> Users = {};
};

/// By its tokens alone, so only names that can mean nothing else count.
bool usesRemovedName(const TokenizedFile &File);

/// Nothing if the file may be edited, is excluded, or is a library's.
std::optional<Omission> omissionOf(const std::string &File,
                                   const Workspace &Around);

/// Those that lie in `Folders`, and those of `Built`, which the build compiles.
std::vector<Omission> findOmissions(const Workspace &Around,
                                    ArrayRef<std::string> Folders,
                                    const std::set<std::string> &Built,
                                    IncludeGraph &Graph, FileStore &Files);

} // namespace clang::tidy::cuda::tool
