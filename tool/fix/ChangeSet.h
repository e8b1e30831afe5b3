// Combines the fixes of all checks into new contents for each file.

#ifndef CUDA_TIDY_TOOL_FIX_CHANGESET_H
#define CUDA_TIDY_TOOL_FIX_CHANGESET_H

#include "tool/Finding.h"
#include "tool/input/FileStore.h"
#include <set>

namespace clang::tidy::cuda::tool {

struct FileChange {
  std::string Path;
  /// Nothing for a new file.
  std::optional<llvm::StringRef> Before;
  /// In the order of the text, and not overlapping.
  std::vector<Replacement> Edits;

  std::string after() const;
};

class ChangeSet {
public:
  /// Takes all of `Edits`, or none if one overlaps another fix. An edit that is
  /// there already is made once.
  bool add(const Fix &Edits);

  llvm::Expected<std::vector<FileChange>> changes(FileStore &Files) const;

private:
  bool overlaps(const Replacement &One) const;

  std::set<Replacement> Accepted;
};

} // namespace clang::tidy::cuda::tool

#endif
