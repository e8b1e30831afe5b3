#ifndef CUDA_TIDY_CHECKS_SUPPORT_NOLINT_H
#define CUDA_TIDY_CHECKS_SUPPORT_NOLINT_H

#include "clang-tidy/NoLintDirectiveHandler.h"
#include "clang/Basic/SourceManager.h"

namespace clang::tidy::cuda {

/// clang-tidy's own reading of the suppression comments in one file, for code
/// that has the file's text and no parse.
class NoLintComments {
public:
  explicit NoLintComments(StringRef Text) : Sources("file", Text) {}

  bool silences(StringRef Check, unsigned Offset);

private:
  SourceManagerForFile Sources;
  NoLintDirectiveHandler Handler;
};

} // namespace clang::tidy::cuda

#endif
