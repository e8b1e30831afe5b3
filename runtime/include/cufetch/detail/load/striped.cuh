// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A whole warp moves its lanes' adjacent ranges as one: in aligned rows of 32
// units, which use each cache line once.
//
// A skewed range starts inside its first unit, and ends as far inside the one
// after its last. Those two parts fit together as one unit, the edge, which
// stands in for the first and is moved a grain per lane.
#pragma once

#include "access.cuh"
#include "transpose.cuh"

CUFETCH_BEGIN_DETAIL

/// Each lane has `Bytes` bytes at a multiple of `Alignment`, which lie `skew`
/// past a multiple of WidestAccess<Bytes>.
template <int Bytes, int Alignment> class Striped {
public:
  template <typename Warp>
  static CUFETCH_INLINE Words<Bytes> load(const Warp &warp, const char *source,
                                          int skew) {
    const bool isSkewed = grain < width && skew != 0;
    const char *column = source + warp.hide(columnOffset(warp, skew));
    // Another lane is about to read what this one may have written.
    warp.sync();
    Lane striped = {};
    CUFETCH_UNROLL
    for (int row = 0; row < count; ++row)
      if (row != 0 || !isSkewed || warp.lane() != 0)
        striped.at[row] = loadChunk<width>(column + row * rowBytes);
    if (isSkewed)
      striped.at[0] =
          choose(warp.lane() == 0, loadEdge(warp, column, skew), striped.at[0]);

    const Lane blocked = Transpose<width, count>::toBlocked(warp, striped);
    Words<Bytes> words = {};
    CUFETCH_UNROLL
    for (int i = 0; i < count; ++i)
      words.insert(i * width, blocked.at[i]);
    if (!isSkewed)
      return words;
    const Unit next =
        shuffleWords(warp, blocked.at[0], (warp.lane() + 1) % warpLanes);
    return sliceAt<Bytes, grain, width>(join(words, next), skew);
  }

  template <typename Warp>
  static CUFETCH_INLINE void store(const Warp &warp, char *target, int skew,
                                   Words<Bytes> words) {
    const bool isSkewed = grain < width && skew != 0;
    char *column = target + warp.hide(columnOffset(warp, skew));
    // Other lanes write this one's bytes, in order with its own accesses.
    warp.sync();
    if (isSkewed) {
      constexpr int first = grain < width ? grain / 4 : 0;
      words = shiftUp<first>(warp, words, skew, IsLast<first>());
      storeEdge(warp, column, skew, words.template slice<width>(0));
    }

    Lane blocked;
    CUFETCH_UNROLL
    for (int i = 0; i < count; ++i)
      blocked.at[i] = words.template slice<width>(i * width);
    storeRows(warp, column, Transpose<width, count>::toStriped(warp, blocked),
              isSkewed && warp.lane() == 0);
    warp.sync();
  }

private:
  static constexpr int width = WidestAccess<Bytes>::value;
  static constexpr int grain = Alignment < width ? Alignment : width;
  static constexpr int count = Bytes / width;
  static constexpr std::ptrdiff_t rowBytes = std::ptrdiff_t{warpLanes} * width;
  using Unit = Words<width>;
  using Lane = Units<width, count>;
  static constexpr int wordStep = grain < 4 ? 1 : grain / 4;
  template <int Word>
  using IsLast = std::integral_constant<bool, Word + wordStep >= Unit::count>;

  /// From the lane's own bytes to its unit of the first row.
  template <typename Warp>
  static CUFETCH_INLINE int columnOffset(const Warp &warp, int skew) {
    return static_cast<int>(warp.lane()) * (width - Bytes) - skew;
  }

  /// From that unit to the lane's grain of the edge.
  static CUFETCH_INLINE int grainOffset(int lane, int skew) {
    return lane * (grain - width) + (lane * grain < skew ? 32 * Bytes : 0);
  }

  template <typename Warp>
  static CUFETCH_INLINE Unit loadEdge(const Warp &warp, const char *column,
                                      int skew) {
    const int lane = static_cast<int>(warp.lane());
    Words<grain> part = {};
    if (lane < width / grain)
      part = loadChunk<grain>(column + grainOffset(lane, skew));
    // Small grains are first gathered into words.
    if (grain < 2)
      part.at[0] |= warp.shuffle(part.at[0], warp.lane() ^ 1) << 8;
    if (grain < 4)
      part.at[0] |= warp.shuffle(part.at[0], warp.lane() ^ 2 / grain) << 16;
    Unit edge;
    CUFETCH_UNROLL
    for (int i = 0; i < Unit::count; ++i)
      edge.at[i] =
          warp.shuffle(part.at[i % Words<grain>::count], 4 * i / grain);
    return edge;
  }

  template <typename Warp>
  static CUFETCH_INLINE void storeEdge(const Warp &warp, char *column, int skew,
                                       const Unit &first) {
    const int lane = static_cast<int>(warp.lane());
    const Words<grain> part = sliceAt<grain, grain, width>(
        shuffleWords(warp, first, 0), lane * grain);
    if (lane < width / grain)
      storeChunk(column + grainOffset(lane, skew), part);
  }

  /// Half-written sectors are slow. So where the rows start inside one, the
  /// lanes that reach into the next row's write one step later. With small
  /// items or few units, that costs more instructions than it saves time.
  template <typename Warp>
  static CUFETCH_INLINE void storeRows(const Warp &warp, char *column,
                                       const Lane &units, bool skipsFirst) {
    constexpr int sectorBytes = 32;
    const int inRow = static_cast<int>(warp.lane()) * width;
    const bool isLate =
        grain >= 4 && Bytes > 16 &&
        inRow + misalignment(column - inRow, sectorBytes) >= rowBytes;
    const std::ptrdiff_t start = isLate ? -rowBytes : 0;
    if (!isLate && !skipsFirst)
      storeChunk(column, units.at[0]);
    CUFETCH_UNROLL
    for (int row = 1; row < count; ++row)
      storeChunk(column + (start + row * rowBytes),
                 choose(isLate, units.at[row - 1], units.at[row]));
    if (isLate)
      storeChunk(column + (count - 1) * rowBytes, units.at[count - 1]);
  }

  /// Trades the lane's last `skew` bytes for those of the lane before it. A
  /// branch for each count of whole words spares two selects for every word.
  template <int Word, typename Warp>
  static CUFETCH_INLINE Words<Bytes>
  shiftUp(const Warp &warp, const Words<Bytes> &words, int skew,
          std::false_type /*last*/) {
    if (width - skew >= 4 * (Word + wordStep))
      return shiftUp<Word + wordStep>(warp, words, skew,
                                      IsLast<Word + wordStep>());
    return shiftUp<Word>(warp, words, skew, std::true_type());
  }

  template <int Word, typename Warp>
  static CUFETCH_INLINE Words<Bytes>
  shiftUp(const Warp &warp, const Words<Bytes> &words, int skew,
          std::true_type /*last*/) {
    Unit previous = words.template slice<width>(Bytes - width);
    CUFETCH_UNROLL
    for (int i = Word; i < Unit::count; ++i)
      previous.at[i] =
          warp.shuffle(previous.at[i], (warp.lane() - 1) % warpLanes);
    return sliceAt<Bytes, grain, width>(join(previous, words),
                                        4 * Word + ((width - skew) & 3));
  }

  template <int Low, int High>
  static CUFETCH_INLINE Words<Low + High> join(const Words<Low> &low,
                                               const Words<High> &high) {
    Words<Low + High> both = {};
    both.insert(0, low);
    both.insert(Low, high);
    return both;
  }
};

CUFETCH_END_DETAIL
