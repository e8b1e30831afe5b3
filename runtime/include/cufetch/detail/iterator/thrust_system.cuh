// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Tells Thrust that a TextureIterator belongs to the device, whichever of the
// two is included first. Thrust would else run its algorithms on the host.
#pragma once

#include "../load/system.cuh"

namespace cufetch {
template <typename T, typename Offset> class TextureIterator;
} // namespace cufetch

#ifdef _MSVC_LANG
#define CUFETCH_DIALECT _MSVC_LANG
#else
#define CUFETCH_DIALECT __cplusplus
#endif

// Thrust rejects, or warns about, dialects older than these.
#if defined(__CUDACC__) && defined(__has_include) &&                           \
    CUFETCH_DIALECT >= (CUDART_VERSION >= 12060 ? 201703L : 201402L)
#if __has_include(<thrust/iterator/iterator_traits.h>)
#include "../suspend_min_max.cuh"

#include <thrust/iterator/iterator_traits.h>

#include "../resume_min_max.cuh"
#endif
#endif

#undef CUFETCH_DIALECT

#ifdef THRUST_NAMESPACE_BEGIN
#include <thrust/iterator/iterator_traits.h>

THRUST_NAMESPACE_BEGIN
template <typename T, typename Offset>
struct iterator_system<::cufetch::TextureIterator<T, Offset>> {
  using type = device_system_tag;
};
THRUST_NAMESPACE_END
#endif
