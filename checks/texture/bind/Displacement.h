// How far into its buffer a bound pointer is, as far as the code shows.

#ifndef CUDA_TIDY_CHECKS_TEXTURE_BIND_DISPLACEMENT_H
#define CUDA_TIDY_CHECKS_TEXTURE_BIND_DISPLACEMENT_H

#include "checks/texture/bind/Binds.h"

namespace clang::tidy::cuda::analysis {

/// The expression that moves the pointer into its buffer, unless the step is
/// known or tested to be a multiple of `Alignment` bytes.
const Expr *findUnalignedStep(const Bind &Use, unsigned Alignment,
                              Program &Code);

} // namespace clang::tidy::cuda::analysis

#endif
