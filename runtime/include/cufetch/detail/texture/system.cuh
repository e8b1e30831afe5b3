// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The only outside headers that the texture runtime uses.
#pragma once

#include "../suspend_min_max.cuh"

#include <atomic>
#include <climits>
#include <cstddef>
#include <cstring>
#include <cuda_runtime.h>

#include "../resume_min_max.cuh"
