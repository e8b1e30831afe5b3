// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What `textureReference` and `texture<>` become.
#pragma once

#include "fields.cuh"

namespace cufetch {

/// A texture of any type, as functions take it by pointer. These types are
/// structs because old code says `struct textureReference`.
struct TextureReference {
private:
  template <class Value, size_t Position>
  using Field = detail::Field<detail::Untyped, Value, Position>;

public:
#define CUFETCH_POSITION(name) offsetof(detail::Settings, sampler.name)
  union {
    detail::Cell cell_;
    Field<int, CUFETCH_POSITION(normalizedCoords)> normalized;
    Field<cudaTextureFilterMode, CUFETCH_POSITION(filterMode)> filterMode;
    detail::AddressModes<detail::Untyped> addressMode;
    detail::FormatField<detail::Untyped> channelDesc;
    Field<int, CUFETCH_POSITION(sRGB)> sRGB;
    Field<unsigned, CUFETCH_POSITION(maxAnisotropy)> maxAnisotropy;
    Field<cudaTextureFilterMode, CUFETCH_POSITION(mipmapFilterMode)>
        mipmapFilterMode;
    Field<float, CUFETCH_POSITION(mipmapLevelBias)> mipmapLevelBias;
    Field<float, CUFETCH_POSITION(minMipmapLevelClamp)> minMipmapLevelClamp;
    Field<float, CUFETCH_POSITION(maxMipmapLevelClamp)> maxMipmapLevelClamp;
    Field<int, CUFETCH_POSITION(disableTrilinearOptimization)>
        disableTrilinearOptimization;
  };
#undef CUFETCH_POSITION

  TextureReference(const TextureReference &) = delete;
  TextureReference &operator=(const TextureReference &) = delete;

protected:
  __host__
      __device__ constexpr explicit TextureReference(unsigned long long handle)
      : cell_{handle} {}
};

namespace detail {
inline void configure(TextureReference &reference, int normalized = 0,
                      cudaTextureFilterMode filter = cudaFilterModePoint,
                      cudaTextureAddressMode address = cudaAddressModeClamp) {
  reference.normalized = normalized;
  reference.filterMode = filter;
  for (size_t axis = 0; axis < 3; ++axis)
    reference.addressMode[axis] = address;
}

inline void configure(TextureReference &reference, int normalized,
                      cudaTextureFilterMode filter,
                      cudaTextureAddressMode address,
                      const cudaChannelFormatDesc &format) {
  detail::configure(reference, normalized, filter, address);
  reference.channelDesc = format;
}
} // namespace detail

/// A texture that lives on the host, with static storage. Kernels take
/// `object()` as a parameter.
template <class Texel, int Shape = cudaTextureType1D,
          cudaTextureReadMode Mode = cudaReadModeElementType>
struct Texture : TextureReference {
private:
  typedef detail::Typed<Texel, Mode, false> Typed;

public:
  Texture(int isNormalized = 0,
          cudaTextureFilterMode filter = cudaFilterModePoint,
          cudaTextureAddressMode address = cudaAddressModeClamp)
      : Texture(isNormalized, filter, address, cudaCreateChannelDesc<Texel>()) {
  }

  Texture(int isNormalized, cudaTextureFilterMode filter,
          cudaTextureAddressMode address, cudaChannelFormatDesc format)
      : TextureReference(0) {
    Typed::at(this).storeWith(nullptr);
    detail::configure(*this, isNormalized, filter, address, format);
  }

  /// The binding and the fields as they stand, for one launch by this thread.
  /// It is 0 if nothing is bound, or if cudaGetLastError has a reason.
  cudaTextureObject_t object() const { return Typed::at(this).object(); }

  /// A slot tells the runtime its type before a pointer can lose it.
  __host__ __device__ Texture *operator&() { return declared(this); }
  __host__ __device__ const Texture *operator&() const {
    return declared(this);
  }

  union {
    char unused_ = 0;
    /// Hides the untyped field, so that a slot's has its default at once.
    detail::FormatField<Typed> channelDesc;
  };

protected:
  __host__ __device__ constexpr Texture(detail::AsSlot,
                                        unsigned long long handle)
      : TextureReference(handle) {}

  template <class Self> __host__ __device__ static Self *declared(Self *self) {
#ifndef __CUDA_ARCH__
    Typed::at(self);
#endif
    return self;
  }
};

/// A texture that kernels read by name. Declare it `__constant__`.
template <class Texel, int Shape = cudaTextureType1D,
          cudaTextureReadMode Mode = cudaReadModeElementType>
struct TextureSlot : Texture<Texel, Shape, Mode> {
private:
  typedef Texture<Texel, Shape, Mode> Base;

public:
  __host__ __device__ constexpr TextureSlot() : Base(detail::AsSlot(), 0) {}

  /// For device functions that take a texture by value.
  __host__ __device__ TextureSlot(const Base &other)
      : Base(detail::AsSlot(), (&other)->cell_.deviceHandle) {}
  __host__ __device__ TextureSlot(const TextureSlot &other)
      : TextureSlot(static_cast<const Base &>(other)) {}

  __host__ __device__ TextureSlot *operator&() { return Base::declared(this); }
  __host__ __device__ const TextureSlot *operator&() const {
    return Base::declared(this);
  }
};

} // namespace cufetch
