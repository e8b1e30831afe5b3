// Moves one thread's bytes in the fewest aligned accesses, and touches no byte
// beside them. Sixteen bytes at address 1 go as 1 + 2 + 4 + 8 + 1.
#ifndef CUFETCH_DETAIL_PIECES_CUH
#define CUFETCH_DETAIL_PIECES_CUH

#include "access.cuh"

namespace cufetch {
namespace detail {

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

/// Turns the run-time `skew` into a constant, one bit at a time from `Bit` up.
template <int Bytes, int Width, int Bit, int Known = 0,
          bool Decided = (Bit >= Width)>
struct SkewedPieces {
  template <typename Visitor>
  static CUFETCH_INLINE void visit(int skew, const Visitor &visitor) {
    // With no lower bit set the top one is: the caller has handled no skew.
    if ((Known == 0 && 2 * Bit == Width) || (skew & Bit) != 0)
      SkewedPieces<Bytes, Width, 2 * Bit, Known + Bit>::visit(skew, visitor);
    else
      SkewedPieces<Bytes, Width, 2 * Bit, Known>::visit(skew, visitor);
  }
};

template <int Bytes, int Width, int Bit, int Known>
struct SkewedPieces<Bytes, Width, Bit, Known, true> {
  template <typename Visitor>
  static CUFETCH_INLINE void visit(int, const Visitor &visitor) {
    Pieces<Bytes, Width, Known>::visit(visitor);
  }
};

/// `skew` is the range's misalignment to WidestAccess<Bytes>, and a multiple of
/// `Alignment`. That width is the widest at which neighbouring threads have the
/// same skew, so that they take the same branch.
template <int Bytes, int Alignment, typename Visitor>
CUFETCH_INLINE void visitPieces(int skew, const Visitor &visitor) {
  constexpr int width = WidestAccess<Bytes>::value;
  if (Alignment >= width || skew == 0)
    Pieces<Bytes, width, 0>::visit(visitor);
  else
    SkewedPieces<Bytes, width, Alignment>::visit(skew, visitor);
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

template <int Bytes, int Alignment, CacheLoadModifier Modifier = LOAD_DEFAULT>
CUFETCH_INLINE Words<Bytes> loadPieces(const char *source, int skew) {
  Words<Bytes> words = {};
  visitPieces<Bytes, Alignment>(skew,
                                PieceLoader<Modifier, Bytes>{source, words});
  return words;
}

template <int Alignment, CacheStoreModifier Modifier = STORE_DEFAULT, int Bytes>
CUFETCH_INLINE void storePieces(char *target, int skew,
                                const Words<Bytes> &words) {
  visitPieces<Bytes, Alignment>(skew,
                                PieceStorer<Modifier, Bytes>{target, words});
}

} // namespace detail
} // namespace cufetch

#endif
