// How far into its buffer a bound pointer is, as far as the code shows.

#pragma once

#include "checks/base/flow/Binds.h"

namespace clang::tidy::cuda {

/// The expression that moves the pointer into its buffer, unless the step is
/// known or tested to be a multiple of `Alignment` bytes.
const Expr *findUnalignedStep(const Bind &Use, unsigned Alignment,
                              Program &Code);

} // namespace clang::tidy::cuda
