// Combines the fixes of all checks into new contents for each file.

#pragma once

#include "checks/base/edit/IncludePlacer.h"
#include <set>

namespace clang::tidy::cuda {

struct FileChange {
  std::string Path;
  /// Nothing for a new file.
  std::optional<StringRef> Before;
  /// In the order of the text, and not overlapping.
  std::vector<Edit> Edits;
  /// The edits leave nothing of the file, and it is to go.
  bool IsRemoval = false;

  std::string after() const;
  bool includesRuntime() const;
};

class ChangeSet {
public:
  ChangeSet() = default;
  explicit ChangeSet(const Fix &Only) { add(Only); }

  /// Takes all of the fix, or none if it overlaps another. An edit that is
  /// there already is made once.
  bool add(const Fix &Added);
  /// In order, with the `#include` lines that they need.
  std::vector<Edit> edits(const IncludePlacer &Includes) const;
  std::vector<FileChange> changes(const IncludePlacer &Includes) const;

private:
  bool overlaps(const Edit &One) const;

  std::set<const Fix *> Fixes;
  std::set<Edit> Accepted;
  std::vector<IncludeNeed> Needs;
};

/// `Edits` are in order, and do not overlap.
std::vector<FileChange> changesOf(std::vector<Edit> Edits, FileStore &Files);

/// Other tools take two edits at one place for a conflict, so these become one.
std::vector<Edit> joinAtOnePlace(ArrayRef<Edit> Edits);

} // namespace clang::tidy::cuda
