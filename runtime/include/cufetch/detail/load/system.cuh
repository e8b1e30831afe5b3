// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The outside headers and the function attributes that loads and stores use.
#pragma once

#include "../suspend_min_max.cuh"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <cuda_runtime.h>
#include <iterator>
#include <type_traits>
#include <utility>

#include "../resume_min_max.cuh"

#include "../linkage.cuh"

#ifdef __CUDACC__
#define CUFETCH_INLINE __host__ __device__ __forceinline__
#else
#define CUFETCH_INLINE CUFETCH_LOCAL inline
#endif

#ifdef __CUDA_ARCH__
#define CUFETCH_UNROLL _Pragma("unroll")
#else
#define CUFETCH_UNROLL
#endif

// The simulator, which is clang posing as nvcc, has no PTX and no warps.
#if defined(__CUDA_ARCH__) && !(defined(__NVCC__) && defined(__CUDA__))
#define CUFETCH_HAS_PTX
#endif
