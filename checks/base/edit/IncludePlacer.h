// Where the `#include` lines that fixes need are put.

#pragma once

#include "checks/base/edit/Finding.h"
#include "checks/base/source/FileStore.h"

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

class IncludePlacer {
public:
  IncludePlacer(FileStore &Files, std::function<bool(StringRef)> IsEditable)
      : Files(Files), IsEditable(std::move(IsEditable)) {}

  FileStore &Files;

  void add(const ParsedFile &File);
  /// At most one line for each file and header. `Others` are the edits that are
  /// made as well, and may include a header already.
  std::vector<Edit> linesFor(std::vector<IncludeNeed> Needs,
                             ArrayRef<Edit> Others) const;

private:
  struct Rules {
    unsigned Limit = ~0U;
    std::vector<Place> Includers;
  };
  std::function<bool(StringRef)> IsEditable;
  llvm::StringMap<Rules> ByFile;
};

} // namespace clang::tidy::cuda
