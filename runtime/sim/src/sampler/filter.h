// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The arithmetic of linear filtering, as worked out from a GPU's results.
// Weights are in 256ths, and those of one fetch always add up to 256.
#pragma once

#include "texel.h"

#include <array>

namespace cufetch::sim {

constexpr int wholeWeight = 256;

/// `fraction` 256ths of `weight`.
constexpr int share(int weight, int fraction) {
  return (weight * fraction + wholeWeight / 2) / wholeWeight;
}

struct Tap {
  std::array<uint32_t, 4> channels = {};
  int weight = 0;
  /// Its weight was not 0 before rounding, so an infinity or NaN gets through.
  bool isTouched = false;
};

/// Two by two texels of one slice and level, row by row.
struct Quad : std::array<Tap, 4> {
  bool isOfUpperLevel = false;
};

/// Shares out `weight`, for a point that lies `x` and `y` 256ths past the first
/// texel.
void weigh(Quad &quad, int weight, int x, int y);

/// Up to two slices of two levels.
struct Footprint {
  std::array<Quad, 4> quads;
  int count = 0;

  const Quad *begin() const { return quads.data(); }
  const Quad *end() const { return quads.data() + count; }
};

uint32_t blend(const Footprint &footprint, const Channel &channel, int index);

} // namespace cufetch::sim
