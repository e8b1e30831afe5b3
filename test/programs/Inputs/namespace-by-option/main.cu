// A build option chooses the texture's namespace.
#include <cstdio>
namespace coarse { texture<float> tex; }
namespace fine { texture<float> tex; }
#ifdef FINE
namespace grid = fine;
#else
namespace grid = coarse;
#endif
__global__ void copy(float *out) { out[threadIdx.x] = tex1Dfetch(grid::tex, threadIdx.x); }
int main() {
  float h[4] = {1, 2, 3, 4}, r[4] = {}, *in, *out;
  cudaMalloc(&in, sizeof h); cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  cudaBindTexture(0, grid::tex, in, sizeof h);
  copy<<<1, 4>>>(out);
  cudaMemcpy(r, out, sizeof r, cudaMemcpyDeviceToHost);
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
