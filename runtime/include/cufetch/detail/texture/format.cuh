// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Which texel formats a texture reference took, and which it read as which.
#pragma once

#include "system.cuh"

CUFETCH_BEGIN_DETAIL

inline int channelCount(const cudaChannelFormatDesc &format) {
  return (format.x != 0) + (format.y != 0) + (format.z != 0) + (format.w != 0);
}

inline size_t texelBytes(const cudaChannelFormatDesc &format) {
  return static_cast<size_t>(format.x + format.y + format.z + format.w) / 8;
}

inline bool isInteger(const cudaChannelFormatDesc &format) {
  return format.f == cudaChannelFormatKindSigned ||
         format.f == cudaChannelFormatKindUnsigned;
}

inline bool isNormalizedKind(const cudaChannelFormatDesc &format) {
  return format.f >= cudaChannelFormatKindUnsignedNormalized8X1 &&
         format.f <= cudaChannelFormatKindSignedNormalized16X4;
}

inline bool isCompressed(const cudaChannelFormatDesc &format) {
  return format.f >= cudaChannelFormatKindUnsignedBlockCompressed1 &&
         format.f <= cudaChannelFormatKindUnsignedBlockCompressed7SRGB;
}

inline bool isSrgbKind(const cudaChannelFormatDesc &format) {
  return format.f == cudaChannelFormatKindUnsignedBlockCompressed1SRGB ||
         format.f == cudaChannelFormatKindUnsignedBlockCompressed2SRGB ||
         format.f == cudaChannelFormatKindUnsignedBlockCompressed3SRGB ||
         format.f == cudaChannelFormatKindUnsignedBlockCompressed7SRGB;
}

/// Objects take the normalised kinds only in arrays. These integers, read as
/// normalised floats, are the same.
inline cudaChannelFormatDesc inLinearMemory(cudaChannelFormatDesc format) {
  if (detail::isNormalizedKind(format))
    format.f = format.f < cudaChannelFormatKindSignedNormalized8X1
                   ? cudaChannelFormatKindUnsigned
                   : cudaChannelFormatKindSigned;
  return format;
}

inline bool isValid(const cudaChannelFormatDesc &format) {
  const int bits = format.x;
  const bool hasEqualChannels =
      (format.y == bits && format.z == bits && format.w == bits) ||
      ((format.y == bits || format.y == 0) && format.z == 0 && format.w == 0);
  if (!hasEqualChannels || (bits != 8 && bits != 16 && bits != 32))
    return false;
  if (format.f == cudaChannelFormatKindFloat)
    return bits != 8;
  return detail::isInteger(format) || detail::isNormalizedKind(format) ||
         detail::isCompressed(format);
}

/// Whether memory of format `stored` may be read as `declared`.
inline cudaError_t checkFit(const cudaChannelFormatDesc &declared,
                            const cudaChannelFormatDesc &stored) {
  if (!detail::isValid(declared) || !detail::isValid(stored))
    return cudaErrorInvalidChannelDescriptor;
  const bool widensHalf =
      stored.f == cudaChannelFormatKindFloat && stored.x == 16;
  return detail::channelCount(declared) == detail::channelCount(stored) &&
                 declared.f == stored.f &&
                 (declared.x == stored.x || widensHalf)
             ? cudaSuccess
             : cudaErrorInvalidValue;
}

CUFETCH_END_DETAIL
