// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Texture and surface objects. No handle is given out twice, so a stale one is
// always noticed.
#pragma once

#include "array.h"

namespace cufetch::sim {

struct Object {
  int device = 0;
  bool isSurface = false;
  cudaResourceDesc resource = {};
  cudaTextureDesc sampler = {};
  Format format;
  /// Null for linear and pitched memory.
  const Array *array = nullptr;
  unsigned long long arrayId = 0;

  bool lostItsArray() const { return array && array->id != arrayId; }
};

/// A null `sampler` makes a surface.
cudaError_t createObject(int device, const cudaResourceDesc &resource,
                         const cudaTextureDesc *sampler,
                         unsigned long long &handle);
void destroyObject(unsigned long long handle);
void destroyObjectsOf(int device);

/// Null if `handle` is not live.
const Object *findObject(unsigned long long handle);
bool wasEverAnObject(unsigned long long handle);

} // namespace cufetch::sim
