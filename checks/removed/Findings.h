// Decides which tokens are uses of a removed API that the project must change.

#ifndef CUDA_TIDY_CHECKS_REMOVED_FINDINGS_H
#define CUDA_TIDY_CHECKS_REMOVED_FINDINGS_H

#include "checks/removed/Meanings.h"

namespace clang::tidy::cuda {

struct Finding {
  Site At;
  /// Where the AST has nothing, `IsRemovedApi` is false and tokens decided.
  Meaning Means;
  /// For `WarpInstruction`: where it starts in the string at `At`.
  size_t Column = 0;
};

/// In the order of the files and their tokens.
std::vector<Finding> findRemovedUses(const ProjectText &Project,
                                     const Meanings &Resolved);

/// The first token of `name[i]` in `name[i].field`, given the field's token.
std::optional<Site> simpleBase(Site Field);

} // namespace clang::tidy::cuda

#endif
