// Seeded scenes. Every draw is a statement of its own, and all arithmetic is
// exact or rounded once, so that every compiler makes the same ones.
#pragma once

#include "scene.h"

#include <cmath>
#include <cstring>
#include <initializer_list>
#include <limits>

class Generator {
public:
  explicit Generator(uint64_t seed) : state(seed * 0x2545F4914F6CDD1DULL) {}

  Scene scene() {
    Scene made = {};
    made.shape = Shape(below(9));
    made.access = access(made.shape);
    made.format = format();
    chooseExtent(made);
    made.boundary = pick({cudaBoundaryModeZero, cudaBoundaryModeClamp});
    made.surfaceBytes = made.texelBytes();
    if (oneIn(3))
      made.surfaceBytes = 1 << below(5);
    made.sampler = sampler(made);
    return made;
  }

  std::vector<unsigned char> texels(const Scene &scene) {
    size_t size = 0;
    for (int level = 0; level < std::max(scene.levels, 1); ++level)
      size += scene.bytes(level);
    std::vector<unsigned char> bytes(size);
    const size_t step = scene.format.x / 8;
    const bool wild = oneIn(4);
    for (size_t i = 0; i < size; i += step) {
      const uint32_t bits = channel(scene.format, wild);
      std::memcpy(&bytes[i], &bits, step);
    }
    return bytes;
  }

  Probe probe(const Scene &scene) {
    Probe made = {};
    const int sizes[] = {scene.width, std::max(scene.height, 1),
                         std::max(scene.depth, 1)};
    const int scale = below(8) - 2;
    for (int axis = 0; axis < 3; ++axis) {
      if (scene.isSurface())
        made.position[axis] = float(
            index(axis ? sizes[axis]
                       : sizes[0] * scene.texelBytes() / scene.surfaceBytes));
      else if (scene.isCube())
        made.position[axis] = oneIn(4) ? pick({-1.f, 1.f, .5f}) : signedUnit();
      else
        made.position[axis] =
            coordinate(sizes[axis], scene.sampler.normalizedCoords);
      made.alongX[axis] = std::ldexp(signedUnit(), scale) / float(sizes[axis]);
      made.alongY[axis] = std::ldexp(signedUnit(), scale) / float(sizes[axis]);
    }
    made.layer = index(scene.shape == Shape::Linear ? scene.width
                       : scene.shape == Shape::Cubes && !scene.isSurface()
                           ? scene.depth / 6
                           : scene.depth);
    made.lod = oneIn(4) ? float(below(12) - 2) / 2 : signedUnit() * 2 + 1.5f;
    made.component = below(4);
    return made;
  }

private:
  uint32_t next() {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    const uint64_t mixed = (state ^ (state >> 29)) * 0xBF58476D1CE4E5B9ULL;
    return uint32_t(mixed >> 32);
  }
  int below(int limit) { return int(next() % uint32_t(limit)); }
  bool oneIn(int odds) { return below(odds) == 0; }
  float signedUnit() { return std::ldexp(float(int32_t(next())), -31); }
  template <class T> T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(int(choices.size()))];
  }

  Access access(Shape shape) {
    if (shape == Shape::Linear || shape == Shape::Pitched)
      return Access::Plain;
    if (shape == Shape::Plane && oneIn(3))
      return Access::Gather;
    return pick({Access::Plain, Access::Plain, Access::Plain, Access::Plain,
                 Access::Lod, Access::Lod, Access::Grad, Access::SurfaceRead,
                 Access::SurfaceWrite});
  }

  cudaChannelFormatDesc format() {
    const auto kind =
        pick({cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned,
              cudaChannelFormatKindFloat});
    const int bits = kind == cudaChannelFormatKindFloat
                         ? pick({16, 32, 32})
                         : pick({8, 8, 16, 16, 32});
    const int channels = pick({1, 2, 4, 4});
    return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0,
            channels > 2 ? bits : 0, kind};
  }

  void chooseExtent(Scene &scene) {
    const bool flat = scene.shape == Shape::Linear ||
                      scene.shape == Shape::Line || scene.shape == Shape::Lines;
    scene.width = 1 + below(flat && oneIn(3) ? 3000 : 20);
    if (!flat)
      scene.height = scene.isCube() ? scene.width : 1 + below(20);
    if (scene.isLayered())
      scene.depth = (1 + below(3)) * (scene.isCube() ? 6 : 1);
    else if (scene.shape == Shape::Cube)
      scene.depth = 6;
    else if (scene.shape == Shape::Volume)
      scene.depth = 1 + below(12);
    if (scene.access == Access::Lod || scene.access == Access::Grad ||
        (scene.access == Access::Plain && scene.shape >= Shape::Line &&
         oneIn(8))) {
      scene.levels = 1;
      while (scene.width >> scene.levels && !oneIn(8))
        ++scene.levels;
    }
  }

  cudaTextureDesc sampler(const Scene &scene) {
    cudaTextureDesc made = {};
    const bool isFloat = scene.format.f == cudaChannelFormatKindFloat;
    if (!isFloat && scene.format.x < 32 && !oneIn(4))
      made.readMode = cudaReadModeNormalizedFloat;
    const bool filters =
        isFloat || made.readMode == cudaReadModeNormalizedFloat;
    if (filters && scene.shape != Shape::Linear && !oneIn(3))
      made.filterMode = cudaFilterModeLinear;
    if (scene.shape == Shape::Linear)
      return made;
    made.normalizedCoords = scene.levels > 0 || oneIn(2);
    for (cudaTextureAddressMode &mode : made.addressMode)
      mode = cudaTextureAddressMode(below(4));
    if (oneIn(2))
      for (float &channel : made.borderColor)
        channel = signedUnit() * 1.5f;
    made.sRGB = oneIn(5);
    made.seamlessCubemap = scene.isCube() && oneIn(3);
    if (scene.levels > 0) {
      if (filters && oneIn(2))
        made.mipmapFilterMode = cudaFilterModeLinear;
      made.mipmapLevelBias = oneIn(3) ? signedUnit() : 0;
      made.minMipmapLevelClamp = oneIn(4) ? std::fabs(signedUnit()) : 0;
      made.maxMipmapLevelClamp = oneIn(4) ? signedUnit() + 2 : 16;
      made.disableTrilinearOptimization = oneIn(2);
    }
    return made;
  }

  // Wild texels include zeros, subnormals, infinities and the extreme integers.
  uint32_t channel(const cudaChannelFormatDesc &format, bool wild) {
    const uint32_t bits = next();
    const uint32_t sign = 1U << (format.x - 1);
    if (format.f != cudaChannelFormatKindFloat)
      return wild && oneIn(2) ? pick({0U, ~0U, sign, sign - 1, sign + 1})
                              : bits;
    const int fraction = format.x == 16 ? 10 : 23;
    const uint32_t highest = (sign - 1) >> fraction;
    uint32_t exponent = highest / 2 - 4 + below(9);
    uint32_t kept = sign | ((1U << fraction) - 1);
    if (wild && oneIn(2))
      exponent = oneIn(4) ? pick({0U, 0U, 1U, highest}) : next() % highest;
    if (wild && oneIn(4))
      kept = sign;
    return (bits & kept) | exponent << fraction;
  }

  int index(int size) {
    if (oneIn(12))
      return pick({-100000, 65536, 65537, 1 << 24});
    return oneIn(3) ? below(size + 4) - 2 : below(std::max(size, 1));
  }

  float coordinate(int size, bool normalized) {
    const float infinity = std::numeric_limits<float>::infinity();
    const int kind = below(32);
    if (kind == 0)
      return pick({infinity, -infinity, std::nanf(""), -0.f, 1e-40f, -1e-40f,
                   -1e-20f, 3e38f});
    if (kind < 3) {
      const float far = signedUnit();
      return std::ldexp(far, below(36));
    }
    // In texels: on a texel's edge or centre, on a weight's step, or anywhere.
    const int steps = kind < 10 ? 2 : kind < 16 ? 512 : 1 << 16;
    const int reach = oneIn(4) ? 2 * size : 1;
    const double texels =
        double(below((size + 2 * reach) * steps)) / steps - reach;
    const float value = float(normalized ? texels / size : texels);
    return oneIn(3) ? std::nextafter(value, pick({infinity, -infinity}))
                    : value;
  }

  uint64_t state;
};
