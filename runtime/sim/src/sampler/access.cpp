// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where device code enters for every fetch and surface access.

#include "../device/grid.h"
#include "../lasting.h"
#include "../machine.h"
#include "../stop.h"
#include "surface.h"
#include "texture.h"

#include <cufetch/sim/access.h>

#include <cstring>
#include <unordered_map>

namespace cufetch::sim {
namespace {

using detail::Operand;

/// What the toolkit's name for an operation says, as in `__itex2DLayeredLod`.
struct Operation {
  explicit Operation(const std::string &name)
      : function(name.substr(3, name.find('_', 3) - 3)) {
    const auto has = [&](const char *part) {
      return name.find(part) != std::string::npos;
    };
    request.function = function.c_str();
    request.isLayered = has("Layered");
    request.geometry = has("fetch")     ? Geometry::Linear
                       : has("Cubemap") ? Geometry::Cube
                       : has("1D")      ? Geometry::Line
                       : has("2D")      ? Geometry::Plane
                                        : Geometry::Volume;
    request.method = has("Lod")      ? Method::Lod
                     : has("Grad")   ? Method::Grad
                     : has("gather") ? Method::Gather
                     : has("read")   ? Method::Read
                     : has("write")  ? Method::Write
                                     : Method::Plain;
  }

  std::string function;
  Request request;
};

struct Operations : std::unordered_map<const char *, Operation> {};

bool isOnSurface(const Request &request) {
  return request.method == Method::Read || request.method == Method::Write;
}

Request decode(const char *name, const Operand *operand) {
  Request request =
      lasting<Operations>().try_emplace(name, name).first->second.request;
  const Geometry geometry = request.geometry;
  // A surface is addressed by face, and a texture by direction.
  const bool takesFace = geometry == Geometry::Cube && isOnSurface(request);
  const int axes = geometry <= Geometry::Line                 ? 1
                   : geometry == Geometry::Plane || takesFace ? 2
                                                              : 3;
  for (int axis = 0; axis < axes; ++axis, ++operand) {
    request.position[axis] = operand->x;
    request.index[axis] = operand->whole;
  }
  if (request.isLayered || takesFace)
    request.layer = operand++->whole;
  if (request.method == Method::Lod) {
    request.lod = operand->x;
  } else if (request.method == Method::Grad) {
    request.alongX = {operand[0].x, operand[0].y, operand[0].z};
    request.alongY = {operand[1].x, operand[1].y, operand[1].z};
  } else if (request.method == Method::Gather) {
    request.component = operand->whole;
  } else if (isOnSurface(request)) {
    request.boundary = static_cast<cudaSurfaceBoundaryMode>(operand->whole);
  }
  return request;
}

/// What the hardware tells apart. A line is a plane of one row to it, and it
/// takes planes and cubes for their layered kinds, but not so lines.
enum class Family { Linear, LayeredLine, Plane, Volume, Cube };

Family familyOf(const Request &request) {
  switch (request.geometry) {
  case Geometry::Linear:
    return Family::Linear;
  case Geometry::Volume:
    return Family::Volume;
  case Geometry::Cube:
    return Family::Cube;
  default:
    return request.geometry == Geometry::Line && request.isLayered
               ? Family::LayeredLine
               : Family::Plane;
  }
}

Family familyOf(const Object &object) {
  const Array *array = object.array;
  if (!array)
    return object.resource.resType == cudaResourceTypeLinear ? Family::Linear
                                                             : Family::Plane;
  if (array->flags & cudaArrayCubemap)
    return Family::Cube;
  if (array->flags & cudaArrayLayered && array->extent.height == 0)
    return Family::LayeredLine;
  return array->isVolume() ? Family::Volume : Family::Plane;
}

const char *describe(Family family) {
  return family == Family::Linear        ? "linear memory"
         : family == Family::LayeredLine ? "a layered 1D array"
         : family == Family::Volume      ? "a 3D array"
         : family == Family::Cube        ? "a cube map"
                                         : "a 1D or 2D image";
}

/// Whether a GPU reads zeros, which the simulator does only on request.
bool isMisfit(const Object &object, const Request &request) {
  const Family stored = familyOf(object), asked = familyOf(request);
  if (stored == asked)
    return false;
  if (object.isSurface || !allowsZeros())
    stop(request.function + std::string(" through an object on ") +
         describe(stored));
  return stored != Family::LayeredLine || asked != Family::Linear;
}

const Object &findUsable(unsigned long long handle, const Request &request) {
  const auto through = [&](const std::string &what) {
    return request.function + (" through " + what);
  };
  if (handle == 0)
    stop(through("a null object: nothing is bound, the bind failed, or the "
                 "handle never reached the device"));
  const Object *object = findObject(handle);
  if (!object && wasEverAnObject(handle))
    stop(through("an object that was destroyed before the kernel ran"));
  if (!object) {
    complain(through("a handle that is no object's"));
    failKernel(cudaErrorIllegalAddress);
  }
  if (object->device != runningDevice())
    stop(through("an object of device " + std::to_string(object->device)));
  if (object->isSurface != isOnSurface(request))
    stop(through(object->isSurface ? "a surface object" : "a texture object"));
  if (object->lostItsArray())
    stop(through("an object whose array was freed"));
  // Anisotropy also turns on the shortcut between levels.
  const cudaTextureDesc &sampler = object->sampler;
  const bool takesShortcut =
      request.method == Method::Lod &&
      object->resource.resType == cudaResourceTypeMipmappedArray &&
      sampler.mipmapFilterMode == cudaFilterModeLinear &&
      !sampler.disableTrilinearOptimization;
  if (sampler.maxAnisotropy > 1 &&
      (request.method == Method::Grad || takesShortcut))
    stop("anisotropic filtering is not modelled");
  return *object;
}

} // namespace

void detail::cufetchSimAccess(const char *operation, void *value, unsigned size,
                              unsigned channelSize, unsigned long long handle,
                              const Operand *operands) {
  const Request request = decode(operation, operands);
  if (handle == 0 && allowsZeros() && !isOnSurface(request)) {
    std::memset(value, 0, size);
    return;
  }
  const Object &object = findUsable(handle, request);
  const bool readsZeros = isMisfit(object, request);
  if (object.isSurface)
    return accessSurface(*object.array, request, value, size);
  const Texel words = readsZeros ? Texel() : fetch(object, request);
  for (size_t i = 0; i < size / channelSize; ++i)
    std::memcpy(static_cast<char *>(value) + i * channelSize, &words[i],
                channelSize);
}

} // namespace cufetch::sim
