// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What blocked loads and stores share: which sources can move as bytes, what is
// known of their alignment, and a thread's place in its tile.
#pragma once

#include "warp.cuh"
#include "words.cuh"

CUFETCH_BEGIN_EXPOSED

template <typename T, int Alignment> struct AlignedPointer {
  T *pointer;

  CUFETCH_INLINE T &operator[](std::ptrdiff_t index) const {
    return pointer[index];
  }
  CUFETCH_INLINE T *operator+(std::ptrdiff_t index) const {
    return pointer + index;
  }
};

/// Never read or written, so it may be aliased and reused without a barrier.
struct NoStorage {};

CUFETCH_END_EXPOSED

namespace cufetch {

/// Promises a blocked load or store that `tile` is a multiple of `Alignment`
/// bytes, so that it leaves out the test and the code for other addresses.
template <std::size_t Alignment, typename T>
CUFETCH_INLINE
    detail::AlignedPointer<T, detail::WidestAccess<Alignment | 16>::value>
    assumeAligned(T *tile) {
  static_assert(Alignment != 0 && (Alignment & (Alignment - 1)) == 0,
                "the alignment must be a power of two");
  return {tile};
}

} // namespace cufetch

CUFETCH_BEGIN_DETAIL

template <typename T, typename = float>
struct CopiesAsBytes : std::is_trivially_copyable<T> {};

// half2 and bfloat162 spell out their copy constructors. Finding them by a
// function that takes them spares every user their headers.
template <typename T>
struct CopiesAsBytes<T, decltype(__low2float(std::declval<T>()))>
    : std::integral_constant<bool, sizeof(T) == 4 ||
                                       std::is_trivially_copyable<T>::value> {};

/// Whether `Iterator` is the address of plain `T`s, and how it is aligned.
template <typename Iterator, typename T> struct RawTile : std::false_type {};

template <typename Pointee, typename T>
struct RawTile<Pointee *, T>
    : std::integral_constant<
          bool, std::is_same<const Pointee, const T>::value &&
                    !std::is_volatile<T>::value && CopiesAsBytes<T>::value> {
  static constexpr int alignment = WidestAccess<alignof(T)>::value;
};

template <typename Pointee, int Alignment, typename T>
struct RawTile<AlignedPointer<Pointee, Alignment>, T> : RawTile<Pointee *, T> {
  static constexpr int natural = RawTile<Pointee *, T>::alignment;
  static constexpr int alignment = Alignment > natural ? Alignment : natural;
};

/// The valid part of a guarded tile, as a number of items.
template <typename Count, typename = void> struct ValidPart {
  template <typename T> static CUFETCH_INLINE int items(Count count) {
    return static_cast<int>(count);
  }
  template <typename Iterator>
  static CUFETCH_INLINE Iterator tile(Iterator start) {
    return start;
  }
};

/// The same as a cuda::aligned_size_t, which counts bytes. It is matched by
/// shape because its header differs between toolkits, and some need sm_70.
template <template <std::size_t> class Size, std::size_t Alignment>
struct ValidPart<
    Size<Alignment>,
    typename std::enable_if<Size<Alignment>::align == Alignment>::type> {
  template <typename T> static CUFETCH_INLINE int items(Size<Alignment> bytes) {
    const std::size_t count = bytes.value / sizeof(T);
    return static_cast<int>(count < 0x7fffffff ? count : 0x7fffffff);
  }
  template <typename Iterator>
  static CUFETCH_INLINE Iterator tile(Iterator start) {
    return start;
  }
  template <typename T>
  static CUFETCH_INLINE auto tile(T *start)
      -> decltype(assumeAligned<Alignment>(start)) {
    return assumeAligned<Alignment>(start);
  }
};

#ifdef __CUDACC__

template <int DimX, int DimY, int DimZ>
__device__ __forceinline__ int rankInBlock() {
  static_assert(DimX > 0 && DimY > 0 && DimZ > 0, "a block needs threads");
  return static_cast<int>((DimZ == 1 ? 0 : threadIdx.z * DimX * DimY) +
                          (DimY == 1 ? 0 : threadIdx.y * DimX) + threadIdx.x);
}

__device__ __forceinline__ unsigned laneId() {
#ifdef CUFETCH_HAS_PTX
  return Warp().lane();
#else
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) %
         32;
#endif
}

template <int Threads> __device__ __forceinline__ int rankInWarp() {
  static_assert(Threads > 0 && Threads <= 32,
                "a logical warp has 1 to 32 threads");
  return static_cast<int>(Threads == 32 ? laneId() : laneId() % Threads);
}

#endif

CUFETCH_END_DETAIL
