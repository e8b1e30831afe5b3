// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What `surfaceReference` and `surface<>` become. They mirror the textures.
#pragma once

#include "texture_types.cuh"

namespace cufetch {

struct SurfaceReference {
  union {
    detail::Cell cell_;
    detail::FormatField<detail::Untyped> channelDesc;
  };

  SurfaceReference(const SurfaceReference &) = delete;
  SurfaceReference &operator=(const SurfaceReference &) = delete;

protected:
  __host__
      __device__ constexpr explicit SurfaceReference(unsigned long long handle)
      : cell_{handle} {}
};

namespace detail {
inline void configure(SurfaceReference &) {}
inline void configure(SurfaceReference &reference,
                      const cudaChannelFormatDesc &format) {
  reference.channelDesc = format;
}
} // namespace detail

template <class Texel, int Shape = 1> struct Surface : SurfaceReference {
private:
  typedef detail::Typed<Texel, cudaReadModeElementType, true> Typed;

public:
  Surface(cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>())
      : SurfaceReference(0) {
    Typed::at(this).storeWith(nullptr);
    detail::configure(*this, format);
  }

  cudaSurfaceObject_t object() const { return Typed::at(this).object(); }

  __host__ __device__ Surface *operator&() { return declared(this); }
  __host__ __device__ const Surface *operator&() const {
    return declared(this);
  }

  union {
    char unused_ = 0;
    detail::FormatField<Typed> channelDesc;
  };

protected:
  __host__ __device__ constexpr Surface(detail::AsSlot,
                                        unsigned long long handle)
      : SurfaceReference(handle) {}

  template <class Self> __host__ __device__ static Self *declared(Self *self) {
#ifndef __CUDA_ARCH__
    Typed::at(self);
#endif
    return self;
  }
};

template <class Texel, int Shape = 1>
struct SurfaceSlot : Surface<Texel, Shape> {
private:
  typedef Surface<Texel, Shape> Base;

public:
  __host__ __device__ constexpr SurfaceSlot() : Base(detail::AsSlot(), 0) {}
  __host__ __device__ SurfaceSlot(const Base &other)
      : Base(detail::AsSlot(), (&other)->cell_.deviceHandle) {}
  __host__ __device__ SurfaceSlot(const SurfaceSlot &other)
      : SurfaceSlot(static_cast<const Base &>(other)) {}

  __host__ __device__ SurfaceSlot *operator&() { return Base::declared(this); }
  __host__ __device__ const SurfaceSlot *operator&() const {
    return Base::declared(this);
  }
};

} // namespace cufetch
