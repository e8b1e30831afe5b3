// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Stores with a cache modifier, and blocked stores of a tile. None of them
// needs a barrier, shared memory or converged threads. See docs/loads.md.
#pragma once

#include "detail/load/strategy.cuh"
#include "detail/load/tile.cuh"

namespace cufetch {

/// Writes `*target` under a cache modifier, which the host ignores.
template <CacheStoreModifier Modifier = STORE_DEFAULT, typename T>
CUFETCH_INLINE typename std::enable_if<Modifier != STORE_DEFAULT>::type
threadStore(T *target, typename std::remove_cv<T>::type value) {
  static_assert(!std::is_const<T>::value,
                "cannot store through a pointer to const");
  char *bytes = const_cast<char *>(reinterpret_cast<volatile char *>(target));
  const int skew = detail::skewOf<sizeof(T), alignof(T)>(bytes);
  detail::storePieces<alignof(T), Modifier>(bytes, skew,
                                            detail::toWords(value));
}

/// STORE_DEFAULT is a plain assignment, and takes any iterator.
template <CacheStoreModifier Modifier = STORE_DEFAULT, typename Iterator,
          typename T>
CUFETCH_INLINE typename std::enable_if<Modifier == STORE_DEFAULT>::type
threadStore(Iterator target, T value) {
  *target = value;
}

} // namespace cufetch

CUFETCH_BEGIN_DETAIL

template <typename Iterator, typename T, int Items>
CUFETCH_INLINE void storeItems(int linearTid, Iterator tile, T (&items)[Items],
                               std::false_type /*raw*/) {
  auto target = tile + linearTid * Items;
  CUFETCH_UNROLL
  for (int i = 0; i < Items; ++i)
    target[i] = items[i];
}

template <typename Pointer, typename T, int Items>
CUFETCH_INLINE void storeItems(int linearTid, Pointer tile, T (&items)[Items],
                               std::true_type /*raw*/) {
  constexpr int alignment = RawTile<Pointer, T>::alignment;
  const int skew = skewOf<sizeof(items), alignment>(tile + 0);
  char *target = reinterpret_cast<char *>(tile + linearTid * Items);
  storeBytes<alignment>(target, skew, toWords(items));
}

CUFETCH_END_DETAIL

namespace cufetch {

/// Writes thread `linearTid`'s items from `tile[linearTid * Items]` on, in the
/// widest accesses that their address allows.
template <typename Iterator, typename T, int Items>
CUFETCH_INLINE void storeBlocked(int linearTid, Iterator tile,
                                 T (&items)[Items]) {
  detail::storeItems(linearTid, tile, items, detail::RawTile<Iterator, T>());
}

/// Writes only the tile's first `valid` items. `valid` may also be a
/// cuda::aligned_size_t, which counts bytes.
template <typename Iterator, typename T, int Items, typename Count>
CUFETCH_INLINE void storeBlocked(int linearTid, Iterator tile,
                                 T (&items)[Items], Count valid) {
  const int end = detail::ValidPart<Count>::template items<T>(valid);
  const int first = linearTid * Items;
  if (detail::RawTile<Iterator, T>::value && first + Items <= end) {
    cufetch::storeBlocked(linearTid, detail::ValidPart<Count>::tile(tile),
                          items);
    return;
  }
  auto target = tile + first;
  CUFETCH_UNROLL
  for (int i = 0; i < Items; ++i)
    if (first + i < end)
      target[i] = items[i];
}

} // namespace cufetch

#ifdef __CUDACC__

CUFETCH_BEGIN_EXPOSED

template <typename T, int Items> class TileStore {
public:
  using TempStorage = NoStorage;

  template <typename Iterator>
  __device__ __forceinline__ void Store(Iterator tile,
                                        T (&items)[Items]) const {
    cufetch::storeBlocked(linearTid, tile, items);
  }

  template <typename Iterator, typename Count>
  __device__ __forceinline__ void Store(Iterator tile, T (&items)[Items],
                                        Count valid) const {
    cufetch::storeBlocked(linearTid, tile, items, valid);
  }

protected:
  __device__ __forceinline__ explicit TileStore(int rank) : linearTid(rank) {}

private:
  int linearTid;
};

CUFETCH_END_EXPOSED

namespace cufetch {

/// storeBlocked for the threads of a block, in row-major order.
template <typename T, int BlockDimX, int Items, int BlockDimY = 1,
          int BlockDimZ = 1>
class BlockStore : public detail::TileStore<T, Items> {
public:
  __device__ __forceinline__ BlockStore()
      : detail::TileStore<T, Items>(
            detail::rankInBlock<BlockDimX, BlockDimY, BlockDimZ>()) {}
  __device__ __forceinline__ BlockStore(detail::NoStorage &) : BlockStore() {}
};

/// storeBlocked for the threads of a logical warp. Each passes its own tile.
template <typename T, int Items, int LogicalWarpThreads = 32>
class WarpStore : public detail::TileStore<T, Items> {
public:
  __device__ __forceinline__ WarpStore()
      : detail::TileStore<T, Items>(detail::rankInWarp<LogicalWarpThreads>()) {}
  __device__ __forceinline__ WarpStore(detail::NoStorage &) : WarpStore() {}
};

} // namespace cufetch

#endif
