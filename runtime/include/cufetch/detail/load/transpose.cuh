// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Moves a warp's units between the blocked order, where lane l holds units
// l * Count + i, and the striped one, where it holds 32 * i + l. Registers
// cannot be indexed at run time, so each lane rotates its own before and after
// one shuffle per unit (Catanzaro, Keller and Garland's decomposition).
#pragma once

#include "words.cuh"

CUFETCH_BEGIN_DETAIL

constexpr unsigned warpLanes = 32;

template <int Width, int Count> struct Units {
  Words<Width> at[Count];
};

template <int Width, typename Warp>
CUFETCH_INLINE Words<Width> shuffleWords(const Warp &warp, Words<Width> words,
                                         unsigned source) {
  CUFETCH_UNROLL
  for (int i = 0; i < Words<Width>::count; ++i)
    words.at[i] = warp.shuffle(words.at[i], source);
  return words;
}

template <int Width, int Count> class Transpose {
public:
  using Lane = Units<Width, Count>;

  template <typename Warp>
  static CUFETCH_INLINE Lane toStriped(const Warp &warp, Lane units) {
    if (Count == 1)
      return units;
    const unsigned lane = warp.lane();
    rotate<groups, 1>(units, lane / groupLanes);
    CUFETCH_UNROLL
    for (int step = 0; step < Count; ++step)
      units.at[step] =
          shuffleWords(warp, units.at[step], blockedPeer(lane, step));
    rotate<Count, 1>(units, lane % Count);
    Lane striped;
    CUFETCH_UNROLL
    for (int row = 0; row < Count; ++row)
      striped.at[row] = units.at[placeOf(row)];
    return striped;
  }

  template <typename Warp>
  static CUFETCH_INLINE Lane toBlocked(const Warp &warp, const Lane &striped) {
    const unsigned lane = warp.lane();
    Lane units;
    CUFETCH_UNROLL
    for (int row = 0; row < Count; ++row)
      units.at[placeOf(row)] = striped.at[row];
    rotate<Count, -1>(units, lane % Count);
    CUFETCH_UNROLL
    for (int step = 0; step < Count; ++step)
      units.at[step] =
          shuffleWords(warp, units.at[step], stripedPeer(lane, step));
    rotate<groups, -1>(units, lane / groupLanes);
    return units;
  }

private:
  static_assert(Count <= 32, "a lane's units must not span two rows");

  // Count = groups * odd. Lanes that lie groupLanes apart would send to the
  // same peer, so each group starts with another of its units.
  static constexpr int groups = Count & -Count;
  static constexpr int odd = Count / groups;
  static constexpr unsigned groupLanes = warpLanes / groups;
  // One Newton step from odd * odd = 1 (mod 8) gives the inverse modulo 64.
  static constexpr unsigned inverseOfOdd = (odd * (2 - odd * odd)) & 31;

  /// The striped lane that shares a unit with blocked `lane` at `step`.
  static CUFETCH_INLINE unsigned stripedPeer(unsigned lane, unsigned step) {
    return (lane * Count + (step + lane / groupLanes) % Count) % warpLanes;
  }

  /// The inverse of stripedPeer.
  static CUFETCH_INLINE unsigned blockedPeer(unsigned lane, unsigned step) {
    const unsigned group = (lane - step) % groups;
    const unsigned unit = (step + group) % Count;
    return group * groupLanes +
           (lane - unit) / groups * inverseOfOdd % groupLanes;
  }

  static CUFETCH_INLINE int placeOf(int row) {
    return (32 * row - row / odd) % Count;
  }

  /// Unit i becomes unit i + Direction * distance, for a distance below Limit.
  template <int Limit, int Direction>
  static CUFETCH_INLINE void rotate(Lane &units, unsigned distance) {
    CUFETCH_UNROLL
    for (int bit = 0; bit < 5; ++bit) {
      const int stride = 1 << bit;
      if (stride >= Limit)
        continue;
      const Lane before = units;
      const bool moves = (distance >> bit & 1) != 0;
      CUFETCH_UNROLL
      for (int i = 0; i < Count; ++i)
        units.at[i] =
            choose(moves, before.at[(i + Count + Direction * stride) % Count],
                   before.at[i]);
    }
  }
};

CUFETCH_END_DETAIL
