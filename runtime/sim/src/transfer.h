// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Every copy and fill is that of a box of bytes.
#pragma once

#include "machine.h"

namespace cufetch::sim {

/// One end of a transfer. A mistake in its description is kept in `error`.
struct Box {
  char *start = nullptr;
  size_t pitch = 0, slicePitch = 0;
  /// Arrays and symbols are on the device, whatever the direction says.
  bool isOnDevice = false;
  bool isArray = false;
  cudaError_t error = cudaSuccess;
};

/// Widths and x positions are in bytes.
Box boxInMemory(const void *start, size_t pitch, cudaExtent extent);
Box boxInMemory(const cudaPitchedPtr &memory, cudaPos corner,
                cudaExtent extent);
Box boxInArray(cudaArray_const_t array, cudaPos corner, cudaExtent extent);
/// `bytes` that run on over the ends of rows.
Box runInArray(cudaArray_const_t array, size_t x, size_t y, size_t bytes);
Box runInSymbol(const Device &device, const void *symbol, size_t offset,
                size_t bytes);

struct Transfer {
  Box to, from;
  cudaExtent extent;
  cudaMemcpyKind kind;
};

cudaError_t copy(Device &device, Stream &stream, const Transfer &transfer,
                 bool isAsync);
cudaError_t fill(Device &device, Stream &stream, const Box &box,
                 cudaExtent extent, int value);

} // namespace cufetch::sim
