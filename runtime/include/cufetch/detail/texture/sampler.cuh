// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Turns a reference's fields into the sampler of an object that reads the same.
#pragma once

#include "format.cuh"

CUFETCH_BEGIN_DETAIL

/// The fields that a program reads and writes. Modes are numbers, because
/// programs store ones that the enumerations lack.
struct Settings {
  int normalized, filterMode, addressMode[3], sRGB;
  unsigned maxAnisotropy;
  int mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  int disableTrilinearOptimization;
  cudaChannelFormatDesc format;
};

/// What a variable's type adds to its fields.
struct VariableType {
  cudaChannelFormatDesc (*defaultFormat)();
  /// How many of the address modes count.
  int axes;
  cudaTextureReadMode readMode;
  bool isSurface;
};

constexpr int axesOf(int shape) {
  return shape == cudaTextureType1D || shape == cudaTextureType1DLayered   ? 1
         : shape == cudaTextureType2D || shape == cudaTextureType2DLayered ? 2
                                                                           : 3;
}

/// What a launch said of settings that the bind had accepted.
inline cudaError_t checkSampler(const Settings &settings,
                                const VariableType &type,
                                const cudaChannelFormatDesc &stored) {
  if (stored.f != cudaChannelFormatKindFloat) {
    const bool isNarrow = detail::isInteger(stored)
                              ? stored.x <= 16
                              : detail::isNormalizedKind(stored) &&
                                    detail::texelBytes(stored) <= 2;
    if (type.readMode == cudaReadModeNormalizedFloat && !isNarrow)
      return cudaErrorInvalidNormSetting;
    if (type.readMode == cudaReadModeElementType &&
        settings.filterMode == cudaFilterModeLinear)
      return cudaErrorInvalidFilterSetting;
  }
  // A reference read these unconverted, which no object can.
  if (detail::isSrgbKind(stored) && !settings.sRGB)
    return cudaErrorInvalidValue;
  return settings.mipmapFilterMode == cudaFilterModePoint ||
                 settings.mipmapFilterMode == cudaFilterModeLinear
             ? cudaSuccess
             : cudaErrorInvalidValue;
}

/// A sampler that every resource of this format accepts.
inline void describePlainSampler(const cudaChannelFormatDesc &stored,
                                 cudaTextureDesc &sampler) {
  detail::zero(sampler);
  // An object blends the border in along an axis that a reference ignored.
  for (cudaTextureAddressMode &mode : sampler.addressMode)
    mode = cudaAddressModeClamp;
  if (detail::isNormalizedKind(stored) || detail::isCompressed(stored))
    sampler.readMode = cudaReadModeNormalizedFloat;
  sampler.sRGB = detail::isSrgbKind(stored);
}

/// Gives the plain sampler for settings that checkSampler refuses.
inline cudaError_t describeSampler(const Settings &settings,
                                   const VariableType &type,
                                   const cudaChannelFormatDesc &stored,
                                   cudaTextureDesc &sampler) {
  detail::describePlainSampler(stored, sampler);
  if (const cudaError_t error = detail::checkSampler(settings, type, stored))
    return error;
  // The read mode meant nothing for other formats.
  if (detail::isInteger(stored))
    sampler.readMode = type.readMode;
  sampler.sRGB = settings.sRGB != 0;
  sampler.normalizedCoords = settings.normalized != 0;
  // A mode that does not exist was taken for the default.
  if (settings.filterMode == cudaFilterModeLinear)
    sampler.filterMode = cudaFilterModeLinear;
  for (int axis = 0; axis < type.axes; ++axis) {
    const int mode = settings.addressMode[axis];
    if (mode >= cudaAddressModeWrap && mode <= cudaAddressModeBorder)
      sampler.addressMode[axis] = static_cast<cudaTextureAddressMode>(mode);
  }
  sampler.maxAnisotropy = settings.maxAnisotropy;
  sampler.mipmapFilterMode =
      static_cast<cudaTextureFilterMode>(settings.mipmapFilterMode);
  sampler.mipmapLevelBias = settings.mipmapLevelBias;
  sampler.minMipmapLevelClamp = settings.minMipmapLevelClamp;
  sampler.maxMipmapLevelClamp = settings.maxMipmapLevelClamp;
  sampler.disableTrilinearOptimization =
      settings.disableTrilinearOptimization != 0;
  return cudaSuccess;
}

CUFETCH_END_DETAIL
