#pragma once

#include "checks/base/check/Check.h"

namespace clang::tidy::cuda::flags {

/// Each adds its findings to `Into`.
void findOldTargets(const Build &Files, ArrayRef<const Job *> Jobs,
                    std::vector<Finding> &Into);
void findOldStandards(Project &Whole, ArrayRef<const Job *> Jobs,
                      std::vector<Finding> &Into);
void findFaultyLinks(Project &Whole, ArrayRef<const Job *> Jobs,
                     std::vector<Finding> &Into);

/// Makes `Edits` the finding's fix. Where there is a `Doubt`, a clause, or the
/// file's language is one that is not edited, a note gives the text to write.
void offer(Finding &Found, std::vector<Edit> Edits, const BuildFile &File,
           StringRef Doubt = {});

/// The doubt about a statement whose condition is not understood.
inline constexpr StringRef UnknownVersionTest =
    "a test of the toolkit's version may leave this out";

/// The jobs whose flags the file may set: those below it, or else all.
std::vector<const Job *> jobsNear(const BuildFile &File,
                                  ArrayRef<const Job *> Jobs);

/// Whether the source includes the runtime, in the text as it now stands.
bool usesRuntime(const Job &Work, Project &Whole);

} // namespace clang::tidy::cuda::flags
