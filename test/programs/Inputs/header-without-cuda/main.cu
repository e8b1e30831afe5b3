// A header that builds without CUDA names the base of all textures.
#include "../case.h"
#include "plane.h"
texture<float> source;
void Plane::attach(textureReference &to) { CHECK(cudaBindTexture(0, &to, data, &to.channelDesc, bytes)); }
static __global__ void copy(float *out) { out[threadIdx.x] = tex1Dfetch(source, threadIdx.x); }
int main() {
  Plane plane = {upload(ramp(4, 1.0f)), 16};
  float *out = zeros<float>(4);
  plane.attach(source);
  copy<<<1, 4>>>(out);
  show("out", out, 4);
}
