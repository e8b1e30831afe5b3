// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Arrays and mipmapped arrays. A new one takes the handle that was freed last,
// which a GPU does only now and then.
#pragma once

#include "format.h"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <vector>

namespace cufetch::sim {

struct Array {
  /// 0 once it is freed, and never the same for two arrays.
  unsigned long long id = 0;
  int device = 0;
  cudaChannelFormatDesc description = {};
  Format format;
  /// As it was asked for: absent dimensions are 0.
  cudaExtent extent = {};
  unsigned flags = 0;
  /// Without padding. A mipmapped array has `levels` instead.
  std::shared_ptr<char> texels;
  std::vector<Array *> levels;
  bool isLevel = false;

  size_t rowBytes() const { return extent.width * format.texelBytes(); }
  size_t rows() const { return std::max<size_t>(extent.height, 1); }
  size_t slices() const { return std::max<size_t>(extent.depth, 1); }
  size_t bytes() const { return rowBytes() * rows() * slices(); }
  bool isVolume() const {
    return extent.depth && !(flags & (cudaArrayLayered | cudaArrayCubemap));
  }
};

/// `levels` is 0 for an array without mipmaps.
cudaError_t createArray(int device, const cudaChannelFormatDesc &description,
                        cudaExtent extent, unsigned flags, unsigned levels,
                        Array *&array);
void freeArray(Array &array);
void freeArraysOf(int device);

/// Null for a null handle. Stops on any other that is not live, since that
/// crashes a real driver.
Array *findArray(cudaArray_const_t handle);
Array *findArray(cudaMipmappedArray_const_t handle);

} // namespace cufetch::sim
