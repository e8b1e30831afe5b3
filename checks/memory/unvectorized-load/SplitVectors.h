#pragma once

#include "checks/base/check/Unit.h"

namespace clang::tidy::cuda {

/// Loads through a cast to a struct, which nvcc makes as scalars.
void findSplitVectors(Unit &Code);

} // namespace clang::tidy::cuda
