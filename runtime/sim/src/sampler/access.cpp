// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where device code enters for every fetch and surface access.

#include "../device/grid.h"
#include "../lasting.h"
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

/// Lines, planes and their layers are all the same to the hardware.
Geometry familyOf(Geometry geometry) {
  return geometry == Geometry::Line ? Geometry::Plane : geometry;
}

Geometry familyOf(const Object &object) {
  if (object.resource.resType == cudaResourceTypeLinear)
    return Geometry::Linear;
  if (object.array && object.array->flags & cudaArrayCubemap)
    return Geometry::Cube;
  return object.array && object.array->isVolume() ? Geometry::Volume
                                                  : Geometry::Plane;
}

const char *describe(Geometry family) {
  return family == Geometry::Linear   ? "linear memory"
         : family == Geometry::Volume ? "a 3D array"
         : family == Geometry::Cube   ? "a cube map"
                                      : "a 1D or 2D image";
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
  // A GPU reads zeros.
  if (familyOf(*object) != familyOf(request.geometry))
    stop(through(std::string("an object on ") + describe(familyOf(*object))));
  if (request.method == Method::Grad && object->sampler.maxAnisotropy > 1)
    stop("anisotropic filtering is not modelled");
  return *object;
}

} // namespace

void detail::cufetchSimAccess(const char *operation, void *value, unsigned size,
                              unsigned channelSize, unsigned long long handle,
                              const Operand *operands) {
  const Request request = decode(operation, operands);
  const Object &object = findUsable(handle, request);
  if (object.isSurface)
    return accessSurface(*object.array, request, value, size);
  const Texel words = fetch(object, request);
  for (size_t i = 0; i < size / channelSize; ++i)
    std::memcpy(static_cast<char *>(value) + i * channelSize, &words[i],
                channelSize);
}

} // namespace cufetch::sim
