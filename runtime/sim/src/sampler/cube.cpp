// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "cube.h"

#include <algorithm>
#include <cmath>

namespace cufetch::sim {
namespace {

/// For each face, which component of a direction gives s, t and the distance.
struct Source {
  int axis;
  float sign;
};
constexpr Source sources[6][3] = {
    {{2, -1}, {1, -1}, {0, 1}}, {{2, 1}, {1, -1}, {0, -1}},
    {{0, 1}, {2, 1}, {1, 1}},   {{0, 1}, {2, -1}, {1, -1}},
    {{0, 1}, {1, -1}, {2, 1}},  {{0, -1}, {1, -1}, {2, -1}}};

Vector seenFrom(int face, const Vector &direction) {
  Vector seen;
  for (int i = 0; i < 3; ++i)
    seen[i] = direction[sources[face][i].axis] * sources[face][i].sign;
  return seen;
}

Vector onSurface(Vector direction) {
  const auto [x, y, z] = direction;
  const float scale =
      1 / std::fmax(std::fabs(x), std::fmax(std::fabs(y), std::fabs(z)));
  for (float &component : direction)
    component *= scale;
  return direction;
}

} // namespace

FacePoint project(const Vector &direction) {
  Vector point = onSurface(direction);
  int axis = 2;
  for (const int other : {1, 0})
    if (std::fabs(point[other]) > std::fabs(point[axis]))
      axis = other;
  const int face = 2 * axis + (point[axis] < 0);
  for (float &component : point)
    component = std::isnan(component) ? 0 : component;
  const Vector seen = seenFrom(face, point);
  return {face, seen[0], seen[1]};
}

Vector stepOnFaces(const Vector &start, const Vector &end) {
  const FacePoint from = project(start);
  const int opposite = from.face ^ 1;
  if (project(end).face == opposite)
    return {2, 0, 0};
  auto [s, t, distance] = seenFrom(from.face, onSurface(end));
  float &crossing = std::fabs(s) >= std::fabs(t) ? s : t;
  crossing += std::copysign(1 - distance, crossing);
  return {(s - from.s) / 2, (t - from.t) / 2, 0};
}

FaceTexel crossEdge(FaceTexel texel, int side) {
  const float size = float(side);
  const Vector seen = {float(2 * texel.x + 1) - size,
                       float(2 * texel.y + 1) - size, size};
  Vector direction;
  for (int i = 0; i < 3; ++i)
    direction[sources[texel.face][i].axis] =
        seen[i] * sources[texel.face][i].sign;
  const FacePoint point = project(direction);
  const auto indexOf = [&](double coordinate) {
    return static_cast<long long>((coordinate * (side + 1) + side) / 2);
  };
  return {point.face, std::min(indexOf(point.s), side - 1LL),
          std::min(indexOf(point.t), side - 1LL)};
}

} // namespace cufetch::sim
