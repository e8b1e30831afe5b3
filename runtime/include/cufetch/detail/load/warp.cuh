// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The hardware's warp, for lanes that happen to arrive together.
#pragma once

#include "system.cuh"

#ifdef CUFETCH_HAS_PTX

CUFETCH_BEGIN_DETAIL

class Warp {
public:
  __device__ __forceinline__ unsigned lane() const {
    unsigned lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
  }

  /// Whether all 32 lanes are here, which the rest of this class needs. Those
  /// that are agree on the answer, and wait for no lane that is elsewhere.
  __device__ __forceinline__ bool isWhole() const {
    return __activemask() == everyLane;
  }

  /// Whether the lanes' ranges are adjacent, and in global memory.
  __device__ __forceinline__ bool sharesRange(const char *start,
                                              unsigned bytes) const {
    const unsigned long long first = reinterpret_cast<std::uintptr_t>(start) -
                                     std::uintptr_t{lane()} * bytes;
    const bool isAdjacent = __shfl_sync(everyLane, first, 0) == first;
    return __all_sync(everyLane, isAdjacent && __isGlobal(start)) != 0;
  }

  __device__ __forceinline__ unsigned shuffle(unsigned value,
                                              unsigned source) const {
    return __shfl_sync(everyLane, value, static_cast<int>(source));
  }

  __device__ __forceinline__ void sync() const { __syncwarp(everyLane); }

  /// Makes `offset` unknown to the optimizer. With a __restrict__ pointer it
  /// could else prove that a lane's own bytes are untouched, and reuse them.
  __device__ __forceinline__ int hide(int offset) const {
    asm("mov.b32 %0, %0;" : "+r"(offset));
    return offset;
  }

private:
  static constexpr unsigned everyLane = 0xffffffff;
};

CUFETCH_END_DETAIL

#endif
