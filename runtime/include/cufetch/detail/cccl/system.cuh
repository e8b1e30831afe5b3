// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The attributes of the stand-ins for CUB and Thrust.
#pragma once

#include "../load/system.cuh"

/// Before a template that may be given a functor or an iterator for one side
/// only, which nvcc would warn about.
#if defined(__NVCC__) && !defined(__CUDA__) && defined(__CUDACC__)
#define CUFETCH_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define CUFETCH_EITHER_SIDE
#endif
