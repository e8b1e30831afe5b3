// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Allocating, describing and freeing arrays.

#include "../array.h"
#include "../machine.h"

using namespace cufetch::sim;

namespace {

template <class Handle>
cudaError_t allocateArray(Handle *handle, const cudaChannelFormatDesc *format,
                          cudaExtent extent, unsigned flags, unsigned levels) {
  return unsafeCall([&](Device &device) {
    if (!handle || !format)
      return cudaErrorInvalidValue;
    Array *array = nullptr;
    const cudaError_t error =
        createArray(device.index, *format, extent, flags, levels, array);
    *handle = error ? nullptr : reinterpret_cast<Handle>(array);
    return error;
  });
}

template <class Handle> cudaError_t releaseArray(Handle handle) {
  return unsafeCall([&](Device &) {
    Array *array = findArray(handle);
    if (!array || array->isLevel)
      return cudaSuccess;
    if (const cudaError_t error = findDevice(array->device)->synchronize())
      return error;
    freeArray(*array);
    return cudaSuccess;
  });
}

template <class Handle, class Body>
cudaError_t arrayCall(Handle handle, Body body) {
  return deviceCall([&](Device &) {
    const Array *array = findArray(handle);
    return array ? body(*array) : cudaErrorInvalidResourceHandle;
  });
}

} // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind f) {
  return {x, y, z, w, f};
}

cudaError_t cudaMallocArray(cudaArray_t *array,
                            const cudaChannelFormatDesc *desc, size_t width,
                            size_t height, unsigned flags) {
  return allocateArray(array, desc, {width, height, 0}, flags, 0);
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array,
                              const cudaChannelFormatDesc *desc,
                              cudaExtent extent, unsigned flags) {
  return allocateArray(array, desc, extent, flags, 0);
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmappedArray,
                                     const cudaChannelFormatDesc *desc,
                                     cudaExtent extent, unsigned numLevels,
                                     unsigned flags) {
  return allocateArray(mipmappedArray, desc, extent, flags,
                       std::max(numLevels, 1U));
}

cudaError_t cudaFreeArray(cudaArray_t array) { return releaseArray(array); }

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmappedArray) {
  return releaseArray(mipmappedArray);
}

cudaError_t
cudaGetMipmappedArrayLevel(cudaArray_t *levelArray,
                           cudaMipmappedArray_const_t mipmappedArray,
                           unsigned level) {
  return arrayCall(mipmappedArray, [&](const Array &array) {
    return level < array.levels.size()
               ? answer(levelArray,
                        reinterpret_cast<cudaArray_t>(array.levels[level]))
               : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *desc,
                               cudaArray_const_t handle) {
  return arrayCall(handle, [&](const Array &array) {
    return answer(desc, array.description);
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *desc, cudaExtent *extent,
                             unsigned *flags, cudaArray_t handle) {
  return arrayCall(handle, [&](const Array &array) {
    answer(desc, array.description);
    answer(extent, array.extent);
    answer(flags, array.flags);
    return cudaSuccess;
  });
}
