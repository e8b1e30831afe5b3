// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Overloads of CUDA's fetch and surface functions that take a slot, or an
// object with a type.
#pragma once

#include "surface_types.cuh"
#include "texture_types.cuh"

#ifdef __CUDACC__

CUFETCH_BEGIN_DETAIL

template <class Scalar, size_t Channels> struct Vector;
#define CUFETCH_VECTORS(Scalar, stem)                                          \
  template <> struct Vector<Scalar, 1> {                                       \
    typedef stem##1 Type;                                                      \
  };                                                                           \
  template <> struct Vector<Scalar, 2> {                                       \
    typedef stem##2 Type;                                                      \
  };                                                                           \
  template <> struct Vector<Scalar, 4> {                                       \
    typedef stem##4 Type;                                                      \
  };
CUFETCH_VECTORS(char, char)
CUFETCH_VECTORS(signed char, char)
CUFETCH_VECTORS(unsigned char, uchar)
CUFETCH_VECTORS(short, short)
CUFETCH_VECTORS(unsigned short, ushort)
CUFETCH_VECTORS(int, int)
CUFETCH_VECTORS(unsigned, uint)
CUFETCH_VECTORS(float, float)
#undef CUFETCH_VECTORS

template <class Texel, class = void> struct Channels {
  typedef Texel Scalar;
  typedef float Normalized;
};
template <class Texel> struct Channels<Texel, decltype(void(Texel().x))> {
  typedef decltype(Texel().x) Scalar;
  typedef
      typename Vector<float, sizeof(Texel) / sizeof(Scalar)>::Type Normalized;
};

template <class Texel, cudaTextureReadMode Mode> struct Fetched {
  typedef Texel One;
  typedef typename Channels<Texel>::Scalar Scalar;
};
template <class Texel> struct Fetched<Texel, cudaReadModeNormalizedFloat> {
  typedef typename Channels<Texel>::Normalized One;
  typedef float Scalar;
};

template <class Texel, cudaTextureReadMode Mode>
using Gathered =
    typename Vector<typename Fetched<Texel, Mode>::Scalar, 4>::Type;

CUFETCH_END_DETAIL

#define CUFETCH_LIST(...) __VA_ARGS__

// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a template's.
#define CUFETCH_FETCH(name, shape, parameters, arguments)                      \
  template <class Texel, cudaTextureReadMode Mode>                             \
  __device__ __forceinline__                                                   \
      typename cufetch::detail::Fetched<Texel, Mode>::One                      \
      name(const cufetch::Texture<Texel, cudaTextureType##shape, Mode> &slot,  \
           CUFETCH_LIST parameters) {                                          \
    return name<typename cufetch::detail::Fetched<Texel, Mode>::One>(          \
        slot.cell_.deviceHandle, CUFETCH_LIST arguments);                      \
  }                                                                            \
  template <class Texel, cudaTextureReadMode Mode>                             \
  __device__ __forceinline__                                                   \
      typename cufetch::detail::Fetched<Texel, Mode>::One                      \
      name(cufetch::TextureObject<Texel, cudaTextureType##shape, Mode> typed,  \
           CUFETCH_LIST parameters) {                                          \
    return name<typename cufetch::detail::Fetched<Texel, Mode>::One>(          \
        typed.object(), CUFETCH_LIST arguments);                               \
  }

// NOLINTEND(bugprone-macro-parentheses)

#define CUFETCH_FETCHES(shape, Gradient, parameters, arguments)                \
  CUFETCH_FETCH(tex##shape, shape, parameters, arguments)                      \
  CUFETCH_FETCH(tex##shape##Lod, shape,                                        \
                (CUFETCH_LIST parameters, float level),                        \
                (CUFETCH_LIST arguments, level))                               \
  CUFETCH_FETCH(tex##shape##Grad, shape,                                       \
                (CUFETCH_LIST parameters, Gradient alongX, Gradient alongY),   \
                (CUFETCH_LIST arguments, alongX, alongY))

CUFETCH_FETCH(tex1Dfetch, 1D, (int x), (x))
CUFETCH_FETCHES(1D, float, (float x), (x))
CUFETCH_FETCHES(2D, float2, (float x, float y), (x, y))
CUFETCH_FETCHES(3D, float4, (float x, float y, float z), (x, y, z))
CUFETCH_FETCHES(1DLayered, float, (float x, int layer), (x, layer))
CUFETCH_FETCHES(2DLayered, float2, (float x, float y, int layer), (x, y, layer))
CUFETCH_FETCHES(Cubemap, float4, (float x, float y, float z), (x, y, z))
CUFETCH_FETCHES(CubemapLayered, float4, (float x, float y, float z, int layer),
                (x, y, z, layer))

template <class Texel, cudaTextureReadMode Mode>
__device__ __forceinline__ cufetch::detail::Gathered<Texel, Mode>
tex2Dgather(const cufetch::Texture<Texel, cudaTextureType2D, Mode> &slot,
            float x, float y, int channel = 0) {
  return tex2Dgather<cufetch::detail::Gathered<Texel, Mode>>(
      slot.cell_.deviceHandle, x, y, channel);
}

template <class Texel, cudaTextureReadMode Mode>
__device__ __forceinline__ cufetch::detail::Gathered<Texel, Mode>
tex2Dgather(cufetch::TextureObject<Texel, cudaTextureType2D, Mode> typed,
            float x, float y, int channel = 0) {
  return tex2Dgather<cufetch::detail::Gathered<Texel, Mode>>(typed.object(), x,
                                                             y, channel);
}

#define CUFETCH_ACCESSES(shape, parameters, arguments)                         \
  template <class Texel>                                                       \
  __device__ __forceinline__ Texel surf##shape##read(                          \
      const cufetch::Surface<void, cudaSurfaceType##shape> &slot,              \
      CUFETCH_LIST parameters,                                                 \
      cudaSurfaceBoundaryMode boundary = cudaBoundaryModeTrap) {               \
    return surf##shape##read<Texel>(slot.cell_.deviceHandle,                   \
                                    CUFETCH_LIST arguments, boundary);         \
  }                                                                            \
  template <class Texel>                                                       \
  __device__ __forceinline__ void surf##shape##read(                           \
      Texel *value,                                                            \
      const cufetch::Surface<void, cudaSurfaceType##shape> &slot,              \
      CUFETCH_LIST parameters,                                                 \
      cudaSurfaceBoundaryMode boundary = cudaBoundaryModeTrap) {               \
    surf##shape##read(value, slot.cell_.deviceHandle, CUFETCH_LIST arguments,  \
                      boundary);                                               \
  }                                                                            \
  template <class Texel>                                                       \
  __device__ __forceinline__ void surf##shape##write(                          \
      Texel value, const cufetch::Surface<void, cudaSurfaceType##shape> &slot, \
      CUFETCH_LIST parameters,                                                 \
      cudaSurfaceBoundaryMode boundary = cudaBoundaryModeTrap) {               \
    surf##shape##write(value, slot.cell_.deviceHandle, CUFETCH_LIST arguments, \
                       boundary);                                              \
  }

CUFETCH_ACCESSES(1D, (int x), (x))
CUFETCH_ACCESSES(2D, (int x, int y), (x, y))
CUFETCH_ACCESSES(3D, (int x, int y, int z), (x, y, z))
CUFETCH_ACCESSES(1DLayered, (int x, int layer), (x, layer))
CUFETCH_ACCESSES(2DLayered, (int x, int y, int layer), (x, y, layer))
CUFETCH_ACCESSES(Cubemap, (int x, int y, int face), (x, y, face))
CUFETCH_ACCESSES(CubemapLayered, (int x, int y, int layerFace),
                 (x, y, layerFace))

#undef CUFETCH_ACCESSES
#undef CUFETCH_FETCHES
#undef CUFETCH_FETCH
#undef CUFETCH_LIST

#endif
