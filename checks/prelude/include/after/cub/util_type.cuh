/* What CUB 3 dropped. A using-directive yields to a program's own `cub::`. */
#pragma once
#pragma clang system_header

#if CUB_VERSION >= 300000 && defined(__CUDA__) &&                              \
    !defined(CUB_WRAPPED_NAMESPACE)
#define __OPERATOR(__name, __result)                                           \
  struct __name {                                                              \
    template <class __T, class __U>                                            \
    __host__ __device__ __result operator()(__T, __U) const;                   \
  };
#define __COMMON ::cuda::std::common_type_t<__T, __U>

namespace __cuda_tidy_cub {
__OPERATOR(Sum, __COMMON)
__OPERATOR(Difference, __COMMON)
__OPERATOR(Division, __COMMON)
__OPERATOR(Min, __COMMON)
__OPERATOR(Max, __COMMON)
__OPERATOR(Equality, bool)
__OPERATOR(Inequality, bool)

template <int __N> struct Int2Type {
  enum { VALUE = __N };
};

__device__ void CTA_SYNC();
__device__ int CTA_SYNC_AND(int), CTA_SYNC_OR(int);
__device__ void WARP_SYNC(unsigned);
__device__ int WARP_ANY(int, unsigned), WARP_ALL(int, unsigned),
    WARP_BALLOT(int, unsigned);
__device__ unsigned SHFL_IDX_SYNC(unsigned, int, unsigned);
__device__ unsigned LaneId(), WarpId(), LaneMaskLt(), LaneMaskLe(),
    LaneMaskGt(), LaneMaskGe();
__device__ unsigned SHL_ADD(unsigned, unsigned, unsigned),
    SHR_ADD(unsigned, unsigned, unsigned), IADD3(unsigned, unsigned, unsigned);
__device__ void BFI(unsigned &, unsigned, unsigned, unsigned, unsigned);
__device__ int PRMT(unsigned, unsigned, unsigned);
__device__ void BAR(int), ThreadTrap();
__device__ float FMUL_RZ(float, float), FFMA_RZ(float, float, float);
} // namespace __cuda_tidy_cub

namespace cub {
using namespace __cuda_tidy_cub;
}

#undef __COMMON
#undef __OPERATOR

#ifndef CUB_MIN
#define CUB_MIN(__a, __b) ((__b) < (__a) ? (__b) : (__a))
#endif
#ifndef CUB_MAX
#define CUB_MAX(__a, __b) ((__a) < (__b) ? (__b) : (__a))
#endif
#ifndef CUB_QUOTIENT_CEILING
#define CUB_QUOTIENT_CEILING(__a, __b) (((__a) + (__b) - 1) / (__b))
#endif
#ifndef CUB_ROUND_UP_NEAREST
#define CUB_ROUND_UP_NEAREST(__a, __b) (((__a) + (__b) - 1) / (__b) * (__b))
#endif
#endif
