// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The only outside headers that the texture runtime uses.
#pragma once

#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
#include <atomic>
#include <climits>
#include <cstddef>
#include <cstring>
#include <cuda_runtime.h>
#pragma pop_macro("max")
#pragma pop_macro("min")
