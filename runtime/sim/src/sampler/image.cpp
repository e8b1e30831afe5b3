// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "image.h"
#include "../memory.h"
#include "../stop.h"

#include <algorithm>
#include <cstring>

namespace cufetch::sim {

Image::Image(const Object &texture, int level) : texture_(texture) {
  const auto &resource = texture.resource.res;
  if (const Array *array = texture.array) {
    array = array->levels.empty() ? array : array->levels[level];
    start_ = array->texels.get();
    pitch_ = array->rowBytes();
    sizes_ = {int(array->extent.width), int(array->rows()),
              int(array->slices())};
  } else if (texture.resource.resType == cudaResourceTypePitch2D) {
    start_ = static_cast<const char *>(resource.pitch2D.devPtr);
    pitch_ = resource.pitch2D.pitchInBytes;
    sizes_ = {int(resource.pitch2D.width), int(resource.pitch2D.height), 1};
  } else {
    start_ = static_cast<const char *>(resource.linear.devPtr);
    pitch_ = resource.linear.sizeInBytes;
    // A GPU reads the first texel of a range too short to hold one.
    sizes_ = {std::max(int(pitch_ / texture.format.texelBytes()), 1), 1, 1};
  }
}

Texel Image::read(size_t x, size_t y, size_t z) const {
  const Format &format = texture_.format;
  const char *stored =
      start_ + (z * sizes_[1] + y) * pitch_ + x * format.texelBytes();
  if (!texture_.array)
    checkMemory(stored);
  Texel texel = {};
  for (int i = 0; i < format.channels; ++i)
    std::memcpy(&texel[i], stored + i * format.channelBytes(),
                format.channelBytes());
  return texel;
}

void Image::checkMemory(const char *texel) const {
  const Allocation *allocation = findAllocation(start_);
  if (!allocation)
    stop(wasFreed(start_) ? "a fetch from memory that was freed"
                          : "a fetch from memory that CUDA did not allocate");
  if (!allocation->holds(texel, texture_.format.texelBytes()))
    stop("a fetch at byte " + std::to_string(texel - allocation->start) +
         ", past the end of an allocation of " +
         std::to_string(allocation->size) + " bytes");
  if (allocation->device != texture_.device && !allocation->isOnHost() &&
      allocation->kind != MemoryKind::Managed)
    stop("a fetch from the memory of device " +
         std::to_string(allocation->device));
}

} // namespace cufetch::sim
