// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "object.h"
#include "hardware.h"
#include "lasting.h"

#include <cstdint>
#include <cstring>
#include <unordered_map>

namespace cufetch::sim {
namespace {

struct Objects {
  std::unordered_map<unsigned long long, Object> live;
  unsigned long long made = 0;
};

bool isAligned(const void *start) {
  return start &&
         reinterpret_cast<uintptr_t>(start) % hardware::textureAlignment == 0;
}

bool fitsHardware(const cudaResourceDesc &resource, const Format &format) {
  if (format.isNormalized)
    return false;
  if (resource.resType == cudaResourceTypeLinear) {
    const auto &linear = resource.res.linear;
    return isAligned(linear.devPtr) &&
           linear.sizeInBytes / format.texelBytes() <= hardware::linearWidth;
  }
  const auto &plane = resource.res.pitch2D;
  return isAligned(plane.devPtr) && plane.width <= hardware::arrayWidth &&
         plane.height <= hardware::pitchedHeight &&
         plane.pitchInBytes <= hardware::pitchBytes &&
         plane.pitchInBytes % hardware::pitchAlignment == 0;
}

cudaError_t attachArray(Object &object, const Array *array) {
  if (!array)
    return cudaErrorInvalidResourceHandle;
  object.array = array;
  object.arrayId = array->id;
  object.format = array->format;
  return cudaSuccess;
}

cudaError_t attachMemory(Object &object,
                         const cudaChannelFormatDesc &description) {
  const std::optional<Format> format = Format::from(description);
  if (!format)
    return cudaErrorInvalidChannelDescriptor;
  object.format = *format;
  return cudaSuccess;
}

cudaError_t attachResource(Object &object) {
  const auto &resource = object.resource.res;
  switch (object.resource.resType) {
  case cudaResourceTypeArray:
    return attachArray(object, findArray(resource.array.array));
  case cudaResourceTypeMipmappedArray:
    return attachArray(object, findArray(resource.mipmap.mipmap));
  case cudaResourceTypeLinear:
    return attachMemory(object, resource.linear.desc);
  case cudaResourceTypePitch2D:
    return attachMemory(object, resource.pitch2D.desc);
  }
  return cudaErrorInvalidValue;
}

/// The field may hold any number, which an enumeration may not.
template <class Mode> bool isBeyond(const Mode &field, Mode last) {
  unsigned value = 0;
  std::memcpy(&value, &field, sizeof value);
  return value > static_cast<unsigned>(last);
}

cudaError_t checkSampler(const cudaTextureDesc &sampler, const Format &format) {
  const bool normalizes = sampler.readMode == cudaReadModeNormalizedFloat;
  const bool canNormalize = !format.isFloat() && format.bits <= 16;
  if (format.isNormalized && !normalizes)
    return cudaErrorInvalidNormSetting;
  if (sampler.filterMode == cudaFilterModeLinear && !format.isFloat() &&
      !(normalizes && canNormalize))
    return cudaErrorInvalidFilterSetting;
  if (normalizes && !canNormalize)
    return cudaErrorInvalidNormSetting;
  for (const cudaTextureAddressMode &mode : sampler.addressMode)
    if (isBeyond(mode, cudaAddressModeBorder))
      return cudaErrorInvalidValue;
  return isBeyond(sampler.filterMode, cudaFilterModeLinear) ||
                 isBeyond(sampler.mipmapFilterMode, cudaFilterModeLinear)
             ? cudaErrorInvalidValue
             : cudaSuccess;
}

} // namespace

cudaError_t createObject(int device, const cudaResourceDesc &resource,
                         const cudaTextureDesc *sampler,
                         unsigned long long &handle) {
  Object object;
  object.device = device;
  object.isSurface = !sampler;
  object.resource = resource;
  if (object.isSurface && resource.resType != cudaResourceTypeArray)
    return cudaErrorInvalidValue;
  if (const cudaError_t error = attachResource(object))
    return error;
  if (sampler) {
    if (const cudaError_t error = checkSampler(*sampler, object.format))
      return error;
    object.sampler = *sampler;
  }
  if (!object.array && !fitsHardware(resource, object.format))
    return cudaErrorInvalidValue;
  Objects &objects = lasting<Objects>();
  if (objects.live.size() >= hardware::liveObjects)
    return cudaErrorMemoryAllocation;
  handle = ++objects.made;
  objects.live.emplace(handle, object);
  return cudaSuccess;
}

void destroyObject(unsigned long long handle) {
  lasting<Objects>().live.erase(handle);
}

void destroyObjectsOf(int device) {
  auto &live = lasting<Objects>().live;
  for (auto next = live.begin(); next != live.end();)
    next = next->second.device == device ? live.erase(next) : std::next(next);
}

const Object *findObject(unsigned long long handle) {
  const auto &live = lasting<Objects>().live;
  const auto found = live.find(handle);
  return found == live.end() ? nullptr : &found->second;
}

bool wasEverAnObject(unsigned long long handle) {
  return handle && handle <= lasting<Objects>().made;
}

} // namespace cufetch::sim
