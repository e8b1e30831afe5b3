// The include folder chooses the texel, whose name is a field's too.
#include <cstdio>
#include "precision.h"
struct Complex { float real, imag; };
texture<real> tex;
__global__ void copy(float *out) { out[threadIdx.x] = tex1Dfetch(tex, threadIdx.x); }
int main() {
  real h[4] = {1, 2, 3, 4}, *in; float r[4], *out;
  cudaMalloc(&in, sizeof h); cudaMalloc(&out, sizeof r);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  cudaBindTexture(0, tex, in, sizeof h);
  copy<<<1, 4>>>(out);
  cudaMemcpy(r, out, sizeof r, cudaMemcpyDeviceToHost);
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
