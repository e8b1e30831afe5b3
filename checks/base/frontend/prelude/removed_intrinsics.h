/* Device functions that are gone. FallbackLookup.cpp needs them to be
 * templates. */
#pragma once
#pragma clang system_header

#include "declare.h"

#define __INTRINSIC template <int = 0> __device__
#define __SHUFFLE(__name, __Lane, __T)                                         \
  __INTRINSIC __T(__name)(__T, __Lane, int = 32);
#define __SHUFFLE_INTEGERS(__name, __Lane, __T)                                \
  __SHUFFLE(__name, __Lane, __T) __SHUFFLE(__name, __Lane, unsigned __T)
#define __SHUFFLES(__name, __Lane)                                             \
  __SHUFFLE_INTEGERS(__name, __Lane, int)                                      \
  __SHUFFLE_INTEGERS(__name, __Lane, long)                                     \
  __SHUFFLE_INTEGERS(__name, __Lane, long long)                                \
  __SHUFFLE(__name, __Lane, float)                                             \
  __SHUFFLE(__name, __Lane, double)
#define __HIGH_PRODUCTS(__name, __T)                                           \
  __T(__name)(__T, __T);                                                       \
  __INTRINSIC unsigned __T(__name)(unsigned __T, __T);                         \
  __INTRINSIC unsigned __T(__name)(__T, unsigned __T);                         \
  __INTRINSIC unsigned __T(__name)(unsigned __T, unsigned __T);

namespace __cuda_tidy {
#include "rows/intrinsics.inc"
#include "rows/shuffles.inc"
} // namespace __cuda_tidy

#include "rows/device.inc"

#if CUDART_VERSION < 12000
/* Clang skips the header that gives these their default rounding. */
__INTRINSIC int(float2int)(float);
__INTRINSIC unsigned(float2uint)(float);
__INTRINSIC float(int2float)(int);
__INTRINSIC float(uint2float)(unsigned);
#endif

#undef __HIGH_PRODUCTS
#undef __SHUFFLES
#undef __SHUFFLE_INTEGERS
#undef __SHUFFLE
#undef __INTRINSIC
