// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The only outside headers that the texture runtime uses. They are few because
// old programs say `using namespace std` and have a `map` of their own.
#pragma once

#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
#include <climits>
#include <cstddef>
#include <cstring>
#include <cuda_runtime.h>
#include <mutex>
#include <vector>
#pragma pop_macro("max")
#pragma pop_macro("min")
