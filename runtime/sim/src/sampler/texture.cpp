// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// From coordinates to texels and their weights.

#include "texture.h"
#include "../stop.h"
#include "cube.h"
#include "filter.h"
#include "level.h"

#include <cmath>
#include <optional>

namespace cufetch::sim {
namespace {

bool isSeamless([[maybe_unused]] const cudaTextureDesc &sampler) {
#if CUDART_VERSION >= 12000
  return sampler.seamlessCubemap;
#else
  return false;
#endif
}

/// A texel, and how many 256ths of the way to the next one a point lies.
struct Place {
  long long texel = 0;
  int fraction = 0;
};

/// Normalised coordinates become fixed-point numbers first, with more bits if
/// any side is long.
int fractionBits(const Image &image, int axis) {
  const int side =
      axis == 2 ? image.size(2)
                : std::max({image.size(0), image.size(1), image.size(2)});
  return side <= 1 << 13 ? 21 : side <= 1 << 16 ? 22 : 23;
}

Place locate(double coordinate, const Image &image, int axis, bool isNormalized,
             bool isLinear) {
  // Beyond this, every float is an even number and far outside.
  const double far = 1 << 25;
  double texels = std::isnan(coordinate) || std::fabs(coordinate) < 0x1p-126
                      ? 0
                      : std::clamp(coordinate, -far, far);
  if (isNormalized) {
    const double steps = 1 << fractionBits(image, axis);
    texels = std::floor(texels * steps) / steps * image.size(axis);
  }
  if (!isLinear)
    return {static_cast<long long>(std::floor(texels)), 0};
  const long long fixed =
      static_cast<long long>(std::floor(texels * wholeWeight + 0.5)) -
      wholeWeight / 2;
  return {fixed >> 8, int(fixed & 0xFF)};
}

/// Empty for the border.
std::optional<size_t> address(long long texel, long long size,
                              cudaTextureAddressMode mode) {
  if (texel >= 0 && texel < size)
    return texel;
  if (mode == cudaAddressModeBorder || size == 0)
    return std::nullopt;
  if (mode == cudaAddressModeClamp)
    return texel < 0 ? 0 : size - 1;
  const long long period = mode == cudaAddressModeWrap ? size : 2 * size;
  const long long phase = (texel % period + period) % period;
  return phase < size ? phase : period - 1 - phase;
}

class Fetch {
public:
  Fetch(const Object &texture, const Request &request)
      : texture_(texture), request_(request), sampler_(texture.sampler),
        isCube_(request.geometry == Geometry::Cube),
        isMipmapped_(texture.array && !texture.array->levels.empty()),
        isNormalized_(sampler_.normalizedCoords || isCube_ ||
                      (isMipmapped_ && texture.array->levels.size() > 1)),
        isSeamless_(isCube_ && isSeamless(sampler_)),
        isLinear_(sampler_.filterMode == cudaFilterModeLinear) {
    std::copy(request.position.begin(), request.position.end(),
              position_.begin());
    if (isCube_) {
      const FacePoint point = project(request.position);
      face_ = point.face;
      position_ = {point.s * 0.5 + 0.5, point.t * 0.5 + 0.5, 0};
    }
  }

  Texel sample() {
    const int level = isMipmapped_ ? chooseLevel(texture_, request_) : 0;
    const int upper = level % wholeWeight;
    if (upper && isInteger())
      stop("blending the levels of an integer texture is not modelled");
    addLevel(level / wholeWeight, wholeWeight - upper);
    const int lowerQuads = footprint_.count;
    if (upper)
      addLevel(level / wholeWeight + 1, upper);
    for (int i = lowerQuads; i < footprint_.count; ++i)
      footprint_.quads[i].isOfUpperLevel = true;
    const bool blends =
        isLinear_ ||
        (sampler_.maxAnisotropy > 1 && request_.geometry != Geometry::Volume) ||
        (isMipmapped_ && sampler_.mipmapFilterMode == cudaFilterModeLinear);
    return blends && !isInteger() ? blendAll(footprint_)
                                  : decode(footprint_.quads[0][0].channels);
  }

  Texel gather() const {
    const Image image(texture_, 0);
    const Place x = locate(position_[0], image, 0, isNormalized_, true);
    const Place y = locate(position_[1], image, 1, isNormalized_, true);
    const auto corner = [&](int right, int down) {
      const Texel texel = read(image, x.texel + right, y.texel + down, 0);
      Footprint alone;
      alone.quads[alone.count++][0] = {texel, wholeWeight, true};
      return (isInteger() ? decode(texel)
                          : blendAll(alone))[request_.component & 3];
    };
    return {corner(0, 1), corner(1, 1), corner(1, 0), corner(0, 0)};
  }

  Texel byIndex() const {
    const Image image(texture_, 0);
    const int index = request_.index[0];
    return index >= 0 && index < image.size(0) ? decode(image.read(index, 0, 0))
                                               : Texel();
  }

private:
  Channel channel(int index) const {
    return {texture_.format, sampler_, index};
  }

  bool isInteger() const { return channel(0).encoding() == Encoding::Integer; }

  Texel decode(Texel texel) const {
    for (int i = 0; i < texture_.format.channels; ++i)
      texel[i] = channel(i).unfiltered(texel[i]);
    return texel;
  }

  Texel blendAll(const Footprint &footprint) const {
    Texel result = {};
    for (int i = 0; i < texture_.format.channels; ++i)
      result[i] = blend(footprint, channel(i), i);
    return result;
  }

  /// Mipmaps do not repeat unless the sampler itself says "normalised".
  cudaTextureAddressMode addressMode(int axis) const {
    const cudaTextureAddressMode mode = sampler_.addressMode[axis];
    const bool repeats =
        mode == cudaAddressModeWrap || mode == cudaAddressModeMirror;
    return isSeamless_ || (repeats && !sampler_.normalizedCoords && !isCube_)
               ? cudaAddressModeClamp
               : mode;
  }

  /// The first slice of the layer that is asked for.
  size_t layerStart(const Image &image) const {
    const unsigned slices = isCube_ ? 6 : 1;
    return size_t(slices) *
           std::min(unsigned(request_.layer), image.size(2) / slices - 1);
  }

  Texel read(const Image &image, long long x, long long y, long long z) const {
    const auto column = address(x, image.size(0), addressMode(0));
    const auto row = address(y, image.size(1), addressMode(1));
    const auto slice = request_.geometry == Geometry::Volume
                           ? address(z, image.size(2), addressMode(2))
                           : layerStart(image) + face_;
    if (column && row && slice)
      return image.read(*column, *row, *slice);
    Texel border = {};
    for (int i = 0; i < texture_.format.channels; ++i)
      border[i] = channel(i).store(sampler_.borderColor[i]);
    return border;
  }

  /// The hardware takes a line for a plane of one row, read at y = 0. With a
  /// border on that axis, half of a filtered result is the border's colour.
  int axes() const {
    if (request_.geometry == Geometry::Line && request_.isLayered)
      return 1;
    return request_.geometry == Geometry::Volume ? 3 : 2;
  }

  Place locateOn(const Image &image, int axis) const {
    if (axis >= axes())
      return {};
    const int last = image.size(axis) - 1;
    const Place place =
        locate(position_[axis], image, axis, isNormalized_, isLinear_);
    // Both texels would be the same, but sharing a weight out rounds it.
    const bool isClamped = addressMode(axis) == cudaAddressModeClamp &&
                           !isSeamless_ &&
                           (place.texel < 0 || place.texel >= last);
    return {place.texel, isClamped ? 0 : place.fraction};
  }

  void addLevel(int level, int weight) {
    const Image image(texture_, level);
    const Place x = locateOn(image, 0), y = locateOn(image, 1),
                z = locateOn(image, 2);
    const int front = share(weight, wholeWeight - z.fraction);
    addQuad(image, x, y, z.texel, front);
    if (z.fraction)
      addQuad(image, x, y, z.texel + 1, weight - front);
  }

  void addQuad(const Image &image, Place x, Place y, long long z, int weight) {
    Quad &quad = footprint_.quads[footprint_.count++];
    weigh(quad, weight, x.fraction, y.fraction);
    for (int i = 0; i < 4; ++i)
      if (quad[i].isTouched || isSeamless_)
        quad[i].channels = read(image, x.texel + i % 2, y.texel + i / 2, z);
    if (isSeamless_ && isLinear_)
      joinFaces(image, quad, x.texel, y.texel);
  }

  /// At a corner of the cube, three texels share the weight of the fourth.
  void joinFaces(const Image &image, Quad &quad, long long x,
                 long long y) const {
    const int side = image.size(0);
    for (int i = 0; i < 4; ++i) {
      const FaceTexel texel = {face_, x + i % 2, y + i / 2};
      const int edgesCrossed =
          (texel.x < 0 || texel.x >= side) + (texel.y < 0 || texel.y >= side);
      if (edgesCrossed == 1) {
        const FaceTexel beyond = crossEdge(texel, side);
        quad[i].channels =
            image.read(beyond.x, beyond.y, layerStart(image) + beyond.face);
      } else if (edgesCrossed == 2) {
        const int third = (quad[i].weight + 1) / 3;
        for (Tap &tap : quad)
          tap.isTouched = true;
        quad[i ^ 1].weight += third;
        quad[i ^ 2].weight += third;
        quad[i].weight -= 2 * third;
      }
    }
  }

  const Object &texture_;
  const Request &request_;
  const cudaTextureDesc &sampler_;
  const bool isCube_, isMipmapped_, isNormalized_, isSeamless_, isLinear_;
  std::array<double, 3> position_ = {};
  int face_ = 0;
  Footprint footprint_;
};

} // namespace

Texel fetch(const Object &texture, const Request &request) {
  Fetch unit(texture, request);
  if (request.geometry == Geometry::Linear)
    return unit.byIndex();
  return request.method == Method::Gather ? unit.gather() : unit.sample();
}

} // namespace cufetch::sim
