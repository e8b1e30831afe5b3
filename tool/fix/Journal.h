// Lists the files that a run is replacing, so that the next run can finish the
// work if this one is killed. It lies beside one of them.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace clang::tidy::cuda::tool {

class Journal {
public:
  /// A file, and those beside it that hold its new contents and its old.
  struct Entry {
    std::string Path, New, Old;
  };

  Journal() = default;
  Journal(const Journal &) = delete;
  /// Removes the journal, and its entries' new and old contents.
  ~Journal();

  std::error_code begin(llvm::StringRef Folder,
                        llvm::ArrayRef<std::string> Paths);
  llvm::ArrayRef<Entry> entries() const { return Entries; }
  /// Notes that all contents are complete. From here on, the change is to be
  /// finished and not undone.
  std::error_code commit() { return append(llvm::StringRef("\0", 1)); }

  /// The files that the journal at `Path` is about.
  static std::vector<std::string> filesOf(const std::string &Path);
  /// Deals with the journal of a run that has ended. Returns whether that
  /// run's change is now made; if not, none of it is.
  static llvm::Expected<bool> recover(const std::string &Path);

private:
  void add(const std::string &File);
  std::error_code append(llvm::StringRef Bytes);

  std::string Path;
  int Descriptor = -1;
  std::vector<Entry> Entries;
};

} // namespace clang::tidy::cuda::tool
