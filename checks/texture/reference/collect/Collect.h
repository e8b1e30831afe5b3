#pragma once

#include "checks/base/check/Unit.h"
#include "checks/texture/reference/Facts.h"

namespace clang::tidy::cuda::texture {

/// Finds every use of each reference in one translation unit.
UnitFacts collectFacts(Unit &Code);

} // namespace clang::tidy::cuda::texture
