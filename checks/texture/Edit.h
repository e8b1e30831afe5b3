// The third stage: turns groups of a plan into replacements.

#ifndef CUDA_TIDY_CHECKS_TEXTURE_EDIT_H
#define CUDA_TIDY_CHECKS_TEXTURE_EDIT_H

#include "checks/texture/plan/Plan.h"

namespace clang::tidy::cuda::texture {

/// The groups' edits and the `#include` lines that they need, in order, with no
/// two at one place.
std::vector<Edit> replacementsFor(const Project &Sources,
                                  ArrayRef<const Group *> Groups);

} // namespace clang::tidy::cuda::texture

#endif
