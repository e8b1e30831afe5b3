// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Moves one thread's bytes in the fewest aligned accesses, and touches no byte
// beside them. Sixteen bytes at address 1 go as 1 + 2 + 4 + 8 + 1.
#pragma once

#include "access.cuh"

CUFETCH_BEGIN_DETAIL

/// Visits the pieces of bytes [Done, Bytes) of a range that starts `Skew` bytes
/// past a multiple of `Width`.
template <int Bytes, int Width, int Skew, int Done = 0,
          bool Finished = Done == Bytes>
struct Pieces {
  static constexpr int left = Bytes - Done;
  static constexpr int fits = left >= 16  ? 16
                              : left >= 8 ? 8
                              : left >= 4 ? 4
                              : left >= 2 ? 2
                                          : 1;
  static constexpr int size = WidestAccess<(Skew + Done) | Width | fits>::value;
  // Full-width pieces go in a loop, to bound the depth of instantiation.
  static constexpr int repeats = size == Width ? left / size : 1;

  template <typename Visitor>
  static CUFETCH_INLINE void visit(const Visitor &visitor) {
    CUFETCH_UNROLL
    for (int i = 0; i < repeats; ++i)
      visitor.template piece<size>(Done + i * size);
    Pieces<Bytes, Width, Skew, Done + repeats * size>::visit(visitor);
  }
};

template <int Bytes, int Width, int Skew, int Done>
struct Pieces<Bytes, Width, Skew, Done, true> {
  template <typename Visitor>
  static CUFETCH_INLINE void visit(const Visitor &) {}
};

/// Emits nothing. Without it the compiler merges the accesses that two branches
/// have in common, and cuts the wide ones up to do so.
template <int Label> CUFETCH_INLINE void keepBranchApart() {
#ifdef CUFETCH_HAS_PTX
  asm volatile("// branch %0" : : "n"(Label));
#endif
}

/// Turns the run-time `skew` into a constant, one bit at a time from `Bit` up.
template <int Bytes, int Width, int Bit, int Known = 0,
          bool Decided = (Bit >= Width)>
struct SkewedPieces {
  template <typename Visitor>
  static CUFETCH_INLINE void visit(int skew, const Visitor &visitor) {
    // The top bit needs no test if it is the only one left to be set, or if no
    // full-width piece can fit.
    constexpr bool isMoot = 2 * Bit == Width && (Known == 0 || Bytes == Width);
    if (isMoot || (skew & Bit) != 0)
      SkewedPieces<Bytes, Width, 2 * Bit, Known + Bit>::visit(skew, visitor);
    else
      SkewedPieces<Bytes, Width, 2 * Bit, Known>::visit(skew, visitor);
  }
};

template <int Bytes, int Width, int Bit, int Known>
struct SkewedPieces<Bytes, Width, Bit, Known, true> {
  template <typename Visitor>
  static CUFETCH_INLINE void visit(int, const Visitor &visitor) {
    keepBranchApart<Known>();
    Pieces<Bytes, Width, Known>::visit(visitor);
    keepBranchApart<Known>();
  }
};

template <int Bytes, int Alignment, typename Visitor>
CUFETCH_INLINE void visitAligned(const Visitor &visitor) {
  constexpr int width = WidestAccess<Bytes>::value;
  if (Alignment >= width)
    Pieces<Bytes, width, 0>::visit(visitor);
  else
    SkewedPieces<Bytes, width, width>::visit(0, visitor);
}

template <int Bytes, int Alignment, typename Visitor>
CUFETCH_INLINE void visitSkewed(int skew, const Visitor &visitor) {
  constexpr int width = WidestAccess<Bytes>::value;
  SkewedPieces<Bytes, width, (Alignment < width ? Alignment : width)>::visit(
      skew, visitor);
}

/// Copies words that are whole at this skew, in a way that ptxas cannot undo.
/// Skewed pieces want them in other registers than aligned ones do, and it
/// would settle that with moves on the aligned path, which stall on the loads.
template <int Alignment, int Bytes>
CUFETCH_INLINE Words<Bytes> inOwnRegisters(Words<Bytes> words, int skew) {
  if (Alignment >= 4) {
    CUFETCH_UNROLL
    for (unsigned &word : words.at)
      word = funnel(word, word, skew & 3);
  }
  return words;
}

template <CacheLoadModifier Modifier, int Bytes> struct PieceLoader {
  const char *source;
  Words<Bytes> &words;

  template <int Size> CUFETCH_INLINE void piece(int offset) const {
    Words<Size> part;
    CachedLoad<Modifier>::load(source + offset, part);
    words.insert(offset, part);
  }
};

template <CacheStoreModifier Modifier, int Bytes> struct PieceStorer {
  char *target;
  const Words<Bytes> &words;

  template <int Size> CUFETCH_INLINE void piece(int offset) const {
    CachedStore<Modifier>::store(target + offset,
                                 words.template slice<Size>(offset));
  }
};

// `skew` is skewOf the range. Its width is the widest at which neighbouring
// threads have the same skew, so that they take the same branch.

template <int Bytes, int Alignment, CacheLoadModifier Modifier = LOAD_DEFAULT>
CUFETCH_INLINE Words<Bytes> loadPieces(const char *source, int skew) {
  Words<Bytes> words = {};
  const PieceLoader<Modifier, Bytes> loader = {source, words};
  if (skew == 0) {
    visitAligned<Bytes, Alignment>(loader);
    return words;
  }
  visitSkewed<Bytes, Alignment>(skew, loader);
  return inOwnRegisters<Alignment>(words, skew);
}

template <int Alignment, CacheStoreModifier Modifier = STORE_DEFAULT, int Bytes>
CUFETCH_INLINE void storePieces(char *target, int skew,
                                const Words<Bytes> &words) {
  using Storer = PieceStorer<Modifier, Bytes>;
  if (skew == 0)
    visitAligned<Bytes, Alignment>(Storer{target, words});
  else
    visitSkewed<Bytes, Alignment>(skew, Storer{target, words});
}

CUFETCH_END_DETAIL
