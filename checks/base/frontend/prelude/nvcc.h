/* What nvcc gives every CUDA file, and clang does not. */
#pragma once
#pragma clang system_header

#undef __CUDA_TIDY_IN_WRAPPER
#undef CURAND_MTGP32_KERNEL_H
#pragma pop_macro("__shfl")
#pragma pop_macro("__shfl_up")
#pragma pop_macro("__shfl_down")
#pragma pop_macro("__shfl_xor")

#include <math.h>
#include <new>
#include <time.h>

#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#endif
#define __CUDA_API_VER_MAJOR__ __CUDACC_VER_MAJOR__
#define __CUDA_API_VER_MINOR__ __CUDACC_VER_MINOR__
#define __NVCC_DIAG_PRAGMA_SUPPORT__ 1
#ifdef __CUDA_ARCH__
#define CUDA_DOUBLE_MATH_FUNCTIONS 1
#endif

/* Clang's have types of their own, which cannot be copied or redeclared. */
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;

/* Templates, so that a program's own overloads win and never clash. */
#define __HOST_PAIR(__result, __left, __right)                                 \
  template <int = 0> __result(min)(__left, __right);                           \
  template <int = 0> __result(max)(__left, __right);
#define __HOST_MIXED(__narrow, __wide)                                         \
  __HOST_PAIR(__narrow, __narrow, __narrow)                                    \
  __HOST_PAIR(__wide, __wide, __wide)                                          \
  __HOST_PAIR(__wide, __narrow, __wide) __HOST_PAIR(__wide, __wide, __narrow)
__HOST_MIXED(int, unsigned)
__HOST_MIXED(long, unsigned long)
__HOST_MIXED(long long, unsigned long long)
__HOST_MIXED(float, double)
#undef __HOST_MIXED
#undef __HOST_PAIR

#define __HOST_NAMED(__name, __T) template <int = 0> __T(__name)(__T, __T);
__HOST_NAMED(umin, unsigned)
__HOST_NAMED(umax, unsigned)
__HOST_NAMED(llmin, long long)
__HOST_NAMED(llmax, long long)
__HOST_NAMED(ullmin, unsigned long long)
__HOST_NAMED(ullmax, unsigned long long)
#undef __HOST_NAMED

/* See SharedVariables.cpp. */
#undef __shared__
#define __shared__ __attribute__((cuda_tidy_shared))

/* Clang ignores the attribute in CUDA, which leaves a host variable. */
#undef __managed__
#define __managed__ __attribute__((device))

/* Dialect.cpp hides this from the files that know of clang. */
#ifndef __NVCC__
#define __NVCC__ 1
#endif
