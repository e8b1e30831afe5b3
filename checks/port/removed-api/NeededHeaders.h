#pragma once

#include "checks/base/edit/Finding.h"
#include "checks/base/source/Conditions.h"

namespace clang::tidy::cuda::removed {

/// Makes `Repair` include `Header` above `Use`.
void requireHeader(Fix &Repair, StringRef Header, Cursor Use,
                   const UnitText &Text);

} // namespace clang::tidy::cuda::removed
