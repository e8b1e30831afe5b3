// Where the `#include` lines that fixes need are put.

#pragma once

#include "checks/base/edit/Finding.h"
#include "checks/base/source/IncludeGraph.h"

namespace clang::tidy::cuda {

/// One of the project's files, as one parse saw it.
struct ParsedFile {
  std::string Path;
  /// Of its text.
  uint64_t Hash = 0;
  /// A header must be included before this offset.
  unsigned IncludeLimit = ~0U;
  /// Set if it must be included before this `#include` in another file.
  Place IncludeFrom = {};

  CUDA_TIDY_FIELDS(Path, Hash, IncludeLimit, IncludeFrom)
};

/// Whether a macro of this name could break the runtime's headers, as
/// `#define size 64` does.
bool isHazardousMacro(StringRef Name);

/// Such as `THRUST_DEVICE_SYSTEM`, which the library's first header must see.
bool isCcclSetting(StringRef Name);

/// An include of one of the runtime's headers from the copy in `Holder`, with
/// its quotes.
std::string spellingOfCopy(StringRef Holder, StringRef Header,
                           StringRef Includer);

class IncludePlacer {
public:
  IncludePlacer(FileStore &Files, std::function<bool(StringRef)> IsEditable)
      : Files(Files), IsEditable(std::move(IsEditable)), Graph(Files) {}

  FileStore &Files;
  /// If the runtime's includes are to lead to a copy, the folder that will hold
  /// its `cufetch`. They then stand with the quoted ones.
  std::string RuntimeHolder;

  /// It refers to `Folders`, which the file's parse searched.
  void add(const ParsedFile &File, const SearchPath &Folders);
  /// At most one line for each file and header. `Others` are the edits that are
  /// made as well, and may include a header already.
  std::vector<Edit> linesFor(std::vector<IncludeNeed> Needs,
                             ArrayRef<Edit> Others) const;

private:
  struct Rules {
    unsigned Limit = ~0U;
    std::vector<Place> Includers;
    const SearchPath *Folders = nullptr;
  };

  /// Whether it sets, or includes what sets, a macro that headers must see.
  bool bringsSetting(const Directive &Line) const;

  std::function<bool(StringRef)> IsEditable;
  llvm::StringMap<Rules> ByFile;
  mutable IncludeGraph Graph;
  /// What `bringsSetting` has found for each include.
  mutable std::map<const Directive *, bool> Settings;
};

} // namespace clang::tidy::cuda
