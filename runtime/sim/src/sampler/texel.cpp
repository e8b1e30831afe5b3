// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "texel.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace cufetch::sim {
namespace {

constexpr int lowestHalfExponent = -13;

float floatFrom(uint32_t bits) {
  float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

int exponentOf(double value) {
  int exponent = 0;
  std::frexp(value, &exponent);
  return exponent;
}

float widenHalf(uint32_t half) {
  const uint32_t sign = (half & 0x8000) << 16, magnitude = half & 0x7FFF;
  if (magnitude >= 0x7C00)
    return floatFrom(sign | 0x7F800000 | magnitude << 13);
  return floatFrom(sign | bitsOf(floatFrom(magnitude << 13) * 0x1p112F));
}

uint32_t truncateToHalf(float value) {
  const uint32_t sign = bitsOf(value) >> 16 & 0x8000;
  if (!std::isfinite(value))
    return sign | (std::isnan(value) ? 0x7FFF : 0x7C00);
  const float size = std::min(std::fabs(value), 65504.0F);
  if (size < 0x1p-14F)
    return sign | uint32_t(size * 0x1p24F);
  return sign | bitsOf(size * 0x1p-112F) >> 13;
}

double linearFromSrgb(uint32_t code) {
  const double x = code / 255.0;
  return x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4);
}

double srgbFromLinear(double x) {
  return x <= 0.0031308 ? x * 12.92 : 1.055 * std::pow(x, 1 / 2.4) - 0.055;
}

/// The hardware's table has 8-bit entries, and one exponent for each eight.
int srgbExponent(uint32_t code) {
  return std::max(exponentOf(linearFromSrgb(code | 7)), -6);
}

/// Keeps four more bits than the result has, and rounds halves down.
uint32_t quantize(double fraction, int bits) {
  const double cut =
      std::ldexp(std::floor(std::ldexp(fraction, bits + 4)), -bits - 4);
  return uint32_t(std::ceil(cut * ((1 << bits) - 1) - 0.5));
}

Encoding encodingOf(const Format &format, const cudaTextureDesc &sampler,
                    int index) {
  if (format.isFloat())
    return format.bits == 16 ? Encoding::Half : Encoding::Float;
  if (sampler.readMode != cudaReadModeNormalizedFloat)
    return Encoding::Integer;
  if (format.isSigned())
    return Encoding::Snorm;
  const bool isAlpha = index > 0 && index == format.channels - 1;
  return sampler.sRGB && format.bits == 8 && !isAlpha ? Encoding::Srgb
                                                      : Encoding::Unorm;
}

} // namespace

uint32_t bitsOf(float value) {
  uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

Channel::Channel(const Format &format, const cudaTextureDesc &sampler,
                 int index)
    : encoding_(encodingOf(format, sampler, index)), bits_(format.bits),
      isSigned_(format.isSigned()) {}

int32_t Channel::integer(uint32_t stored) const {
  const int unused = 32 - bits_;
  return isSigned_ ? int32_t(stored << unused) >> unused
                   : int32_t(stored << unused >> unused);
}

float Channel::value(uint32_t stored) const {
  switch (encoding_) {
  case Encoding::Half:
    return widenHalf(stored);
  case Encoding::Float:
    return floatFrom(stored);
  case Encoding::Srgb: {
    const int scale = 8 - srgbExponent(stored);
    return float(std::ldexp(
        std::round(std::ldexp(linearFromSrgb(stored), scale)), -scale));
  }
  default:
    return std::max(
        float(integer(stored)) / float((1 << (bits_ - isSigned_)) - 1), -1.0F);
  }
}

int Channel::exponent(uint32_t stored) const {
  if (encoding_ == Encoding::Srgb)
    return srgbExponent(stored);
  if (encoding_ == Encoding::Half)
    return std::max(int(stored >> 10 & 0x1F) - 14, lowestHalfExponent);
  return int(stored >> 23 & 0xFF) - 126;
}

uint32_t Channel::unfiltered(uint32_t stored) const {
  if (encoding_ == Encoding::Integer)
    return integer(stored);
  return encoding_ == Encoding::Float ? stored : bitsOf(value(stored));
}

uint32_t Channel::store(float border) const {
  const double size =
      std::isnan(border) ? 0 : std::min(std::fabs(border), 1.0F);
  switch (encoding_) {
  case Encoding::Half:
    return truncateToHalf(border);
  case Encoding::Unorm:
    return border < 0 ? 0 : quantize(size, bits_);
  case Encoding::Srgb:
    return border < 0 ? 0 : std::lround(srgbFromLinear(size) * 255);
  case Encoding::Snorm:
    return border < 0 ? 0 - quantize(size, bits_ - 1)
                      : quantize(size, bits_ - 1);
  default:
    return bitsOf(border);
  }
}

} // namespace cufetch::sim
