#pragma once

#include "checks/base/check/Check.h"

namespace clang::tidy::cuda {

/// The one list of checks, in the order of their names.
ArrayRef<CheckEntry> allChecks();

/// `Name` must be in the list.
const CheckEntry &findCheck(StringRef Name);

} // namespace clang::tidy::cuda
