// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "format.h"
#include "stop.h"

namespace cufetch::sim {
namespace {

/// The kinds run through sign, then width, then 1, 2 and 4 channels.
std::optional<Format> fromNormalizedKind(cudaChannelFormatDesc description) {
  const int number = description.f - cudaChannelFormatKindUnsignedNormalized8X1;
  description.f =
      number < 6 ? cudaChannelFormatKindUnsigned : cudaChannelFormatKindSigned;
  std::optional<Format> format = Format::from(description);
  if (!format || format->bits != (number % 6 < 3 ? 8 : 16) ||
      format->channels != 1 << number % 3)
    return std::nullopt;
  format->isNormalized = true;
  return format;
}

} // namespace

std::optional<Format> Format::from(const cudaChannelFormatDesc &description) {
  const auto [x, y, z, w, kind] = description;
  if (kind >= cudaChannelFormatKindUnsignedNormalized8X1 &&
      kind <= cudaChannelFormatKindSignedNormalized16X4)
    return fromNormalizedKind(description);
  if (kind > cudaChannelFormatKindNone)
    stop("compressed, packed and video formats are not modelled (kind " +
         std::to_string(kind) + ")");
  const Format format = {kind, x, z ? 4 : y ? 2 : 1};
  const bool hasEqualChannels =
      z ? y == x && z == x && w == x : (y == x || y == 0) && w == 0;
  const bool hasWidth = x == 16 || x == 32 || (x == 8 && !format.isFloat());
  if (kind == cudaChannelFormatKindNone || !hasEqualChannels || !hasWidth)
    return std::nullopt;
  return format;
}

} // namespace cufetch::sim
