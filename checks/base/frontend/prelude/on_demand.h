/* The names of CUB and Thrust that OnDemand.cpp finds the unit to want. */
#pragma once
#pragma clang system_header

#include "declare.h"

/* Each library's version, if its namespace is the usual one. */
#if __has_include(<thrust/version.h>) && !defined(THRUST_WRAPPED_NAMESPACE)
#include <thrust/version.h>
#define __CUDA_TIDY_THRUST THRUST_VERSION
namespace __cuda_tidy_thrust {}
namespace thrust {
using namespace __cuda_tidy_thrust;
}
#endif

#if defined(__CUDA__) && defined(CUB_VERSION) && !defined(CUB_WRAPPED_NAMESPACE)
#define __CUDA_TIDY_CUB CUB_VERSION
#elif defined(__CUDA__) && !defined(CUB_VERSION)
#define __CUDA_TIDY_CUB __CUDA_TIDY_THRUST
#endif
#if __CUDA_TIDY_CUB
namespace __cuda_tidy_cub {}
namespace cub {
using namespace __cuda_tidy_cub;
}
#endif

#include "rows/demand.inc"
