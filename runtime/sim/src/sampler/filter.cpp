// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "filter.h"

#include <algorithm>
#include <cmath>

namespace cufetch::sim {
namespace {

/// Normalised integers are filtered, and come out, with 16 bits.
float blendIntegers(const Footprint &footprint, const Channel &channel,
                    int index) {
  int sum = 0;
  for (const Quad &quad : footprint)
    for (const Tap &tap : quad)
      sum += tap.weight * channel.integer(tap.channels[index]);
  const bool isWide = channel.bits() == 16;
  if (channel.encoding() == Encoding::Unorm)
    return float(((isWide ? sum : sum * 257) + 128) >> 8) / 65535;
  // For 8 bits, this is the hardware's way to multiply by 32767 / (127 * 256).
  const int result =
      isWide ? (sum + 128) >> 8 : sum + ((sum + 16 * (sum >> 12) + 64) >> 7);
  return std::max(float(result) / 32767, -1.0F);
}

/// How the filter treats one floating-point encoding.
struct Precision {
  /// Bits kept of each texel, counted from the largest exponent of its quad.
  int texelBits;
  int resultBits;
  int lowestExponent;
  bool hasSubnormals;
  uint32_t notANumber;
};

Precision precisionOf(Encoding encoding) {
  if (encoding == Encoding::Float)
    return {28, 24, -125, false, 0x7FFFFFFF};
  if (encoding == Encoding::Half)
    return {15, 11, -13, true, 0x7FFFE000};
  return {8, 11, -24, true, 0};
}

/// A sum, and the exponent at which it was formed.
struct Partial {
  double sum = 0;
  int exponent = -200;
};

Partial sumQuad(const Quad &quad, const Channel &channel, int index,
                const Precision &precision) {
  Partial partial;
  for (const Tap &tap : quad)
    if (tap.weight)
      partial.exponent =
          std::max(partial.exponent, channel.exponent(tap.channels[index]));
  const double unit = std::ldexp(1.0, partial.exponent - precision.texelBits);
  for (const Tap &tap : quad) {
    const float value = channel.value(tap.channels[index]);
    if (tap.weight && std::isnormal(value))
      partial.sum += std::trunc(value / unit) * unit * tap.weight / wholeWeight;
  }
  return partial;
}

/// The accumulator shifts by four bits at a time, and drops what falls out.
Partial accumulate(Partial total, Partial next, const Precision &precision) {
  const int exponent = std::max(total.exponent, next.exponent);
  const int top = ((exponent + 2) | 3) - 2;
  const double unit = std::ldexp(1.0, top - precision.texelBits - 11);
  return {(std::floor(total.sum / unit) + std::floor(next.sum / unit)) * unit,
          exponent};
}

float roundResult(double sum, const Precision &precision) {
  int exponent = 0;
  std::frexp(sum, &exponent);
  if (precision.hasSubnormals)
    exponent = std::max(exponent, precision.lowestExponent);
  const double unit = std::ldexp(1.0, exponent - precision.resultBits);
  const double rounded = std::round(sum / unit) * unit;
  const bool isFlushed =
      !precision.hasSubnormals &&
      std::fabs(rounded) < std::ldexp(0.5, precision.lowestExponent);
  return float(isFlushed ? std::copysign(0.0, sum) : rounded);
}

uint32_t blendFloats(const Footprint &footprint, const Channel &channel,
                     int index) {
  const Precision precision = precisionOf(channel.encoding());
  Partial levels[2];
  float notFinite = 0;
  bool isAllNegative = true;
  for (const Quad &quad : footprint) {
    Partial &level = levels[quad.isOfUpperLevel];
    level =
        accumulate(level, sumQuad(quad, channel, index, precision), precision);
    for (const Tap &tap : quad)
      if (tap.isTouched) {
        const float value = channel.value(tap.channels[index]);
        notFinite += std::isfinite(value) ? 0 : value;
        isAllNegative &= std::signbit(value);
      }
  }
  const Partial total = accumulate(levels[0], levels[1], precision);
  if (notFinite != 0)
    return std::isnan(notFinite) ? precision.notANumber : bitsOf(notFinite);
  if (total.sum == 0)
    return bitsOf(isAllNegative ? -0.0F : 0.0F);
  return bitsOf(roundResult(total.sum, precision));
}

} // namespace

void weigh(Quad &quad, int weight, int x, int y) {
  const int right = share(weight, x), left = weight - right;
  quad[0].weight = share(left, wholeWeight - y);
  quad[2].weight = left - quad[0].weight;
  quad[3].weight = share(right, y);
  quad[1].weight = right - quad[3].weight;
  quad[0].isTouched = true;
  quad[1].isTouched = x != 0;
  quad[2].isTouched = y != 0;
  quad[3].isTouched = x != 0 && y != 0;
}

uint32_t blend(const Footprint &footprint, const Channel &channel, int index) {
  const Encoding encoding = channel.encoding();
  return encoding == Encoding::Unorm || encoding == Encoding::Snorm
             ? bitsOf(blendIntegers(footprint, channel, index))
             : blendFloats(footprint, channel, index);
}

} // namespace cufetch::sim
