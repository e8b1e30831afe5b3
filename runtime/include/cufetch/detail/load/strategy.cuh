// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Chooses between a thread moving its own bytes and its warp moving them, which
// is possible only if the whole warp happens to be there. The limits come from
// test/bench.
#pragma once

#include "pieces.cuh"
#include "striped.cuh"
#include "warp.cuh"

CUFETCH_BEGIN_DETAIL

template <int Bytes> struct TilePlan {
  static constexpr int units = Bytes / WidestAccess<Bytes>::value;
  static constexpr bool fitsRegisters = units <= 32 && Bytes <= 256;
  /// The L1 cache makes up for strided loads, until they crowd it.
  static constexpr bool stripesLoads =
      fitsRegisters && Bytes > 64 && Bytes % 8 == 0;
  /// Nothing makes up for strided stores.
  static constexpr bool stripesStores = fitsRegisters && Bytes >= 8;
};

template <int Bytes, int Alignment>
CUFETCH_INLINE Words<Bytes> loadBytes(const char *source, int skew,
                                      std::false_type /*stripes*/) {
  return loadPieces<Bytes, Alignment>(source, skew);
}

template <int Bytes, int Alignment>
CUFETCH_INLINE Words<Bytes> loadBytes(const char *source, int skew,
                                      std::true_type /*stripes*/) {
#ifdef CUFETCH_HAS_PTX
  if (Warp().isWhole() && Warp().sharesRange(source, Bytes))
    return Striped<Bytes, Alignment>::load(Warp(), source, skew);
#endif
  return loadPieces<Bytes, Alignment>(source, skew);
}

template <int Bytes, int Alignment>
CUFETCH_INLINE Words<Bytes> loadBytes(const char *source, int skew) {
  return loadBytes<Bytes, Alignment>(
      source, skew,
      std::integral_constant<bool, TilePlan<Bytes>::stripesLoads>());
}

template <int Alignment, int Bytes>
CUFETCH_INLINE void storeBytes(char *target, int skew,
                               const Words<Bytes> &words,
                               std::false_type /*stripes*/) {
  storePieces<Alignment>(target, skew, words);
}

template <int Alignment, int Bytes>
CUFETCH_INLINE void storeBytes(char *target, int skew,
                               const Words<Bytes> &words,
                               std::true_type /*stripes*/) {
#ifdef CUFETCH_HAS_PTX
  const bool isDense = Bytes <= 16 && Bytes % 4 == 0 && skew == 0;
  if (!isDense && Warp().isWhole() && Warp().sharesRange(target, Bytes)) {
    Striped<Bytes, Alignment>::store(Warp(), target, skew, words);
    return;
  }
#endif
  storePieces<Alignment>(target, skew, words);
}

template <int Alignment, int Bytes>
CUFETCH_INLINE void storeBytes(char *target, int skew,
                               const Words<Bytes> &words) {
  storeBytes<Alignment>(
      target, skew, words,
      std::integral_constant<bool, TilePlan<Bytes>::stripesStores>());
}

CUFETCH_END_DETAIL
