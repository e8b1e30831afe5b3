// A macro prints a field's name and its value.
#include <cstdio>
#define SHOW(x) printf(#x "=%d\n", x)
texture<float> tex;
__global__ void copy(float *out) { out[threadIdx.x] = tex1Dfetch(tex, threadIdx.x); }
static void dump() { SHOW(tex.normalized); SHOW(tex.addressMode[0]); }
int main() {
  float h[4] = {1, 2, 3, 4}, r[4] = {}, *in, *out;
  cudaMalloc(&in, sizeof h); cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  cudaBindTexture(0, tex, in, sizeof h);
  dump(); copy<<<1, 4>>>(out);
  cudaMemcpy(r, out, sizeof r, cudaMemcpyDeviceToHost);
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
