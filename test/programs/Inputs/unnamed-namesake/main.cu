// An unnamed namespace has a texture of a global one's name.
#include <cstdio>
texture<float> tex;
__global__ void other(float *out) { out[threadIdx.x] = tex1Dfetch(tex, threadIdx.x); }
void first(float *in, float *out) { cudaBindTexture(0, tex, in, 16); other<<<1, 4>>>(out); }
namespace {
texture<float> tex;
__global__ void copy(float *out) { out[threadIdx.x] = tex1Dfetch(tex, threadIdx.x); }
void second(float *in, float *out) { cudaBindTexture(0, tex, in, 16); copy<<<1, 4>>>(out); }
}
int main() {
  float h[4] = {1, 2, 3, 4}, r[4] = {}, *in, *out;
  cudaMalloc(&in, sizeof h); cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  float *zero; cudaMalloc(&zero, 16); cudaMemset(zero, 0, 16);
  first(zero, out); second(in, out);
  cudaMemcpy(r, out, sizeof r, cudaMemcpyDeviceToHost);
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
