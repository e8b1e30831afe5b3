/* Moves aside what clang's CUDA wrapper declares unlike nvcc. nvcc.h undoes it.
 */
#pragma once
#pragma clang system_header

#define __CUDA_TIDY_IN_WRAPPER

/* Only this header may see the macros: the runtime has fields of these names.
 */
#define threadIdx __clang_threadIdx
#define blockIdx __clang_blockIdx
#define blockDim __clang_blockDim
#define gridDim __clang_gridDim
#include <__clang_cuda_builtin_vars.h>
#undef threadIdx
#undef blockIdx
#undef blockDim
#undef gridDim

#pragma push_macro("__shfl")
#pragma push_macro("__shfl_up")
#pragma push_macro("__shfl_down")
#pragma push_macro("__shfl_xor")
#define __shfl __clang_shfl
#define __shfl_up __clang_shfl_up
#define __shfl_down __clang_shfl_down
#define __shfl_xor __clang_shfl_xor

/* nvcc does not bring in cuRAND's names. */
#define CURAND_MTGP32_KERNEL_H
