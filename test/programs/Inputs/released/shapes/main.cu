// The rarer shapes: 1D arrays, layers, cube maps, gather and mipmaps.
#include "../case.h"
#include <cufetch/texture.cuh>

static cufetch::Texture<float, 1> curve;
static cufetch::Texture<float, cudaTextureType1DLayered> rows;
static cufetch::Texture<float, cudaTextureType2DLayered> sheets;
static cufetch::Texture<float, cudaTextureTypeCubemap> sky;
static cufetch::Texture<float, 2> quad;
static cufetch::Texture<float, 2> pyramid;

__global__ void sample(cudaTextureObject_t curve, cudaTextureObject_t rows, cudaTextureObject_t sheets, cudaTextureObject_t sky, cudaTextureObject_t quad, cudaTextureObject_t pyramid, float *out) {
  out[0] = tex1D<float>(curve, 1.8f);
  out[1] = tex1DLayered<float>(rows, 2.5f, 1);
  out[2] = tex2DLayered<float>(sheets, 1.5f, 0.5f, 2);
  out[3] = texCubemap<float>(sky, 0.3f, -1.0f, 0.4f);
  float4 corners = tex2Dgather<float4>(quad, 1.0f, 1.0f);
  out[4] = corners.x;
  out[5] = corners.z;
  out[6] = tex2DLod<float>(pyramid, 0.75f, 0.75f, 1.0f);
}

int main() {
  float *out = zeros<float>(7);
  curve.filterMode = cudaFilterModeLinear;
  CHECK(cufetch::bindToArray(curve, image(ramp(4, 0.0f), 4, 0)));
  CHECK(cufetch::bindToArray(rows, volume(ramp(8, 10.0f), make_cudaExtent(4, 0, 2), cudaArrayLayered)));
  CHECK(cufetch::bindToArray(sheets, volume(ramp(12, 20.0f), make_cudaExtent(2, 2, 3), cudaArrayLayered)));
  CHECK(cufetch::bindToArray(sky, volume(ramp(24, 40.0f), make_cudaExtent(2, 2, 6), cudaArrayCubemap)));
  CHECK(cufetch::bindToArray(quad, image(ramp(4, 70.0f), 2, 2, cudaArrayTextureGather)));

  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMipmappedArray_t levels;
  CHECK(cudaMallocMipmappedArray(&levels, &format, make_cudaExtent(4, 4, 0), 2));
  for (unsigned level = 0; level < 2; ++level) {
    const size_t side = 4 >> level;
    cudaArray_t array;
    CHECK(cudaGetMipmappedArrayLevel(&array, levels, level));
    CHECK(cudaMemcpy2DToArray(array, 0, 0, ramp(side * side, 100.0f * (level + 1)).data(), side * 4,
                              side * 4, side, cudaMemcpyHostToDevice));
  }
  pyramid.normalized = 1;
  pyramid.maxMipmapLevelClamp = 1;
  CHECK(cufetch::bindToMipmappedArray(pyramid, levels));

  sample<<<1, 1>>>(curve.object(), rows.object(), sheets.object(), sky.object(), quad.object(), pyramid.object(), out);
  show("values", out, 7);
}
