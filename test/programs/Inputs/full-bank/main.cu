// With one option, the program's constants fill their bank.
#include <cstdio>
#ifdef USE_DOUBLE
typedef double real;
#else
typedef float real;
#endif
texture<float> tex;
#define AT(i) tex1Dfetch(tex, i)
__constant__ real table[8192];
__global__ void copy(float *out) { out[threadIdx.x] = AT(threadIdx.x) + table[threadIdx.x]; }
int main() {
  float h[4] = {1, 2, 3, 4}, r[4] = {}, *in, *out;
  cudaMalloc(&in, sizeof h); cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  cudaBindTexture(0, tex, in, sizeof h);
  copy<<<1, 4>>>(out);
  cudaMemcpy(r, out, sizeof r, cudaMemcpyDeviceToHost);
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
