// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What `surfaceReference` and `surface<>` become.
#pragma once

#include "forms.cuh"

namespace cufetch {

struct SurfaceReference {
  union {
    detail::Cell cell_;
    detail::FormatField<detail::Untyped> channelDesc;
  };

  SurfaceReference(const SurfaceReference &) = delete;
  SurfaceReference &operator=(const SurfaceReference &) = delete;

protected:
  __host__ __device__ constexpr explicit SurfaceReference(detail::Cell cell)
      : cell_(cell) {}
};

namespace detail {
inline void configure(SurfaceReference &) {}
inline void configure(SurfaceReference &reference,
                      const cudaChannelFormatDesc &format) {
  reference.channelDesc = format;
}
} // namespace detail

template <class Texel, int Shape = 1>
struct Surface : detail::TypedReference<
                     Surface<Texel, Shape>, SurfaceReference,
                     detail::Typed<Texel, cudaReadModeElementType, true>> {
  Surface(cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>()) {
    detail::configure(*this, format);
  }

protected:
  __host__ __device__ constexpr explicit Surface(detail::Cell cell)
      : Surface::TypedReference(cell) {}
};

template <class Texel, int Shape = 1>
struct SurfaceSlot
    : detail::SlotForm<SurfaceSlot<Texel, Shape>, Surface<Texel, Shape>> {
  using SurfaceSlot::SlotForm::SlotForm;
};

} // namespace cufetch
