// Which `#include`s may lead to some files, under any condition and with any
// include folders. It goes by the files' names alone.

#pragma once

#include "checks/base/source/FileStore.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include <set>

namespace clang::tidy::cuda::tool {

class IncludeTrail {
public:
  /// Returns whether it is new.
  bool add(StringRef Path) {
    return Names.insert(llvm::sys::path::filename(Path)).second;
  }

  /// Adds those of `Headers` that lead to a file which was added.
  void addIncluders(const std::set<std::string> &Headers, FileStore &Files) {
    for (bool HasGrown = true; std::exchange(HasGrown, false);)
      for (const std::string &Path : Headers)
        if (llvm::any_of(Files.tokens(Path).directives(),
                         [&](const auto &Line) { return startsAt(Line.Hash); }))
          HasGrown |= add(Path);
  }

  /// Whether this is the `#` of such an `#include`.
  bool startsAt(Cursor At) const {
    if (!At->InDirective || At->InDirective->Hash != At)
      return false;
    const StringRef Name =
        llvm::sys::path::filename(At->InDirective->includedName());
    return !Name.empty() && Names.contains(Name);
  }

private:
  llvm::StringSet<> Names;
};

} // namespace clang::tidy::cuda::tool
