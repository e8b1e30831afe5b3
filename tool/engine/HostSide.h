// Whether a CUDA file needs a second parse, for its host side.

#pragma once

#include "checks/base/check/Unit.h"

namespace clang::tidy::cuda::tool {

/// Whether the project's text in this unit asks which side reads it.
bool testsSide(Unit &Device);

/// Whether the host side may have code that `Device` has not shown. What the
/// host sees in a device function's body is never compiled.
bool hostHasOtherCode(Unit &Device);

} // namespace clang::tidy::cuda::tool
