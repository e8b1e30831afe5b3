#ifndef CUDA_TIDY_CHECKS_TEXTURE_PLAN_PARAMETERPROOF_H
#define CUDA_TIDY_CHECKS_TEXTURE_PLAN_PARAMETERPROOF_H

#include "checks/texture/plan/CallGraph.h"
#include "checks/texture/plan/Verdicts.h"

namespace clang::tidy::cuda::texture {

/// Restricts each texture for which the parameter form cannot be proved right,
/// and returns what the others need.
TextureNeeds proveParameterForm(const Project &Sources, const CallGraph &Graph,
                                ArrayRef<Texture> Textures, Verdicts &Decided);

} // namespace clang::tidy::cuda::texture

#endif
