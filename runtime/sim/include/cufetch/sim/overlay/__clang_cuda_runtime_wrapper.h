// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Clang starts every CUDA file with its header of this name. This one is found
// first, and adds what programs expect from nvcc.
#pragma once

// Clang's index variables read registers, and cannot be copied or redeclared.
#define threadIdx cufetchSimUnusedThreadIdx
#define blockIdx cufetchSimUnusedBlockIdx
#define blockDim cufetchSimUnusedBlockDim
#define gridDim cufetchSimUnusedGridDim
#include <__clang_cuda_builtin_vars.h>
#undef threadIdx
#undef blockIdx
#undef blockDim
#undef gridDim

#define CUFETCH_SIM_IN_WRAPPER
#include_next <__clang_cuda_runtime_wrapper.h>
#undef CUFETCH_SIM_IN_WRAPPER

#include <math.h>
#include <new>
#include <time.h>

#if CUDART_VERSION < 11080
#error "the simulator needs CUDA 11.8 or later"
#elif defined(CUFETCH_SIM_TOOLKIT) &&                                          \
    CUFETCH_SIM_TOOLKIT != CUDART_VERSION / 1000
#error "the simulator was built for another major version of CUDA"
#endif

// Programs test this to mean "CUDA", and would take their CPU fallback.
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)

// Clang would ignore it, and leave the variable on the host.
#undef __managed__
#define __managed__ _Pragma("GCC error \"__managed__ is not modelled\"")

extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;

// For host code. They are templates, so that a program's own overloads win.
#define CUFETCH_SIM_PAIR(Result, Left, Right)                                  \
  template <int = 0> Result min(Left a, Right b) {                             \
    const Result x = a, y = b;                                                 \
    return y < x || x != x ? y : x;                                            \
  }                                                                            \
  template <int = 0> Result max(Left a, Right b) {                             \
    const Result x = a, y = b;                                                 \
    return y > x || x != x ? y : x;                                            \
  }
#define CUFETCH_SIM_MIN_MAX(Narrow, Wide)                                      \
  CUFETCH_SIM_PAIR(Narrow, Narrow, Narrow)                                     \
  CUFETCH_SIM_PAIR(Wide, Wide, Wide)                                           \
  CUFETCH_SIM_PAIR(Wide, Wide, Narrow)                                         \
  CUFETCH_SIM_PAIR(Wide, Narrow, Wide)
CUFETCH_SIM_MIN_MAX(int, unsigned)
CUFETCH_SIM_MIN_MAX(long, unsigned long)
CUFETCH_SIM_MIN_MAX(long long, unsigned long long)
CUFETCH_SIM_MIN_MAX(float, double)
#undef CUFETCH_SIM_MIN_MAX
#undef CUFETCH_SIM_PAIR
