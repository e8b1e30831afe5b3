// Keeps what each path was before a build first changed it.

#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include <map>

namespace clang::tidy::cuda::tool {

/// No path here has a link among its folders.
class UndoLog {
public:
  /// The old contents go to the folder `Store`.
  explicit UndoLog(std::string Store) : Store(std::move(Store)) {}

  /// Call it before the path is changed, made or removed.
  llvm::Error note(const std::string &Path);
  /// The same, for all that a folder takes with it.
  llvm::Error noteMove(const std::string &From, const std::string &To);

  /// The path is now as we or the build left it. Until it is noted again, a
  /// change is someone else's, and is not undone.
  void seal(const std::string &Path);
  void sealAll();

  bool existed(const std::string &Path) const;
  /// The files that are new, or whose contents are.
  std::vector<std::string> madeFiles() const;

  /// Does nothing for a path that did not exist.
  std::error_code restore(const std::string &Path);
  void restoreRemoved();
  /// Returns a line for each path that is not put back.
  std::vector<std::string> undo();

private:
  struct Original {
    llvm::sys::fs::file_status Status;
    /// A file's copy, or a link's target.
    std::string Contents;
    std::optional<llvm::sys::fs::file_status> Sealed = {};
  };

  static bool isOthersNow(const std::string &Path, const Original &Old);

  const std::string Store;
  /// A folder comes before what it holds.
  std::map<std::string, Original> Originals;
};

} // namespace clang::tidy::cuda::tool
