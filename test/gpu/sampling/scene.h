// A texture or surface, and the places at which to read it.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <vector>

enum class Shape {
  Linear,
  Pitched,
  Line,
  Plane,
  Volume,
  Lines,
  Planes,
  Cube,
  Cubes
};

enum class Access { Plain, Lod, Grad, Gather, SurfaceRead, SurfaceWrite };

struct Probe {
  float position[3];
  int layer; // Also the index into linear memory.
  float lod;
  float alongX[3];
  float alongY[3];
  int component; // For a gather.
};

struct Scene {
  Shape shape;
  Access access;
  cudaChannelFormatDesc format;
  int width, height, depth; // Layers and faces count as depth; 0 is absent.
  int levels;               // 0 without mipmaps.
  cudaSurfaceBoundaryMode boundary;
  int surfaceBytes; // The size of one surface access.
  cudaTextureDesc sampler;

  int texelBytes() const {
    return (format.x + format.y + format.z + format.w) / 8;
  }
  bool isCube() const { return shape == Shape::Cube || shape == Shape::Cubes; }
  bool isLayered() const {
    return shape == Shape::Lines || shape == Shape::Planes ||
           shape == Shape::Cubes;
  }
  bool isSurface() const {
    return access == Access::SurfaceRead || access == Access::SurfaceWrite;
  }
  bool readsFloats() const {
    return !isSurface() && (format.f == cudaChannelFormatKindFloat ||
                            sampler.readMode == cudaReadModeNormalizedFloat);
  }
  cudaExtent extent(int level) const {
    const int halvings = shape == Shape::Volume ? level : 0;
    return make_cudaExtent(std::max(width >> level, 1),
                           std::max(height >> level, 1),
                           std::max(depth >> halvings, 1));
  }
  size_t bytes(int level) const {
    const cudaExtent size = extent(level);
    return size.width * size.height * size.depth * texelBytes();
  }
};
