// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Bytes held in 32-bit registers, which is what wide accesses and shuffles
// move. Offsets must be constants after unrolling, or the words go to memory.
#pragma once

#include "system.cuh"

CUFETCH_BEGIN_DETAIL

/// The widest access, in bytes, that divides `Bytes`.
template <std::size_t Bytes> struct WidestAccess {
  static constexpr int value = Bytes % 16 == 0  ? 16
                               : Bytes % 8 == 0 ? 8
                               : Bytes % 4 == 0 ? 4
                               : Bytes % 2 == 0 ? 2
                                                : 1;
};

/// How far `address` lies past a multiple of `width`, a power of two.
CUFETCH_INLINE int misalignment(const void *address, int width) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(address)) &
         (width - 1);
}

/// The misalignment to WidestAccess<Bytes> of a multiple of `Alignment`.
template <int Bytes, int Alignment>
CUFETCH_INLINE int skewOf(const void *address) {
  constexpr int width = WidestAccess<Bytes>::value;
  return Alignment >= width ? 0 : misalignment(address, width);
}

/// The four bytes that start `bytes` (0 to 3) into the pair `low`, `high`.
CUFETCH_INLINE unsigned funnel(unsigned low, unsigned high, int bytes) {
#ifdef CUFETCH_HAS_PTX
  return __funnelshift_r(low, high, 8 * bytes);
#else
  return bytes == 0 ? low : low >> 8 * bytes | high << (32 - 8 * bytes);
#endif
}

/// `Bytes` bytes, little-endian. The rest of the last word is zero.
template <int Bytes> struct Words {
  static constexpr int count = (Bytes + 3) / 4;
  unsigned at[count];

  /// The `Size` bytes at `offset`.
  template <int Size> CUFETCH_INLINE Words<Size> slice(int offset) const {
    Words<Size> part;
    const int shift = offset % 4;
    CUFETCH_UNROLL
    for (int i = 0; i < Words<Size>::count; ++i) {
      const int word = offset / 4 + i;
      if (shift == 0 || shift + Size <= 4 || word + 1 >= count)
        part.at[i] = at[word] >> 8 * shift;
      else
        part.at[i] = funnel(at[word], at[word + 1], shift);
    }
    part.at[Words<Size>::count - 1] &= ~0U >> 8 * (-Size & 3);
    return part;
  }

  /// Puts `part` at `offset`, where the bytes must still be zero.
  template <int Size>
  CUFETCH_INLINE void insert(int offset, const Words<Size> &part) {
    const int shift = offset % 4;
    const int last = Words<Size>::count - 1;
    at[offset / 4] |= part.at[0] << 8 * shift;
    CUFETCH_UNROLL
    for (int i = 1; i <= last; ++i)
      at[offset / 4 + i] |= shift == 0
                                ? part.at[i]
                                : funnel(part.at[i - 1], part.at[i], 4 - shift);
    if (shift != 0 && shift + Size > 4 * (last + 1))
      at[offset / 4 + last + 1] |= part.at[last] >> 8 * (4 - shift);
  }
};

/// Chooses by value: a choice of address would put both in memory.
template <int Bytes>
CUFETCH_INLINE Words<Bytes> choose(bool first, Words<Bytes> left,
                                   Words<Bytes> right) {
  CUFETCH_UNROLL
  for (int i = 0; i < Words<Bytes>::count; ++i) {
    const unsigned ifFirst = left.at[i], otherwise = right.at[i];
    left.at[i] = first ? ifFirst : otherwise;
  }
  return left;
}

/// `slice` at a run-time offset: a multiple of `Step` that is below `Limit`.
template <int Size, int Step, int Limit, int Bytes>
CUFETCH_INLINE Words<Size> sliceAt(Words<Bytes> words, int offset) {
  CUFETCH_UNROLL
  for (int stride = 2; stride > 0; --stride)
    // NOLINTNEXTLINE(misc-redundant-expression): false for some sizes only.
    if (4 * stride >= Step && 4 * stride < Limit) {
      const bool moves = (offset & 4 * stride) != 0;
      CUFETCH_UNROLL
      for (int i = 0; i + stride < Words<Bytes>::count; ++i) {
        const unsigned moved = words.at[i + stride], kept = words.at[i];
        words.at[i] = moves ? moved : kept;
      }
    }
  if (Step < 4) {
    CUFETCH_UNROLL
    for (int i = 0; i < Words<Size>::count; ++i)
      words.at[i] =
          funnel(words.at[i], words.at[i + 1 < Words<Bytes>::count ? i + 1 : i],
                 offset & 3);
  }
  return words.template slice<Size>(0);
}

template <typename T> CUFETCH_INLINE Words<sizeof(T)> toWords(const T &value) {
  Words<sizeof(T)> words = {};
  memcpy(words.at, &reinterpret_cast<const char &>(value), sizeof(T));
  return words;
}

template <typename T>
CUFETCH_INLINE void assignWords(T &value, const Words<sizeof(T)> &words) {
  memcpy(&reinterpret_cast<char &>(value), words.at, sizeof(T));
}

/// Works for a `T` that has no default constructor.
template <typename T>
CUFETCH_INLINE T fromWords(const Words<sizeof(T)> &words) {
  alignas(T) unsigned char bytes[sizeof(T)];
  T *value = reinterpret_cast<T *>(bytes);
  assignWords(*value, words);
  return *value;
}

CUFETCH_END_DETAIL
