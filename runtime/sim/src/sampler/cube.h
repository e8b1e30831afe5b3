// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Directions and the faces of a cube map.
#pragma once

#include "request.h"

namespace cufetch::sim {

/// `s` and `t` run from -1 to 1 over the face.
struct FacePoint {
  int face;
  float s, t;
};

FacePoint project(const Vector &direction);

/// The way from one direction to another over the faces, laid out flat, with a
/// face as the unit.
Vector stepOnFaces(const Vector &start, const Vector &end);

struct FaceTexel {
  int face;
  long long x, y;
};

/// Takes a texel just over one edge of its face to the face that lies there.
FaceTexel crossEdge(FaceTexel texel, int side);

} // namespace cufetch::sim
