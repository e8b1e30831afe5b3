/* Device functions that are gone. FallbackLookup.cpp needs them to be
 * templates. */
#pragma once
#pragma clang system_header

#define __INTRINSIC template <int = 0> __device__
#define __SHUFFLES(__T)                                                        \
  __INTRINSIC __T(__shfl)(__T, int, int = 32);                                 \
  __INTRINSIC __T(__shfl_up)(__T, unsigned, int = 32);                         \
  __INTRINSIC __T(__shfl_down)(__T, unsigned, int = 32);                       \
  __INTRINSIC __T(__shfl_xor)(__T, int, int = 32);
#define __HIGH_PRODUCTS(__name, __T)                                           \
  __INTRINSIC __T(__name)(__T, __T);                                           \
  __INTRINSIC unsigned __T(__name)(unsigned __T, __T);                         \
  __INTRINSIC unsigned __T(__name)(__T, unsigned __T);                         \
  __INTRINSIC unsigned __T(__name)(unsigned __T, unsigned __T);

namespace __cuda_tidy {
__SHUFFLES(int)
__SHUFFLES(unsigned)
__SHUFFLES(long)
__SHUFFLES(unsigned long)
__SHUFFLES(long long)
__SHUFFLES(unsigned long long)
__SHUFFLES(float)
__SHUFFLES(double)

#if CUDART_VERSION >= 12000
__HIGH_PRODUCTS(mulhi, int)
__HIGH_PRODUCTS(mul64hi, long long)
__INTRINSIC int(mul24)(int, int);
__INTRINSIC unsigned(umul24)(unsigned, unsigned);
__INTRINSIC float(saturate)(float);
__INTRINSIC int(float_as_int)(float);
__INTRINSIC unsigned(float_as_uint)(float);
__INTRINSIC float(int_as_float)(int);
__INTRINSIC float(uint_as_float)(unsigned);
__INTRINSIC int(float2int)(float, cudaRoundMode = cudaRoundZero);
__INTRINSIC unsigned(float2uint)(float, cudaRoundMode = cudaRoundZero);
__INTRINSIC float(int2float)(int, cudaRoundMode = cudaRoundNearest);
__INTRINSIC float(uint2float)(unsigned, cudaRoundMode = cudaRoundNearest);
#endif
} // namespace __cuda_tidy

#if CUDART_VERSION < 12000
/* Clang skips the header that gives these their default rounding. */
__INTRINSIC int(float2int)(float);
__INTRINSIC unsigned(float2uint)(float);
__INTRINSIC float(int2float)(int);
__INTRINSIC float(uint2float)(unsigned);
#endif

#undef __HIGH_PRODUCTS
#undef __SHUFFLES
#undef __INTRINSIC
