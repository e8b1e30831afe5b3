// The lines that have changed since a git revision, for `--since`.

#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace clang::tidy::cuda::tool {

class ChangedLines {
public:
  /// Compares the revision with the files on disk, in the checkout that holds
  /// `Folder`.
  static llvm::Expected<ChangedLines> since(llvm::StringRef Revision,
                                            llvm::StringRef Folder);

  /// A line beside one that was removed counts, and so does all of a file that
  /// git does not know yet.
  bool has(llvm::StringRef File, unsigned Line) const;

private:
  /// The first and the last line of each change, by the file's real path.
  llvm::StringMap<std::vector<std::pair<unsigned, unsigned>>> Changes;
};

} // namespace clang::tidy::cuda::tool
