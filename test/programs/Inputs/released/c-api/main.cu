// The pointer-taking functions, with the binding done in a host-only file.
#include "../case.h"
#include "attach.h"
#include <cufetch/texture.cuh>

static cufetch::Texture<float, 1> left, right;

__global__ void difference(cudaTextureObject_t left, cudaTextureObject_t right, float *out) {
  out[threadIdx.x] = tex1Dfetch<float>(left, threadIdx.x) - tex1Dfetch<float>(right, threadIdx.x);
}

int main() {
  float *out = zeros<float>(3);
  const cufetch::TextureReference *found = 0;
  CHECK(cufetch::getTextureReference(&found, &right));
  CHECK(attach(&left, upload(ramp(3, 50.0f, 5.0f)), 3));
  CHECK(attach(found, upload(ramp(3, 1.0f)), 3));
  difference<<<1, 3>>>(left.object(), right.object(), out);
  show("both", out, 3);
  CHECK(cufetch::unbind(found));
  size_t shift;
  status("offset after unbinding", cufetch::alignmentOffset(&shift, found));
}
