// An editor compiles the directives at the top of a file once, as its preamble,
// and a check gets no callbacks for them. What checks need to know of that
// parse travels in the preamble itself.

#ifndef CUDA_TIDY_CHECKS_SUPPORT_PREAMBLE_H
#define CUDA_TIDY_CHECKS_SUPPORT_PREAMBLE_H

#include "clang/Basic/SourceLocation.h"
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace clang::tidy::cuda {

struct PreambleNotes {
  /// The files that it entered, but for system headers.
  std::vector<FileID> Files;
  /// Their inactive branches.
  std::vector<SourceRange> Skipped;
  bool HasErrors = false;
};

/// Call it when the preamble has been parsed, and before it is written.
void storePreambleNotes(const PreambleNotes &Notes, Preprocessor &PP);

/// Empty outside an editor.
PreambleNotes preambleNotes(const Preprocessor &PP);

/// A preamble has its own copy of the main file's top. This maps a location in
/// the copy to the main file, and leaves any other as it is.
SourceLocation outOfPreamble(SourceLocation Loc, const SourceManager &SM);

/// The `#include` that entered `File`; invalid for the main file.
SourceLocation includeLocation(FileID File, const SourceManager &SM);

} // namespace clang::tidy::cuda

#endif
