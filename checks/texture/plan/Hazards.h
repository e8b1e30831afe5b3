#ifndef CUDA_TIDY_CHECKS_TEXTURE_PLAN_HAZARDS_H
#define CUDA_TIDY_CHECKS_TEXTURE_PLAN_HAZARDS_H

#include "checks/texture/plan/Project.h"

namespace clang::tidy::cuda::texture {

/// Adds the links and restrictions that no single unit shows: linkage, uses in
/// code that was not compiled, lookups by name, and files that did not parse.
void addProjectHazards(const Project &Sources, Rewrite &Parts);

/// Whether a file that was not parsed may mean this texture, or define it.
bool isSharedWithUnreadFile(const Project &Sources, const Texture &One);

/// A string that may be passed to the driver's lookup of a kernel.
std::optional<Place> findKernelLookup(const Project &Sources, StringRef Kernel);

} // namespace clang::tidy::cuda::texture

#endif
