// The names of CUB and Thrust whose headers a unit does not reach in CUDA 13.
// It goes by a list, so the toolkit that parsed the unit makes no difference.

#pragma once

#include "checks/base/check/Unit.h"

namespace clang::tidy::cuda::removed {

/// One finding for each file and header, at the first use.
std::vector<Finding> findLostIncludes(Unit &Code);

} // namespace clang::tidy::cuda::removed
