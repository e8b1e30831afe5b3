#ifndef CUDA_TIDY_CHECKS_TEXTURE_PLAN_HIDDENCODE_H
#define CUDA_TIDY_CHECKS_TEXTURE_PLAN_HIDDENCODE_H

#include "checks/texture/plan/Project.h"

namespace clang::tidy::cuda::texture {

/// Adds the declarations and calls that stand in inactive branches and unused
/// macros, from their tokens alone. Their textures become slots.
void addHiddenCode(const Project &Sources, Rewrite &Parts);

} // namespace clang::tidy::cuda::texture

#endif
