// A launch keeps the binding that it was made under, on any stream.
#include "../case.h"
#include <cufetch/texture.cuh>

static cufetch::Texture<float> direct;
__constant__ cufetch::TextureSlot<float> indirect;

__device__ void dawdle() {
  for (long long start = clock64(); clock64() - start < 20000000;) {
  }
}
__global__ void read_direct(cudaTextureObject_t direct, float *out) { dawdle(); *out = tex1Dfetch<float>(direct, 1); }
__global__ void read_indirect(float *out) { dawdle(); *out = tex1Dfetch(indirect, 2); }

void (*volatile chosen)(float *) = read_indirect;

int main() {
  cudaStream_t streams[2];
  float *inputs[4], *out = zeros<float>(8);
  for (int i = 0; i < 2; ++i)
    CHECK(cudaStreamCreateWithFlags(&streams[i], cudaStreamNonBlocking));
  for (int i = 0; i < 4; ++i)
    inputs[i] = upload(ramp(4, 100.0f * i));

  for (int i = 0; i < 4; ++i) {
    CHECK(cufetch::bind(0, direct, inputs[i], 16));
    read_direct<<<1, 1, 0, streams[i % 2]>>>(direct.object(), out + i);
    CHECK(cufetch::unbind(direct));
  }
  for (int i = 0; i < 4; ++i) {
    CHECK(cufetch::bind(0, indirect, inputs[i], 16));
    chosen<<<1, 1, 0, streams[i % 2]>>>(out + 4 + i);
    CHECK(cufetch::unbind(indirect));
  }
  show("values", out, 8);
}
