// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What `textureReference` and `texture<>` become.
#pragma once

#include "forms.cuh"

namespace cufetch {

/// A texture of any type, as functions take it by pointer. These types are
/// structs because old code says `struct textureReference`.
struct TextureReference : CufetchGlobalScope {
private:
  template <class Value, size_t Position>
  using Field = detail::Field<detail::Untyped, Value, Position>;

public:
#define CUFETCH_POSITION(name) offsetof(detail::Settings, name)
  union {
    /// Mutable, or kernels would take a `const` slot for its first value.
    mutable detail::Cell cell_;
    Field<int, CUFETCH_POSITION(normalized)> normalized;
    Field<cudaTextureFilterMode, CUFETCH_POSITION(filterMode)> filterMode;
    detail::AddressModes addressMode;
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
  CUFETCH_LOCAL
  __host__ __device__ constexpr explicit TextureReference(detail::Cell cell)
      : cell_(cell) {}
};

} // namespace cufetch

CUFETCH_BEGIN_DETAIL

template <class> struct IfHandle {};
template <> struct IfHandle<unsigned long long> {
  typedef void Type;
};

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

CUFETCH_END_DETAIL

namespace cufetch {

/// An object that has its texture's type, so that fetches need not spell it.
template <class Texel, int Shape = cudaTextureType1D,
          cudaTextureReadMode Mode = cudaReadModeElementType>
struct TextureObject : CufetchGlobalScope {
  TextureObject() = default;
  /// Only from a handle, so that no other number passes for one.
  template <class Handle, class = typename detail::IfHandle<Handle>::Type>
  CUFETCH_LOCAL __host__ __device__ TextureObject(Handle handle)
      : handle_(handle) {}

  CUFETCH_LOCAL __host__ __device__ unsigned long long object() const {
    return handle_;
  }

private:
  unsigned long long handle_;
};

/// A texture that lives on the host, with static storage. Kernels take
/// `object()` as a parameter.
template <class Texel, int Shape = cudaTextureType1D,
          cudaTextureReadMode Mode = cudaReadModeElementType>
struct Texture
    : detail::TypedReference<Texture<Texel, Shape, Mode>, TextureReference,
                             detail::Typed<Texel, Shape, Mode, false>> {
  typedef TextureObject<Texel, Shape, Mode> Object;

  CUFETCH_LOCAL Texture(int isNormalized = 0,
                        cudaTextureFilterMode filter = cudaFilterModePoint,
                        cudaTextureAddressMode address = cudaAddressModeClamp)
      : Texture(isNormalized, filter, address, cudaCreateChannelDesc<Texel>()) {
  }

  CUFETCH_LOCAL Texture(int isNormalized, cudaTextureFilterMode filter,
                        cudaTextureAddressMode address,
                        cudaChannelFormatDesc format) {
    detail::configure(*this, isNormalized, filter, address, format);
  }

protected:
  CUFETCH_LOCAL
  __host__ __device__ constexpr explicit Texture(detail::Cell cell)
      : Texture::TypedReference(cell) {}
};

/// A texture that kernels read by name. Declare it `__constant__`.
template <class Texel, int Shape = cudaTextureType1D,
          cudaTextureReadMode Mode = cudaReadModeElementType>
struct TextureSlot : detail::SlotForm<TextureSlot<Texel, Shape, Mode>,
                                      Texture<Texel, Shape, Mode>> {
  CUFETCH_LOCAL TextureSlot() = default;
  using TextureSlot::SlotForm::SlotForm;
};

} // namespace cufetch
