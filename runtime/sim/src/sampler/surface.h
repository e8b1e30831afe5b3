// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "../array.h"
#include "request.h"

namespace cufetch::sim {

/// Reads `size` bytes into `value`, or writes them from there.
void accessSurface(const Array &array, const Request &request, void *value,
                   size_t size);

} // namespace cufetch::sim
