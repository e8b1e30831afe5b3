#ifndef CUDA_TIDY_CHECKS_TEXTURE_PLAN_SIGNATUREEDITS_H
#define CUDA_TIDY_CHECKS_TEXTURE_PLAN_SIGNATUREEDITS_H

#include "checks/texture/plan/CallGraph.h"

namespace clang::tidy::cuda::texture {

/// Puts each function's textures in front of its parameters, and of the
/// arguments of every call and launch.
std::vector<Edit> signatureEdits(const Project &Sources, const CallGraph &Graph,
                                 ArrayRef<Texture> Textures,
                                 const TextureNeeds &Needs);

} // namespace clang::tidy::cuda::texture

#endif
