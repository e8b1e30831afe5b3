#pragma once

#include "checks/base/edit/Finding.h"
#include "checks/base/source/FileStore.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "clang/Basic/SourceManager.h"

namespace clang::tidy::cuda {

/// clang-tidy's own reading of suppression comments, for places.
class NoLintComments {
public:
  explicit NoLintComments(FileStore &Files) : Files(Files) {}

  bool silence(StringRef Check, const Place &Where);

private:
  struct Reader {
    explicit Reader(StringRef Text) : Sources("file", Text) {}
    SourceManagerForFile Sources;
    NoLintDirectiveHandler Handler;
  };

  FileStore &Files;
  /// Null for a file with no such comment.
  llvm::StringMap<std::unique_ptr<Reader>> Readers;
};

} // namespace clang::tidy::cuda
