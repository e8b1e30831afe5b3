// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "../object.h"

#include <array>
#include <cstdint>

namespace cufetch::sim {

using Texel = std::array<uint32_t, 4>;

/// The texels of one level of a texture. Layers and faces count as depth.
class Image {
public:
  Image(const Object &texture, int level);

  int size(int axis) const { return sizes_[axis]; }
  /// Stops if the texel lies in memory that the device does not own.
  Texel read(size_t x, size_t y, size_t z) const;

private:
  void checkMemory(const char *texel) const;

  const Object &texture_;
  const char *start_;
  size_t pitch_;
  std::array<int, 3> sizes_;
};

} // namespace cufetch::sim
