// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the bits of a channel mean. Results are the 32-bit words that a fetch
// returns.
#pragma once

#include "../format.h"

#include <cstdint>

namespace cufetch::sim {

enum class Encoding { Integer, Unorm, Snorm, Srgb, Half, Float };

uint32_t bitsOf(float value);

class Channel {
public:
  Channel(const Format &format, const cudaTextureDesc &sampler, int index);

  Encoding encoding() const { return encoding_; }
  int bits() const { return bits_; }

  /// The stored integer, with its sign.
  int32_t integer(uint32_t stored) const;
  float value(uint32_t stored) const;
  /// The exponent, as frexp counts it, that the filter sees.
  int exponent(uint32_t stored) const;
  uint32_t unfiltered(uint32_t stored) const;
  /// The border colour, which the hardware first turns into a texel.
  uint32_t store(float border) const;

private:
  Encoding encoding_;
  int bits_;
  bool isSigned_;
};

} // namespace cufetch::sim
