// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `texture<>` and its fetches. A part of module.cuh, which may be pasted into a
// module, and so includes nothing.

struct textureReference {
  int normalized, sRGB, disableTrilinearOptimization;
  cudaTextureFilterMode filterMode, mipmapFilterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
  unsigned maxAnisotropy;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
};

template <class Texel, int Shape = cudaTextureType1D,
          cudaTextureReadMode Mode = cudaReadModeElementType>
struct __device_builtin_texture_type__ texture : textureReference {
#ifndef __CUDACC_RTC__
  // The driver never saw these arguments: the host sets the sampler.
  texture() {}
  texture(int, cudaTextureFilterMode = {}, cudaTextureAddressMode = {},
          cudaChannelFormatDesc = {}) {}
#endif
};

namespace cufetch {
namespace detail {
template <class Texel, cudaTextureReadMode Mode> struct NamedResult;
#define CUFETCH_TEXEL(Texel, Normalized, Gathered)                             \
  template <> struct NamedResult<Texel, cudaReadModeElementType> {             \
    typedef Texel One;                                                         \
    typedef Gathered Four;                                                     \
  };                                                                           \
  template <> struct NamedResult<Texel, cudaReadModeNormalizedFloat> {         \
    typedef Normalized One;                                                    \
    typedef float4 Four;                                                       \
  };
#define CUFETCH_TEXELS(Scalar, stem)                                           \
  CUFETCH_TEXEL(Scalar, float, stem##4)                                        \
  CUFETCH_TEXEL(stem##1, float1, stem##4)                                      \
  CUFETCH_TEXEL(stem##2, float2, stem##4)                                      \
  CUFETCH_TEXEL(stem##3, float3, stem##4)                                      \
  CUFETCH_TEXEL(stem##4, float4, stem##4)
CUFETCH_TEXEL(char, float, char4)
CUFETCH_TEXELS(signed char, char)
CUFETCH_TEXELS(unsigned char, uchar)
CUFETCH_TEXELS(short, short)
CUFETCH_TEXELS(unsigned short, ushort)
CUFETCH_TEXELS(int, int)
CUFETCH_TEXELS(unsigned, uint)
CUFETCH_TEXELS(float, float)
} // namespace detail
} // namespace cufetch

#define CUFETCH_FETCH(Count, name, suffix, shape, parameters, ...)             \
  template <class Texel, cudaTextureReadMode Mode>                             \
  __device__ __forceinline__                                                   \
      typename cufetch::detail::NamedResult<Texel, Mode>::Count                \
      name(texture<Texel, cudaTextureType##shape, Mode> from,                  \
           CUFETCH_SPREAD parameters) {                                        \
    typename cufetch::detail::NamedResult<Texel, Mode>::Count result;          \
    __nv_tex_surf_handler("__i" #name suffix, &result, from, __VA_ARGS__);     \
    return result;                                                             \
  }
// A gradient that is a vector goes by address, to the operation "_v2".
#define CUFETCH_FETCHES(shape, Gradient, pass, suffix, parameters, ...)        \
  CUFETCH_FETCH(One, tex##shape, "", shape, parameters, __VA_ARGS__)           \
  CUFETCH_FETCH(One, tex##shape##Lod, "", shape,                               \
                (CUFETCH_SPREAD parameters, float level), __VA_ARGS__, level)  \
  CUFETCH_FETCH(One, tex##shape##Grad, suffix, shape,                          \
                (CUFETCH_SPREAD parameters, Gradient alongX, Gradient alongY), \
                __VA_ARGS__, pass alongX, pass alongY)
CUFETCH_FETCH(One, tex1Dfetch, "", 1D, (int x), x)
CUFETCH_FETCH(Four, tex2Dgather, "", 2D, (float x, float y, int channel = 0), x,
              y, channel)
CUFETCH_FETCHES(1D, float, +, "", (float x), x)
CUFETCH_FETCHES(1DLayered, float, +, "", (float x, int layer), x, layer)
CUFETCH_FETCHES(2D, float2, &, "_v2", (float x, float y), x, y)
CUFETCH_FETCHES(2DLayered, float2, &, "_v2", (float x, float y, int layer), x,
                y, layer)
CUFETCH_FETCHES(3D, float4, &, "_v2", (float x, float y, float z), x, y, z)
CUFETCH_FETCHES(Cubemap, float4, &, "_v2", (float x, float y, float z), x, y, z)
CUFETCH_FETCHES(CubemapLayered, float4, &, "_v2",
                (float x, float y, float z, int layer), x, y, z, layer)
#undef CUFETCH_FETCHES
#undef CUFETCH_FETCH
#undef CUFETCH_TEXELS
#undef CUFETCH_TEXEL
