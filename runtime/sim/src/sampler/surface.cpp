// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "surface.h"
#include "../device/grid.h"
#include "../stop.h"

#include <cstring>

namespace cufetch::sim {

void accessSurface(const Array &array, const Request &request, void *value,
                   size_t size) {
  const int width = int(size);
  if (request.index[0] % width) {
    complain(std::string(request.function) + " at byte " +
             std::to_string(request.index[0]) + ", which is no multiple of " +
             std::to_string(size));
    failKernel(cudaErrorMisalignedAddress);
  }
  const bool isVolume = request.geometry == Geometry::Volume;
  const long long wanted[] = {request.index[0] / width, request.index[1],
                              isVolume ? request.index[2]
                                       : request.layer & 0xFFFF};
  const size_t sizes[] = {array.rowBytes() / size, array.rows(),
                          array.slices()};
  size_t at[3];
  bool isInside = true;
  for (int axis = 0; axis < 3; ++axis) {
    at[axis] = std::min<size_t>(std::max(wanted[axis], 0LL), sizes[axis] - 1);
    isInside &= static_cast<long long>(at[axis]) == wanted[axis];
  }
  if (request.boundary == cudaBoundaryModeTrap && !(isInside && sizes[0])) {
    complain(std::string(request.function) + " outside the surface");
    failKernel(cudaErrorIllegalAddress);
  }
  if (!sizes[0] || (!isInside && request.boundary == cudaBoundaryModeZero)) {
    if (request.method == Method::Read)
      std::memset(value, 0, size);
    return;
  }
  char *stored = array.texels.get() +
                 (at[2] * array.rows() + at[1]) * array.rowBytes() +
                 at[0] * size;
  if (request.method == Method::Read)
    std::memcpy(value, stored, size);
  else
    std::memcpy(stored, value, size);
}

} // namespace cufetch::sim
