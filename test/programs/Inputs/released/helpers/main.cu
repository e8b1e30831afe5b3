// Fetches several calls deep, and references passed as arguments on both sides.
#include "../case.h"
#include <cufetch/texture.cuh>

namespace field {
typedef cufetch::TextureSlot<float, 2, cudaReadModeElementType> Grid;
__constant__ Grid height, moisture;
static cufetch::Texture<short2, 1, cudaReadModeNormalizedFloat> wind;

__device__ float slope(int x);
__device__ float at(int x) { return tex2D(height, x, 0); }
__device__ float slope(int x) { return at(x + 1) * at(x); }

template <class T, cudaTextureReadMode Mode>
__device__ T mean(cufetch::TextureSlot<T, 2, Mode> grid, int x) {
  return (tex2D(grid, x, 0) + tex2D(grid, x, 1)) / 2;
}

template <int Scale> __global__ void survey(cudaTextureObject_t wind, float *out) {
  out[0] = Scale * slope(1);
  out[1] = mean(height, 2);
  out[2] = mean(moisture, 2);
  out[3] = tex1Dfetch<float2>(wind, 1).y;
}
} // namespace field

static void load(field::Grid &grid, float first) {
  grid.filterMode = cudaFilterModePoint;
  CHECK(cufetch::bindToArray(grid, image(ramp(8, first), 4, 2)));
}

int main() {
  float *out = zeros<float>(4);
  load(field::height, 1);
  load(field::moisture, 50);
  CHECK(cufetch::bind(0, field::wind, upload(ramp<short>(4, -32768, 9000)), 8));
  CHECK(cudaFuncSetCacheConfig(field::survey<3>, cudaFuncCachePreferL1));
  field::survey<3><<<1, 1>>>(field::wind.object(), out);
  show("values", out, 4);
}
