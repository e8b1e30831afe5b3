// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What `surfaceReference` and `surface<>` become.
#pragma once

#include "forms.cuh"

namespace cufetch {

struct SurfaceReference : CufetchGlobalScope {
  union {
    mutable detail::Cell cell_;
    detail::FormatField<detail::Untyped> channelDesc;
  };

  SurfaceReference(const SurfaceReference &) = delete;
  SurfaceReference &operator=(const SurfaceReference &) = delete;

protected:
  CUFETCH_LOCAL
  __host__ __device__ constexpr explicit SurfaceReference(detail::Cell cell)
      : cell_(cell) {}
};

} // namespace cufetch

CUFETCH_BEGIN_DETAIL

inline void configure(SurfaceReference &) {}
inline void configure(SurfaceReference &reference,
                      const cudaChannelFormatDesc &format) {
  reference.channelDesc = format;
}

CUFETCH_END_DETAIL

namespace cufetch {

template <class Texel, int Shape = 1>
struct Surface
    : detail::TypedReference<
          Surface<Texel, Shape>, SurfaceReference,
          detail::Typed<Texel, Shape, cudaReadModeElementType, true>> {
  CUFETCH_LOCAL
  Surface(cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>()) {
    detail::configure(*this, format);
  }

protected:
  CUFETCH_LOCAL
  __host__ __device__ constexpr explicit Surface(detail::Cell cell)
      : Surface::TypedReference(cell) {}
};

template <class Texel, int Shape = 1>
struct SurfaceSlot
    : detail::SlotForm<SurfaceSlot<Texel, Shape>, Surface<Texel, Shape>> {
  CUFETCH_LOCAL SurfaceSlot() = default;
  using SurfaceSlot::SlotForm::SlotForm;
};

} // namespace cufetch
