/* The device side of surface references. Clang leaves CUDA 11's out too. */
#pragma once
#pragma clang system_header

#if CUDART_VERSION >= 12000
#define __SURFACE(__shape) __cuda_tidy::surface<void, cudaSurfaceType##__shape>
#else
/* These take the place of that header's. */
#define __SURFACE_FUNCTIONS_H__
#define __SURFACE(__shape) ::surface<void, cudaSurfaceType##__shape>
#endif
#define __BOUNDARY cudaSurfaceBoundaryMode = cudaBoundaryModeTrap
/* The forms with one more `int` take the texel's size. */
#define __ACCESSES(__shape, ...)                                               \
  template <class __T>                                                         \
  __device__ __T surf##__shape##read(__SURFACE(__shape), __VA_ARGS__,          \
                                     __BOUNDARY);                              \
  template <class __T>                                                         \
  __device__ void surf##__shape##read(__T *, __SURFACE(__shape), __VA_ARGS__,  \
                                      __BOUNDARY);                             \
  template <class __T>                                                         \
  __device__ void surf##__shape##read(__T *, __SURFACE(__shape), __VA_ARGS__,  \
                                      int, __BOUNDARY);                        \
  template <class __T>                                                         \
  __device__ void surf##__shape##write(__T, __SURFACE(__shape), __VA_ARGS__,   \
                                       __BOUNDARY);                            \
  template <class __T>                                                         \
  __device__ void surf##__shape##write(__T, __SURFACE(__shape), __VA_ARGS__,   \
                                       int, __BOUNDARY);

__ACCESSES(1D, int)
__ACCESSES(2D, int, int)
__ACCESSES(3D, int, int, int)
__ACCESSES(1DLayered, int, int)
__ACCESSES(2DLayered, int, int, int)
__ACCESSES(Cubemap, int, int, int)
__ACCESSES(CubemapLayered, int, int, int)

#undef __SURFACE
#undef __BOUNDARY
#undef __ACCESSES
