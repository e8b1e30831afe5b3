// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cuda_runtime_api.h>

#include <optional>

namespace cufetch::sim {

/// A channel format that the hardware has.
struct Format {
  cudaChannelFormatKind kind = cudaChannelFormatKindNone;
  int bits = 0;
  int channels = 0;
  /// One of the kinds that are for arrays only, and always read as fractions.
  bool isNormalized = false;

  static std::optional<Format> from(const cudaChannelFormatDesc &description);

  bool isFloat() const { return kind == cudaChannelFormatKindFloat; }
  bool isSigned() const { return kind == cudaChannelFormatKindSigned; }
  size_t channelBytes() const { return bits / 8; }
  size_t texelBytes() const { return channelBytes() * channels; }
};

} // namespace cufetch::sim
