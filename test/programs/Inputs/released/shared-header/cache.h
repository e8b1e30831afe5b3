// References in a header, behind a switch: each file that includes it has its own.
#pragma once
#include "../case.h"
#include <cufetch/texture.cuh>

#ifndef NO_CACHE
__constant__ cufetch::TextureSlot<float, 1> cached_float;
__constant__ cufetch::TextureSlot<int2, 1> cached_double;
#endif

static inline void attach(const float *x) {
#ifndef NO_CACHE
  size_t shift = 1;
  CHECK(cufetch::bind(&shift, cached_float, x));
  if (shift)
    std::abort();
#endif
}

static inline void attach(const double *x) {
#ifndef NO_CACHE
  CHECK(cufetch::bind(0, cached_double, x));
#endif
}

template <bool Cached> static __device__ float element(const float *x, int i) {
#ifndef NO_CACHE
  if (Cached)
    return tex1Dfetch(cached_float, i);
#endif
  return x[i];
}

template <bool Cached> static __device__ double element(const double *x, int i) {
#if __CUDA_ARCH__ >= 200 && !defined(NO_CACHE)
  if (Cached) {
    int2 halves = tex1Dfetch(cached_double, i);
    return __hiloint2double(halves.y, halves.x);
  }
#endif
  return x[i];
}

template <bool Cached, class T> static __global__ void twice(const T *x, T *y) {
  y[threadIdx.x] = 2 * element<Cached>(x, threadIdx.x);
}
