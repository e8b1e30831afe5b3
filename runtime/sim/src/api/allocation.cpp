// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Allocating and freeing linear memory.

#include "../hardware.h"
#include "../machine.h"
#include "../memory.h"
#include "../stop.h"

#include <algorithm>

using namespace cufetch::sim;

namespace {

cudaError_t allocateOn(Device &device, MemoryKind kind, void **pointer,
                       size_t size) {
  if (!pointer)
    return cudaErrorInvalidValue;
  *pointer = size ? allocate(size, kind, device.index) : nullptr;
  return *pointer || !size ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t allocateAs(MemoryKind kind, void **pointer, size_t size) {
  return unsafeCall(
      [&](Device &device) { return allocateOn(device, kind, pointer, size); });
}

const Allocation *findStartingAt(const void *pointer,
                                 std::initializer_list<MemoryKind> kinds) {
  const Allocation *found = findAllocation(pointer);
  return found && found->start == pointer &&
                 std::count(kinds.begin(), kinds.end(), found->kind)
             ? found
             : nullptr;
}

/// Waits for the device first, as a GPU's driver does.
cudaError_t releaseAs(std::initializer_list<MemoryKind> kinds, void *pointer,
                      cudaError_t refusal = cudaErrorInvalidValue) {
  return unsafeCall([&](Device &) {
    if (!pointer)
      return cudaSuccess;
    const Allocation *found = findStartingAt(pointer, kinds);
    if (!found)
      return refusal;
    if (const cudaError_t error = findDevice(found->device)->synchronize())
      return error;
    release(*found);
    return cudaSuccess;
  });
}

} // namespace

cudaError_t cudaMalloc(void **devPtr, size_t size) {
  return allocateAs(MemoryKind::Device, devPtr, size);
}

cudaError_t cudaMallocManaged(void **devPtr, size_t size, unsigned) {
  return allocateAs(MemoryKind::Managed, devPtr, size);
}

cudaError_t cudaMallocHost(void **ptr, size_t size) {
  return allocateAs(MemoryKind::Pinned, ptr, size);
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned) {
  return cudaMallocHost(pHost, size);
}

cudaError_t cudaMallocPitch(void **devPtr, size_t *pitch, size_t width,
                            size_t height) {
  const size_t unit = hardware::textureAlignment;
  const size_t padded =
      (std::min(width, hardware::memoryBytes + 1) + unit - 1) / unit * unit;
  size_t size = 0;
  if (__builtin_mul_overflow(padded, height, &size))
    size = hardware::memoryBytes + 1;
  const cudaError_t error = cudaMalloc(pitch ? devPtr : nullptr, size);
  return error ? error : answer(pitch, padded);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *pitchedDevPtr, cudaExtent extent) {
  if (!pitchedDevPtr)
    return cudaMalloc(nullptr, 0);
  *pitchedDevPtr = {nullptr, 0, extent.width, extent.height};
  return cudaMallocPitch(&pitchedDevPtr->ptr, &pitchedDevPtr->pitch,
                         extent.width, extent.height * extent.depth);
}

cudaError_t cudaFree(void *devPtr) {
  return releaseAs({MemoryKind::Device, MemoryKind::Managed}, devPtr);
}

cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t handle) {
  return streamCall(handle, [&](Device &device, Stream &stream) {
    // This stops the program if the stream captures.
    device.submit(stream, nullptr);
    return allocateOn(device, MemoryKind::Device, devPtr, size);
  });
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t handle) {
  return streamCall(handle, [&](Device &device, Stream &stream) {
    if (!findStartingAt(devPtr, {MemoryKind::Device}))
      return devPtr ? cudaErrorInvalidValue : cudaSuccess;
    device.submit(stream, [devPtr] {
      const Allocation *found = findStartingAt(devPtr, {MemoryKind::Device});
      if (!found)
        stop("cudaFreeAsync of memory that was freed before its turn");
      release(*found);
    });
    return cudaSuccess;
  });
}

cudaError_t cudaFreeHost(void *ptr) {
  return releaseAs({MemoryKind::Pinned}, ptr);
}

cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned) {
  return deviceCall([&](Device &device) {
    if (!ptr || !size)
      return cudaErrorInvalidValue;
    if (findAllocation(ptr))
      return cudaErrorHostMemoryAlreadyRegistered;
    registerMemory(ptr, size, device.index);
    return cudaSuccess;
  });
}

cudaError_t cudaHostUnregister(void *ptr) {
  return releaseAs({MemoryKind::Registered}, ptr,
                   cudaErrorHostMemoryNotRegistered);
}

cudaError_t cudaHostGetDevicePointer(void **pDevice, void *pHost, unsigned) {
  return deviceCall([&](Device &) {
    const Allocation *found = findAllocation(pHost);
    return found && found->isOnHost() ? answer(pDevice, pHost)
                                      : cudaErrorInvalidValue;
  });
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total) {
  return deviceCall([&](Device &device) {
    const size_t all = hardware::memoryBytes;
    answer(free, all - std::min(bytesInUse(device.index), all));
    answer(total, all);
    return cudaSuccess;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes,
                                     const void *ptr) {
  return deviceCall([&](Device &) {
    cudaPointerAttributes seen = {};
    seen.device = cudaInvalidDeviceId;
    seen.hostPointer = const_cast<void *>(ptr);
    if (const Allocation *found = findAllocation(ptr)) {
      seen.type = found->isOnHost()                    ? cudaMemoryTypeHost
                  : found->kind == MemoryKind::Managed ? cudaMemoryTypeManaged
                                                       : cudaMemoryTypeDevice;
      seen.device = found->device;
      seen.devicePointer = seen.hostPointer;
      if (seen.type == cudaMemoryTypeDevice)
        seen.hostPointer = nullptr;
    }
    return answer(attributes, seen);
  });
}
