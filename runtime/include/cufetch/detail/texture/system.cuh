// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The only outside headers that the texture runtime uses. Each further one
// would take names from the program: <cstddef> has `byte`.
#pragma once

#include "../suspend_min_max.cuh"

#include <climits>
#include <cstring>
#include <cuda_runtime.h>

#include "../resume_min_max.cuh"

#include "../linkage.cuh"

CUFETCH_BEGIN_DETAIL

/// Clears the padding too.
template <class Plain> void zero(Plain &value) {
  std::memset(static_cast<void *>(&value), 0, sizeof value);
}

CUFETCH_END_DETAIL
