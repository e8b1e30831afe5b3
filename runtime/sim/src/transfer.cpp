// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "transfer.h"
#include "array.h"
#include "memory.h"
#include "module.h"

#include <cstring>

namespace cufetch::sim {
namespace {

Box refused(cudaError_t error) {
  Box box;
  box.error = error;
  return box;
}

bool fits(size_t first, size_t count, size_t size) {
  return first <= size && count <= size - first;
}

bool isEmpty(cudaExtent extent) {
  return !extent.width || !extent.height || !extent.depth;
}

char *rowOf(const Box &box, size_t y, size_t z) {
  return box.start + y * box.pitch + z * box.slicePitch;
}

template <class Action> void forEachRow(cudaExtent extent, Action action) {
  for (size_t z = 0; z < extent.depth; ++z)
    for (size_t y = 0; y < extent.height; ++y)
      action(y, z);
}

void copyNow(const Box &to, const Box &from, cudaExtent extent) {
  forEachRow(extent, [&](size_t y, size_t z) {
    std::memmove(rowOf(to, y, z), rowOf(from, y, z), extent.width);
  });
}

enum class Residence { Pageable, Pinned, Device };

Residence residenceOf(const Box &box) {
  const Allocation *allocation = findAllocation(box.start);
  if (box.isOnDevice || (allocation && !allocation->isOnHost()))
    return Residence::Device;
  return allocation ? Residence::Pinned : Residence::Pageable;
}

bool isReachable(const Box &box, cudaExtent extent, bool mustBeOnDevice) {
  if (box.isArray)
    return true;
  const Allocation *allocation = findAllocation(box.start);
  if (!allocation)
    return box.start && !mustBeOnDevice;
  return allocation->holds(box.start, (extent.depth - 1) * box.slicePitch +
                                          (extent.height - 1) * box.pitch +
                                          extent.width);
}

cudaError_t check(const Transfer &transfer) {
  const auto &[to, from, extent, kind] = transfer;
  const bool toDevice =
      kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool fromDevice =
      kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  if (to.error || from.error)
    return to.error ? to.error : from.error;
  if (kind != cudaMemcpyDefault &&
      (kind > cudaMemcpyDefault || (to.isOnDevice && !toDevice) ||
       (from.isOnDevice && !fromDevice)))
    return cudaErrorInvalidMemcpyDirection;
  return isReachable(to, extent, toDevice) &&
                 isReachable(from, extent, fromDevice)
             ? cudaSuccess
             : cudaErrorInvalidValue;
}

} // namespace

Box boxInMemory(const void *start, size_t pitch, cudaExtent extent) {
  if (pitch < extent.width)
    return refused(extent.height > 1 ? cudaErrorInvalidPitchValue
                                     : cudaErrorInvalidValue);
  return {static_cast<char *>(const_cast<void *>(start)), pitch};
}

Box boxInMemory(const cudaPitchedPtr &memory, cudaPos corner,
                cudaExtent extent) {
  const bool hasSlices = corner.z + extent.depth > 1;
  if (!memory.ptr || !fits(corner.x, extent.width, memory.pitch) ||
      (hasSlices && !fits(corner.y, extent.height, memory.ysize)))
    return refused(cudaErrorInvalidValue);
  Box box = {static_cast<char *>(memory.ptr), memory.pitch,
             memory.pitch * memory.ysize};
  box.start = rowOf(box, corner.y, corner.z) + corner.x;
  return box;
}

Box boxInArray(cudaArray_const_t handle, cudaPos corner, cudaExtent extent) {
  const Array *array = findArray(handle);
  if (!array)
    return refused(cudaErrorInvalidResourceHandle);
  if (!fits(corner.x, extent.width, array->rowBytes()) ||
      !fits(corner.y, extent.height, array->rows()) ||
      !fits(corner.z, extent.depth, array->slices()))
    return refused(cudaErrorInvalidValue);
  Box box = {array->texels.get(), array->rowBytes(),
             array->rowBytes() * array->rows(), true, true};
  box.start = rowOf(box, corner.y, corner.z) + corner.x;
  return box;
}

Box runInArray(cudaArray_const_t handle, size_t x, size_t y, size_t bytes) {
  const Box box = boxInArray(handle, {x, y, 0}, {1, 1, 1});
  return box.error || fits(y * box.pitch + x, bytes, box.slicePitch)
             ? box
             : refused(cudaErrorInvalidValue);
}

Box runInSymbol(const Device &device, const void *symbol, size_t offset,
                size_t bytes) {
  const VariableEntry *variable = findVariable(symbol);
  if (!variable)
    return refused(cudaErrorInvalidSymbol);
  if (!fits(offset, bytes, variable->size))
    return refused(cudaErrorInvalidValue);
  return {variableOn(device.index, variable->image) + offset, 0, 0, true};
}

cudaError_t copy(Device &device, Stream &stream, const Transfer &transfer,
                 bool isAsync) {
  const cudaExtent extent = transfer.extent;
  if (isEmpty(extent))
    return cudaSuccess;
  if (const cudaError_t error = check(transfer))
    return error;

  Box to = transfer.to, from = transfer.from;
  const Residence target = residenceOf(to), source = residenceOf(from);
  const bool waits =
      isAsync ? target == Residence::Pageable
              : target != Residence::Device || source != Residence::Device;
  // The caller may change pageable memory as soon as the call returns.
  std::shared_ptr<std::vector<char>> staged;
  if (!waits && source == Residence::Pageable) {
    const size_t slice = extent.width * extent.height;
    staged = std::make_shared<std::vector<char>>(slice * extent.depth);
    from = {staged->data(), extent.width, slice};
    copyNow(from, transfer.from, extent);
  }
  const WorkPointer work = device.submit(
      stream, [to, from, extent, staged] { copyNow(to, from, extent); });
  if (waits)
    complete(work);
  return device.fault;
}

cudaError_t fill(Device &device, Stream &stream, const Box &box,
                 cudaExtent extent, int value) {
  if (isEmpty(extent))
    return cudaSuccess;
  if (box.error || !isReachable(box, extent, true))
    return cudaErrorInvalidValue;
  device.submit(stream, [=] {
    forEachRow(extent, [&](size_t y, size_t z) {
      std::memset(rowOf(box, y, z), value, extent.width);
    });
  });
  return cudaSuccess;
}

} // namespace cufetch::sim
