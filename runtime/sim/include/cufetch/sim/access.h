// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The call by which device code reaches the simulator's texture unit. Only
// cufetch-sim and the simulator itself include this.
#pragma once

#include <vector_types.h>

#ifdef __CUDA__
#define CUFETCH_SIM_DEVICE __attribute__((device))
#else
#define CUFETCH_SIM_DEVICE
#endif

namespace cufetch {
namespace sim {
namespace detail {

/// Any argument of a fetch or surface function that follows the object.
struct Operand {
  CUFETCH_SIM_DEVICE Operand(int value) : whole(value) {}
  CUFETCH_SIM_DEVICE Operand(float value) : x(value) {}
  CUFETCH_SIM_DEVICE Operand(const float2 *value) : x(value->x), y(value->y) {}
  CUFETCH_SIM_DEVICE Operand(const float4 *value)
      : x(value->x), y(value->y), z(value->z) {}
  /// Sparse textures are not modelled.
  CUFETCH_SIM_DEVICE Operand(unsigned char *isResident) = delete;

  float x = 0, y = 0, z = 0;
  int whole = 0;
};

/// `operation` is the toolkit's name for the call. `value` is its result, or
/// what a surface write stores.
extern "C" CUFETCH_SIM_DEVICE void cufetchSimAccess(const char *operation,
                                                    void *value, unsigned size,
                                                    unsigned channelSize,
                                                    unsigned long long handle,
                                                    const Operand *operands);

} // namespace detail
} // namespace sim
} // namespace cufetch

#undef CUFETCH_SIM_DEVICE
