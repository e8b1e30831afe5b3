// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One call of a fetch or surface function, with its arguments sorted out.
#pragma once

#include <cuda_runtime_api.h>

#include <array>

namespace cufetch::sim {

using Vector = std::array<float, 3>;

enum class Geometry { Linear, Line, Plane, Volume, Cube };
enum class Method { Plain, Lod, Grad, Gather, Read, Write };

struct Request {
  /// As the program spells it.
  const char *function = nullptr;
  Geometry geometry = Geometry::Linear;
  Method method = Method::Plain;
  bool isLayered = false;

  Vector position = {};
  /// The position of a surface access, or of one in linear memory.
  std::array<int, 3> index = {};
  int layer = 0;
  float lod = 0;
  Vector alongX = {}, alongY = {};
  int component = 0;
  cudaSurfaceBoundaryMode boundary = cudaBoundaryModeTrap;
};

} // namespace cufetch::sim
