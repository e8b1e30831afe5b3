#pragma once

#include "checks/base/check/Check.h"

namespace clang::tidy::cuda::removed {

/// What is in the commands: targets and standards that the toolkit no longer
/// takes. Each is reported once.
std::vector<Finding> findObsoleteFlags(ArrayRef<const Job *> Jobs);

} // namespace clang::tidy::cuda::removed
