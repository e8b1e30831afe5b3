// The first stage: finds every use of each reference in one translation unit.

#ifndef CUDA_TIDY_CHECKS_TEXTURE_COLLECT_COLLECT_H
#define CUDA_TIDY_CHECKS_TEXTURE_COLLECT_COLLECT_H

#include "checks/texture/Facts.h"

namespace clang {
class ASTContext;
class Preprocessor;
} // namespace clang

namespace clang::tidy::cuda::texture {

UnitFacts collect(ASTContext &Context, const Preprocessor &PP);

} // namespace clang::tidy::cuda::texture

#endif
