// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Loads with a cache modifier, and blocked loads of a tile. None of them needs
// a barrier, shared memory or converged threads. See docs/loads.md.
#pragma once

#include "detail/load/strategy.cuh"
#include "detail/load/tile.cuh"

namespace cufetch {

/// Reads `*source` under a cache modifier, which the host ignores.
template <CacheLoadModifier Modifier = LOAD_DEFAULT, typename T>
CUFETCH_INLINE typename std::enable_if<Modifier != LOAD_DEFAULT,
                                       typename std::remove_cv<T>::type>::type
threadLoad(T *source) {
  const char *bytes =
      const_cast<const char *>(reinterpret_cast<const volatile char *>(source));
  const int skew = detail::skewOf<sizeof(T), alignof(T)>(bytes);
  return detail::fromWords<typename std::remove_cv<T>::type>(
      detail::loadPieces<sizeof(T), alignof(T), Modifier>(bytes, skew));
}

/// LOAD_DEFAULT is a plain dereference, and takes any iterator.
template <CacheLoadModifier Modifier = LOAD_DEFAULT, typename Iterator>
CUFETCH_INLINE typename std::enable_if<
    Modifier == LOAD_DEFAULT,
    typename std::remove_cv<
        typename std::iterator_traits<Iterator>::value_type>::type>::type
threadLoad(Iterator source) {
  return *source;
}

} // namespace cufetch

CUFETCH_BEGIN_DETAIL

template <typename Iterator, typename T, int Items>
CUFETCH_INLINE void loadItems(int linearTid, Iterator tile, T (&items)[Items],
                              std::false_type /*raw*/) {
  CUFETCH_UNROLL
  for (int i = 0; i < Items; ++i)
    items[i] = tile[linearTid * Items + i];
}

template <typename Pointer, typename T, int Items>
CUFETCH_INLINE void loadItems(int linearTid, Pointer tile, T (&items)[Items],
                              std::true_type /*raw*/) {
  constexpr int bytes = sizeof(items);
  constexpr int alignment = RawTile<Pointer, T>::alignment;
  const int skew = skewOf<bytes, alignment>(tile + 0);
  const char *source = reinterpret_cast<const char *>(tile + linearTid * Items);
  if (Items > 4 || bytes > 8) {
    assignWords(items, loadBytes<bytes, alignment>(source, skew));
  } else if (skew != 0) {
    // Putting so few bytes together costs more than the accesses that it saves.
    loadItems(linearTid, tile, items, std::false_type());
  } else {
    const Words<bytes> words = loadPieces<bytes, 16>(source, 0);
    CUFETCH_UNROLL
    for (int i = 0; i < Items; ++i)
      assignWords(items[i], words.template slice<sizeof(T)>(i * sizeof(T)));
  }
}

CUFETCH_END_DETAIL

namespace cufetch {

/// Gives thread `linearTid` the `Items` items from `tile[linearTid * Items]`
/// on, in the widest accesses that their address allows.
template <typename Iterator, typename T, int Items>
CUFETCH_INLINE void loadBlocked(int linearTid, Iterator tile,
                                T (&items)[Items]) {
  detail::loadItems(linearTid, tile, items, detail::RawTile<Iterator, T>());
}

/// Reads only the tile's first `valid` items, and leaves the others as they
/// were. `valid` may also be a cuda::aligned_size_t, which counts bytes.
template <typename Iterator, typename T, int Items, typename Count>
CUFETCH_INLINE void loadBlocked(int linearTid, Iterator tile, T (&items)[Items],
                                Count valid) {
  const int end = detail::ValidPart<Count>::template items<T>(valid);
  const int first = linearTid * Items;
  if (detail::RawTile<Iterator, T>::value && first + Items <= end) {
    cufetch::loadBlocked(linearTid, detail::ValidPart<Count>::tile(tile),
                         items);
    return;
  }
  CUFETCH_UNROLL
  for (int i = 0; i < Items; ++i)
    if (first + i < end)
      items[i] = tile[first + i];
}

/// The same, and the items past `valid` become `fallback`.
template <typename Iterator, typename T, int Items, typename Count,
          typename Default>
CUFETCH_INLINE void loadBlocked(int linearTid, Iterator tile, T (&items)[Items],
                                Count valid, Default fallback) {
  CUFETCH_UNROLL
  for (int i = 0; i < Items; ++i)
    items[i] = fallback;
  cufetch::loadBlocked(linearTid, tile, items, valid);
}

} // namespace cufetch

#ifdef __CUDACC__

CUFETCH_BEGIN_EXPOSED

template <typename T, int Items> class TileLoad {
public:
  using TempStorage = NoStorage;

  template <typename Iterator>
  __device__ __forceinline__ void Load(Iterator tile, T (&items)[Items]) const {
    cufetch::loadBlocked(linearTid, tile, items);
  }

  template <typename Iterator, typename Count>
  __device__ __forceinline__ void Load(Iterator tile, T (&items)[Items],
                                       Count valid) const {
    cufetch::loadBlocked(linearTid, tile, items, valid);
  }

  template <typename Iterator, typename Count, typename Default>
  __device__ __forceinline__ void Load(Iterator tile, T (&items)[Items],
                                       Count valid, Default fallback) const {
    cufetch::loadBlocked(linearTid, tile, items, valid, fallback);
  }

protected:
  __device__ __forceinline__ explicit TileLoad(int rank) : linearTid(rank) {}

private:
  int linearTid;
};

CUFETCH_END_EXPOSED

namespace cufetch {

/// loadBlocked for the threads of a block, in row-major order.
template <typename T, int BlockDimX, int Items, int BlockDimY = 1,
          int BlockDimZ = 1>
class BlockLoad : public detail::TileLoad<T, Items> {
public:
  __device__ __forceinline__ BlockLoad()
      : detail::TileLoad<T, Items>(
            detail::rankInBlock<BlockDimX, BlockDimY, BlockDimZ>()) {}
  __device__ __forceinline__ BlockLoad(detail::NoStorage &) : BlockLoad() {}
};

/// loadBlocked for the threads of a logical warp. Each passes its own tile.
template <typename T, int Items, int LogicalWarpThreads = 32>
class WarpLoad : public detail::TileLoad<T, Items> {
public:
  __device__ __forceinline__ WarpLoad()
      : detail::TileLoad<T, Items>(detail::rankInWarp<LogicalWarpThreads>()) {}
  __device__ __forceinline__ WarpLoad(detail::NoStorage &) : WarpLoad() {}
};

} // namespace cufetch

#endif
