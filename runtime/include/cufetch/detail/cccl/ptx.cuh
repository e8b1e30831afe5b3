// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// CUB's helpers for single instructions.
#pragma once

#include "system.cuh"

#ifdef __CUDACC__

namespace cufetch {
namespace cccl {

#define CUFETCH_REGISTER(name, special)                                        \
  __device__ __forceinline__ unsigned name() {                                 \
    unsigned value;                                                            \
    asm volatile("mov.u32 %0, %%" special ";" : "=r"(value));                  \
    return value;                                                              \
  }
CUFETCH_REGISTER(LaneId, "laneid")
CUFETCH_REGISTER(WarpId, "warpid")
CUFETCH_REGISTER(LaneMaskLt, "lanemask_lt")
CUFETCH_REGISTER(LaneMaskLe, "lanemask_le")
CUFETCH_REGISTER(LaneMaskGt, "lanemask_gt")
CUFETCH_REGISTER(LaneMaskGe, "lanemask_ge")
#undef CUFETCH_REGISTER

__device__ __forceinline__ int WARP_ANY(int predicate, unsigned mask) {
  return __any_sync(mask, predicate);
}
__device__ __forceinline__ int WARP_ALL(int predicate, unsigned mask) {
  return __all_sync(mask, predicate);
}
__device__ __forceinline__ int WARP_BALLOT(int predicate, unsigned mask) {
  return static_cast<int>(__ballot_sync(mask, predicate));
}
__device__ __forceinline__ unsigned SHFL_IDX_SYNC(unsigned word, int lane,
                                                  unsigned mask) {
  return __shfl_sync(mask, word, lane);
}
/// `control` is the instruction's clamp and segment mask.
__device__ __forceinline__ unsigned SHFL_IDX_SYNC(unsigned word, int lane,
                                                  int control, unsigned mask) {
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, %2, %3;"
               : "+r"(word)
               : "r"(lane), "r"(control), "r"(mask));
  return word;
}

/// A shift by 32 or more gives 0.
__device__ __forceinline__ unsigned SHL_ADD(unsigned word, unsigned shift,
                                            unsigned addend) {
  return (shift < 32 ? word << shift : 0) + addend;
}
__device__ __forceinline__ unsigned SHR_ADD(unsigned word, unsigned shift,
                                            unsigned addend) {
  return (shift < 32 ? word >> shift : 0) + addend;
}
__device__ __forceinline__ unsigned IADD3(unsigned first, unsigned second,
                                          unsigned third) {
  return first + second + third;
}

/// `result` is `word` with the low `count` bits of `field` at bit `start`.
__device__ __forceinline__ void BFI(unsigned &result, unsigned word,
                                    unsigned field, unsigned start,
                                    unsigned count) {
  asm("bfi.b32 %0, %1, %2, %3, %4;"
      : "=r"(result)
      : "r"(field), "r"(word), "r"(start), "r"(count));
}
/// Unlike `__byte_perm`, a selector's top bit spreads its byte's sign.
__device__ __forceinline__ int PRMT(unsigned low, unsigned high,
                                    unsigned selectors) {
  int result;
  asm("prmt.b32 %0, %1, %2, %3;"
      : "=r"(result)
      : "r"(low), "r"(high), "r"(selectors));
  return result;
}
/// Waits at barrier 1 for `count` threads.
__device__ __forceinline__ void BAR(int count) {
  asm volatile("bar.sync 1, %0;" : : "r"(count) : "memory");
}

} // namespace cccl
} // namespace cufetch

#endif
