// The edits for one finding. Each changes a token or inserts text, so that it
// composes with other checks' edits.

#ifndef CUDA_TIDY_CHECKS_REMOVED_REWRITE_H
#define CUDA_TIDY_CHECKS_REMOVED_REWRITE_H

#include "checks/removed/Findings.h"
#include "clang/Basic/Diagnostic.h"

namespace clang::tidy::cuda {

struct Rewrite {
  /// Empty where no edit is sure to build.
  llvm::SmallVector<FixItHint, 3> Edits;
  /// What a person must confirm; empty if the meaning is kept.
  llvm::StringRef Judgement;
  /// What the edits write in place of the name, if they do.
  llvm::StringRef Replacement;
};

Rewrite rewrite(const Finding &Found, const ProjectText &Project);

/// Whether the use needs the field itself, and not just its value.
bool needsLValue(const Finding &Found);

} // namespace clang::tidy::cuda

#endif
