// A using-directive chooses the texel.
#include <cstdio>
namespace floating { typedef float T; }
namespace fixed { typedef int T; }
#ifdef FIXED_POINT
using namespace fixed;
#else
using namespace floating;
#endif
texture<T> tex;
__global__ void copy(float *out) { out[threadIdx.x] = tex1Dfetch(tex, threadIdx.x); }
int main() {
  T h[4] = {1, 2, 3, 4}, *in; float r[4], *out;
  cudaMalloc(&in, sizeof h); cudaMalloc(&out, sizeof r);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  cudaBindTexture(0, tex, in, sizeof h);
  copy<<<1, 4>>>(out);
  cudaMemcpy(r, out, sizeof r, cudaMemcpyDeviceToHost);
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
