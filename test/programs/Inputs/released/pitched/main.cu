// Pitched memory, an unaligned corner, and half-precision texels read as float.
#include "../case.h"
#include <cufetch/texture.cuh>

static cufetch::Texture<float, cudaTextureType2D> plane;
static cufetch::Texture<float, 2> halves(0, cudaFilterModePoint, cudaAddressModeBorder,
                         cudaCreateChannelDescHalf());

__global__ void row(cudaTextureObject_t plane, float *out, int skip) {
  out[threadIdx.x] = tex2D<float>(plane, skip + 5 * threadIdx.x, 1);
}
__global__ void half_row(cudaTextureObject_t halves, float *out) { out[threadIdx.x] = tex2D<float>(halves, threadIdx.x, 0); }

int main() {
  float *cells = upload(ramp(64 * 4, 1.0f)), *out = zeros<float>(5);
  const size_t pitch = 64 * sizeof(float);
  CHECK(cufetch::bind2D(0, plane, cells, 16, 4, pitch));
  row<<<1, 5>>>(plane.object(), out, 0);
  show("aligned", out, 5);

  size_t shift;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  CHECK(cufetch::bind2D(&shift, plane, cells + 8, format, 16, 3, pitch));
  row<<<1, 5>>>(plane.object(), out, shift / sizeof(float));
  show("unaligned", out, 5);

  status("odd pitch", cufetch::bind2D(0, plane, cells, format, 5, 4, 20));
  status("odd pitch, one row", cufetch::bind2D(0, plane, cells, format, 5, 1, 20));

  CHECK(cufetch::bind2D(0, halves, upload(ramp<unsigned short>(64, 0x3c00, 0x100)), 4, 2, 64));
  half_row<<<1, 5>>>(halves.object(), out);
  show("half", out, 5);
}
