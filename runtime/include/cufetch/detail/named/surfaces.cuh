// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `surface<>` and its accesses. A part of module.cuh, which may be pasted into
// a module, and so includes nothing.

struct surfaceReference {
  cudaChannelFormatDesc channelDesc;
};

template <class Texel, int Shape = cudaSurfaceType1D>
struct __device_builtin_surface_type__ surface : surfaceReference {
#ifndef __CUDACC_RTC__
  surface() {}
  surface(cudaChannelFormatDesc) {}
#endif
};

// An access moves bytes, so only the size of its type matters.
#define CUFETCH_MOVE(operation, ...)                                           \
  if (size == 1)                                                               \
    __nv_tex_surf_handler(operation, (unsigned char *)&bits, __VA_ARGS__);     \
  if (size == 2)                                                               \
    __nv_tex_surf_handler(operation, (unsigned short *)&bits, __VA_ARGS__);    \
  if (size == 4)                                                               \
    __nv_tex_surf_handler(operation, &bits.x, __VA_ARGS__);                    \
  if (size == 8)                                                               \
    __nv_tex_surf_handler(operation, (uint2 *)&bits, __VA_ARGS__);             \
  if (size == 16)                                                              \
    __nv_tex_surf_handler(operation, &bits, __VA_ARGS__);
#define CUFETCH_AT(shape, ...)                                                 \
  surface<void, cudaSurfaceType##shape> image, __VA_ARGS__,                    \
      cudaSurfaceBoundaryMode boundary = cudaBoundaryModeTrap
#define CUFETCH_ACCESSES(shape, parameters, ...)                               \
  template <class Texel>                                                       \
  __device__ __forceinline__ void surf##shape##read(                           \
      Texel *value, CUFETCH_AT(shape, CUFETCH_SPREAD parameters, int size)) {  \
    uint4 bits = {};                                                           \
    CUFETCH_MOVE("__isurf" #shape "read", image, __VA_ARGS__, boundary)        \
    memcpy((void *)value, &bits, size);                                        \
  }                                                                            \
  template <class Texel>                                                       \
  __device__ __forceinline__ void surf##shape##read(                           \
      Texel *value, CUFETCH_AT(shape, CUFETCH_SPREAD parameters)) {            \
    surf##shape##read(value, image, __VA_ARGS__, sizeof(Texel), boundary);     \
  }                                                                            \
  template <class Texel>                                                       \
  __device__ __forceinline__ Texel surf##shape##read(                          \
      CUFETCH_AT(shape, CUFETCH_SPREAD parameters)) {                          \
    Texel value;                                                               \
    surf##shape##read(&value, image, __VA_ARGS__, boundary);                   \
    return value;                                                              \
  }                                                                            \
  template <class Texel>                                                       \
  __device__ __forceinline__ void surf##shape##write(                          \
      Texel value, CUFETCH_AT(shape, CUFETCH_SPREAD parameters, int size)) {   \
    uint4 bits = {};                                                           \
    memcpy(&bits, &value, size);                                               \
    CUFETCH_MOVE("__isurf" #shape "write_v2", image, __VA_ARGS__, boundary)    \
  }                                                                            \
  template <class Texel>                                                       \
  __device__ __forceinline__ void surf##shape##write(                          \
      Texel value, CUFETCH_AT(shape, CUFETCH_SPREAD parameters)) {             \
    surf##shape##write(value, image, __VA_ARGS__, sizeof(Texel), boundary);    \
  }
CUFETCH_ACCESSES(1D, (int x), x)
CUFETCH_ACCESSES(1DLayered, (int x, int layer), x, layer)
CUFETCH_ACCESSES(2D, (int x, int y), x, y)
CUFETCH_ACCESSES(2DLayered, (int x, int y, int layer), x, y, layer)
CUFETCH_ACCESSES(3D, (int x, int y, int z), x, y, z)
CUFETCH_ACCESSES(Cubemap, (int x, int y, int face), x, y, face)
CUFETCH_ACCESSES(CubemapLayered, (int x, int y, int layerFace), x, y, layerFace)
#undef CUFETCH_ACCESSES
#undef CUFETCH_AT
#undef CUFETCH_MOVE
