// The names of CUB and Thrust that are still there, in forms that are not.

#pragma once

#include "checks/base/check/Unit.h"

namespace clang::tidy::cuda::removed {

std::vector<Finding> findOldCcclForms(Unit &Code);

} // namespace clang::tidy::cuda::removed
