// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "array.h"
#include "hardware.h"
#include "lasting.h"
#include "stop.h"

#include <map>

namespace cufetch::sim {
namespace {

struct Arrays {
  /// Freed arrays stay, so that objects can tell what became of theirs.
  std::map<const void *, std::unique_ptr<Array>> all;
  std::vector<Array *> freed;
  unsigned long long made = 0;

  Array *add(Array array) {
    if (freed.empty()) {
      auto slot = std::make_unique<Array>();
      freed.push_back(slot.get());
      all[freed.back()] = std::move(slot);
    }
    Array *slot = freed.back();
    freed.pop_back();
    *slot = std::move(array);
    slot->id = ++made;
    return slot;
  }
};

bool isPossible(cudaExtent extent, unsigned flags, bool isMipmapped) {
  using namespace hardware;
  const auto [width, height, depth] = extent;
  const size_t side = std::max(width, height);
  const unsigned shape = flags & ~cudaArraySurfaceLoadStore;
  if (width == 0 || ((shape || isMipmapped) && side > specialSide))
    return false;
  switch (shape) {
  case cudaArrayDefault:
    if (depth == 0)
      return width <= arrayWidth && height <= arrayHeight;
    return height && (std::max(side, depth) <= volumeSide ||
                      (side <= deepVolumeSide && depth <= deepVolumeDepth));
  case cudaArrayLayered:
    return depth && depth <= layers;
  case cudaArrayCubemap:
    return width == height && depth == 6;
  case cudaArrayCubemap | cudaArrayLayered:
    return width == height && depth && depth % 6 == 0 && depth <= layers;
  case cudaArrayTextureGather:
    return height && depth == 0;
  default:
    return false;
  }
}

bool allocateTexels(Array &array) {
  if (array.bytes() <= hardware::memoryBytes)
    array.texels.reset(static_cast<char *>(std::calloc(array.bytes(), 1)),
                       std::free);
  return array.texels != nullptr;
}

size_t halve(size_t size) { return size > 1 ? size / 2 : size; }

cudaError_t addLevels(Array &parent, unsigned count) {
  Array level = parent;
  level.isLevel = true;
  while (parent.levels.size() < count) {
    if (!allocateTexels(level)) {
      freeArray(parent);
      return cudaErrorMemoryAllocation;
    }
    parent.levels.push_back(lasting<Arrays>().add(level));
    auto &[width, height, depth] = level.extent;
    if (std::max({width, height, level.isVolume() ? depth : 0}) == 1)
      break;
    width = halve(width);
    height = halve(height);
    depth = level.isVolume() ? halve(depth) : depth;
  }
  return cudaSuccess;
}

Array *findLive(const void *handle, bool isMipmapped) {
  if (!handle)
    return nullptr;
  const auto &all = lasting<Arrays>().all;
  const auto found = all.find(handle);
  if (found == all.end())
    stop("a call was given something that is not an array's handle");
  Array *array = found->second.get();
  if (!array->id || array->levels.empty() == isMipmapped)
    stop("a call was given an array that was freed");
  return array;
}

} // namespace

cudaError_t createArray(int device, const cudaChannelFormatDesc &description,
                        cudaExtent extent, unsigned flags, unsigned levels,
                        Array *&array) {
  const std::optional<Format> format = Format::from(description);
  if (!format)
    return cudaErrorInvalidChannelDescriptor;
  if (!isPossible(extent, flags, levels > 0))
    return cudaErrorInvalidValue;
  Array made;
  made.device = device;
  made.description = description;
  made.format = *format;
  made.extent = extent;
  made.flags = flags;
  if (levels == 0 && !allocateTexels(made))
    return cudaErrorMemoryAllocation;
  array = lasting<Arrays>().add(std::move(made));
  return addLevels(*array, levels);
}

void freeArray(Array &array) {
  for (Array *level : array.levels)
    freeArray(*level);
  array = Array();
  lasting<Arrays>().freed.push_back(&array);
}

void freeArraysOf(int device) {
  for (const auto &[handle, array] : lasting<Arrays>().all)
    if (array->id && array->device == device && !array->isLevel)
      freeArray(*array);
}

Array *findArray(cudaArray_const_t handle) { return findLive(handle, false); }

Array *findArray(cudaMipmappedArray_const_t handle) {
  return findLive(handle, true);
}

} // namespace cufetch::sim
