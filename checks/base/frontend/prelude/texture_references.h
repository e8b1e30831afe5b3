/* The host side of texture and surface references. */
#pragma once
#pragma clang system_header

#ifdef __cplusplus
/* The CUDA runtime may be included inside `extern "C"`. */
extern "C++" {
/* CUDA's classes were global, which argument-dependent lookup must see. */
struct __cuda_tidy_global_scope {};
namespace __cuda_tidy {
#endif

struct textureReference {
  int normalized;
  enum cudaTextureFilterMode filterMode;
  enum cudaTextureAddressMode addressMode[3];
  struct cudaChannelFormatDesc channelDesc;
  int sRGB;
  unsigned maxAnisotropy;
  enum cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  int disableTrilinearOptimization;
};

struct surfaceReference {
  struct cudaChannelFormatDesc channelDesc;
};

#ifdef __cplusplus
/* The attributes make clang treat such a variable as visible to kernels. */
template <class __T, int __Shape = cudaTextureType1D,
          cudaTextureReadMode __Mode = cudaReadModeElementType>
struct
#ifdef __CUDA__
    __attribute__((device_builtin_texture_type))
#endif
    texture : textureReference,
              __cuda_tidy_global_scope {
  texture(int = 0, cudaTextureFilterMode = cudaFilterModePoint,
          cudaTextureAddressMode = cudaAddressModeClamp);
  texture(int, cudaTextureFilterMode, cudaTextureAddressMode,
          cudaChannelFormatDesc);
};

template <class __T, int __Shape = 1>
struct
#ifdef __CUDA__
    __attribute__((device_builtin_surface_type))
#endif
    surface : surfaceReference,
              __cuda_tidy_global_scope {
  surface();
  surface(cudaChannelFormatDesc);
};
} // namespace __cuda_tidy

#define __TEXTURE_REF const __cuda_tidy::textureReference
#define __SURFACE_REF const __cuda_tidy::surfaceReference
#define __NO_SIZE = 0xffffffffu
#else
#define __TEXTURE_REF const struct textureReference
#define __SURFACE_REF const struct surfaceReference
#define __NO_SIZE
#endif
#define __FORMAT const struct cudaChannelFormatDesc

cudaError_t cudaBindTexture(size_t *, __TEXTURE_REF *, const void *, __FORMAT *,
                            size_t __NO_SIZE);
cudaError_t cudaBindTexture2D(size_t *, __TEXTURE_REF *, const void *,
                              __FORMAT *, size_t, size_t, size_t);
cudaError_t cudaBindTextureToArray(__TEXTURE_REF *, cudaArray_const_t,
                                   __FORMAT *);
cudaError_t cudaBindTextureToMipmappedArray(__TEXTURE_REF *,
                                            cudaMipmappedArray_const_t,
                                            __FORMAT *);
cudaError_t cudaUnbindTexture(__TEXTURE_REF *);
cudaError_t cudaGetTextureAlignmentOffset(size_t *, __TEXTURE_REF *);
cudaError_t cudaGetTextureReference(__TEXTURE_REF **, const void *);
cudaError_t cudaBindSurfaceToArray(__SURFACE_REF *, cudaArray_const_t,
                                   __FORMAT *);
cudaError_t cudaGetSurfaceReference(__SURFACE_REF **, const void *);

#ifdef __cplusplus
#define __TYPED template <class __T, int __Shape, cudaTextureReadMode __Mode>
#define __TEXTURE const __cuda_tidy::texture<__T, __Shape, __Mode> &

__TYPED cudaError_t cudaBindTexture(size_t *, __TEXTURE, const void *,
                                    size_t __NO_SIZE);
__TYPED cudaError_t cudaBindTexture(size_t *, __TEXTURE, const void *,
                                    __FORMAT &, size_t __NO_SIZE);
__TYPED cudaError_t cudaBindTexture2D(size_t *, __TEXTURE, const void *, size_t,
                                      size_t, size_t);
__TYPED cudaError_t cudaBindTexture2D(size_t *, __TEXTURE, const void *,
                                      __FORMAT &, size_t, size_t, size_t);
__TYPED cudaError_t cudaBindTextureToArray(__TEXTURE, cudaArray_const_t);
__TYPED cudaError_t cudaBindTextureToArray(__TEXTURE, cudaArray_const_t,
                                           __FORMAT &);
__TYPED cudaError_t cudaBindTextureToMipmappedArray(__TEXTURE,
                                                    cudaMipmappedArray_const_t);
__TYPED cudaError_t cudaBindTextureToMipmappedArray(__TEXTURE,
                                                    cudaMipmappedArray_const_t,
                                                    __FORMAT &);
__TYPED cudaError_t cudaUnbindTexture(__TEXTURE);
__TYPED cudaError_t cudaGetTextureAlignmentOffset(size_t *, __TEXTURE);

template <class __T, int __Shape>
cudaError_t cudaBindSurfaceToArray(const __cuda_tidy::surface<__T, __Shape> &,
                                   cudaArray_const_t);
template <class __T, int __Shape>
cudaError_t cudaBindSurfaceToArray(const __cuda_tidy::surface<__T, __Shape> &,
                                   cudaArray_const_t, __FORMAT &);
}

#undef __TYPED
#undef __TEXTURE
#endif

#undef __TEXTURE_REF
#undef __SURFACE_REF
#undef __NO_SIZE
#undef __FORMAT
