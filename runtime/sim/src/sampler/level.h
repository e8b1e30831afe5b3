// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "../object.h"
#include "request.h"

namespace cufetch::sim {

/// The level of a mipmapped texture to read, in 256ths.
int chooseLevel(const Object &texture, const Request &request);

} // namespace cufetch::sim
