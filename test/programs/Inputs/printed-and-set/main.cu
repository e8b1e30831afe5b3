// A macro prints a field and assigns to it.
#include <cstdio>
texture<float> tex;
__global__ void copy(float *out) { out[threadIdx.x] = tex1Dfetch(tex, threadIdx.x); }
#define FORCE(x, v) do { printf("%d -> %d\n", x, v); x = v; } while (0)
static void dump() { FORCE(tex.normalized, 0); }
int main() {
  float h[4] = {1, 2, 3, 4}, r[4] = {}, *in, *out;
  cudaMalloc(&in, sizeof h); cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  cudaBindTexture(0, tex, in, sizeof h);
  dump(); copy<<<1, 4>>>(out);
  cudaMemcpy(r, out, sizeof r, cudaMemcpyDeviceToHost);
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
