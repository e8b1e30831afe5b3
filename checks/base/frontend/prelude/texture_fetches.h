/* The device side of texture references. */
#pragma once
#pragma clang system_header

namespace __cuda_tidy {
template <class __T, cudaTextureReadMode __Mode> struct __fetched {
  typedef __T __one;
};
template <class __T> struct __fetched<__T, cudaReadModeNormalizedFloat> {
  typedef float __one;
};
template <class __T, cudaTextureReadMode __Mode> struct __gathered {
  typedef float4 __four;
};

#define __NORMALIZED(__texel, __result)                                        \
  template <> struct __fetched<__texel, cudaReadModeNormalizedFloat> {         \
    typedef __result __one;                                                    \
  };
#define __NORMALIZED_VECTORS(__stem)                                           \
  __NORMALIZED(__stem##1, float1)                                              \
  __NORMALIZED(__stem##2, float2) __NORMALIZED(__stem##4, float4)
__NORMALIZED_VECTORS(char)
__NORMALIZED_VECTORS(uchar)
__NORMALIZED_VECTORS(short)
__NORMALIZED_VECTORS(ushort)

#define __GATHERED(__texel, __result)                                          \
  template <> struct __gathered<__texel, cudaReadModeElementType> {            \
    typedef __result __four;                                                   \
  };
#define __GATHERED_FAMILY(__scalar, __stem)                                    \
  __GATHERED(__scalar, __stem##4)                                              \
  __GATHERED(__stem##1, __stem##4)                                             \
  __GATHERED(__stem##2, __stem##4)                                             \
  __GATHERED(__stem##3, __stem##4) __GATHERED(__stem##4, __stem##4)
__GATHERED(char, char4)
__GATHERED_FAMILY(signed char, char)
__GATHERED_FAMILY(unsigned char, uchar)
__GATHERED_FAMILY(short, short)
__GATHERED_FAMILY(unsigned short, ushort)
__GATHERED_FAMILY(int, int)
__GATHERED_FAMILY(unsigned, uint)
} // namespace __cuda_tidy

#define __FETCH(__name, __shape, ...)                                          \
  template <class __T, cudaTextureReadMode __Mode>                             \
  __device__ typename __cuda_tidy::__fetched<__T, __Mode>::__one __name(       \
      __cuda_tidy::texture<__T, cudaTextureType##__shape, __Mode>,             \
      __VA_ARGS__);
#define __FETCHES(__shape, __gradient, ...)                                    \
  __FETCH(tex##__shape, __shape, __VA_ARGS__)                                  \
  __FETCH(tex##__shape##Lod, __shape, __VA_ARGS__, float)                      \
  __FETCH(tex##__shape##Grad, __shape, __VA_ARGS__, __gradient, __gradient)

__FETCH(tex1Dfetch, 1D, int)
__FETCHES(1D, float, float)
__FETCHES(2D, float2, float, float)
__FETCHES(3D, float4, float, float, float)
__FETCHES(1DLayered, float, float, int)
__FETCHES(2DLayered, float2, float, float, int)
__FETCHES(Cubemap, float4, float, float, float)
__FETCHES(CubemapLayered, float4, float, float, float, int)

template <class __T, cudaTextureReadMode __Mode>
__device__ typename __cuda_tidy::__gathered<__T, __Mode>::__four
tex2Dgather(__cuda_tidy::texture<__T, cudaTextureType2D, __Mode>, float, float,
            int = 0);

#undef __NORMALIZED
#undef __NORMALIZED_VECTORS
#undef __GATHERED
#undef __GATHERED_FAMILY
#undef __FETCH
#undef __FETCHES

/* The runtime's named form passes references to it, which nvcc's takes. */
namespace __cuda_tidy {
template <class... __Operands>
__device__ void __handle(const char *, __Operands...);
}
#undef __nv_tex_surf_handler
#define __nv_tex_surf_handler ::__cuda_tidy::__handle
