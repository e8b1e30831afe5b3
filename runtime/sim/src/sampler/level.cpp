// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "level.h"
#include "cube.h"
#include "filter.h"

#include <cmath>

namespace cufetch::sim {
namespace {

constexpr float farthestLevel = 1024;

int toFixed(float level) {
  return std::isnan(level)
             ? 0
             : int(std::clamp(level, -farthestLevel, farthestLevel) * 256);
}

float keepTenBits(float value) {
  int exponent = 0;
  const float mantissa = std::frexp(value, &exponent);
  return std::ldexp(std::trunc(mantissa * 1024), exponent - 10);
}

/// The hardware's stand-in for the Euclidean length.
float roughLength(Vector vector) {
  for (float &component : vector)
    component = std::isnan(component) ? INFINITY : std::fabs(component);
  std::sort(vector.begin(), vector.end());
  return vector[2] + vector[1] * 11 / 32 + vector[0] / 4;
}

/// The logarithm comes from a table on the first eight bits of the fraction.
int roughLog2(float value) {
  if (!std::isnormal(value))
    return toFixed(value > 1 ? farthestLevel : -farthestLevel);
  int exponent = 0;
  const double entry = std::floor(std::frexp(value, &exponent) * 512);
  const int fraction =
      entry == 256 ? 0 : int(256 * std::log2((entry + 0.5) / 256) + 0.45);
  return (exponent - 1) * 256 + std::min(fraction, 255);
}

Vector plus(const Vector &left, const Vector &right, float sign = 1) {
  return {left[0] + sign * right[0], left[1] + sign * right[1],
          left[2] + sign * right[2]};
}

float recoverStep(float start, float step) {
  if (std::isnan(start))
    return 0;
  return std::fabs(start) >= 0x1p127F ? INFINITY : (start + step) - start;
}

/// For volumes and cubes the compiler adds the gradient to the position, and
/// the hardware works it out again.
Vector inTexels(const Array &array, const Request &request, Vector gradient) {
  const Vector &start = request.position;
  if (request.geometry == Geometry::Cube)
    gradient = stepOnFaces(start, plus(start, gradient));
  if (request.geometry == Geometry::Volume)
    std::transform(start.begin(), start.end(), gradient.begin(),
                   gradient.begin(), recoverStep);
  const size_t sizes[] = {array.extent.width, array.rows(), array.slices()};
  for (int axis = 0; axis < 3; ++axis)
    gradient[axis] = keepTenBits(gradient[axis]) * float(sizes[axis]);
  return gradient;
}

bool leavesFace(const Request &request, const Vector &step) {
  return request.geometry == Geometry::Cube &&
         project(plus(request.position, step)).face !=
             project(request.position).face;
}

int levelFromGradients(const Array &array, const Request &request) {
  const Vector alongX = inTexels(array, request, request.alongX);
  const Vector alongY = inTexels(array, request, request.alongY);
  float longest = std::max(roughLength(alongX), roughLength(alongY));
  if (!leavesFace(request, request.alongX) &&
      !leavesFace(request, request.alongY))
    for (const float sign : {1.0F, -1.0F})
      longest =
          std::max(longest, roughLength(plus(alongX, alongY, sign)) * 11 / 16);
  return roughLog2(longest);
}

} // namespace

int chooseLevel(const Object &texture, const Request &request) {
  const cudaTextureDesc &sampler = texture.sampler;
  int level = 0;
  if (request.method == Method::Lod)
    level = toFixed(request.lod) + toFixed(sampler.mipmapLevelBias);
  if (request.method == Method::Grad)
    level = levelFromGradients(*texture.array, request) +
            toFixed(sampler.mipmapLevelBias);
  level = std::max(std::min(level, toFixed(sampler.maxMipmapLevelClamp)),
                   toFixed(sampler.minMipmapLevelClamp));
  const int last = int(texture.array->levels.size() - 1) * wholeWeight;
  level = std::clamp(level, 0, last);
  return sampler.mipmapFilterMode == cudaFilterModeLinear
             ? level
             : (level + wholeWeight / 2) / wholeWeight * wholeWeight;
}

} // namespace cufetch::sim
