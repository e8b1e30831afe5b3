// A kernel's only parameter is a macro, which one option empties.
#include "../case.h"
#ifdef UNSCALED
#define PARAMETER
#define ARGUMENT
#define SCALE 1
#else
#define PARAMETER int scale
#define ARGUMENT 2
#define SCALE scale
#endif
texture<float> tex;
__device__ float results[4];
static __global__ void k(PARAMETER) { results[threadIdx.x] = SCALE * tex1Dfetch(tex, threadIdx.x); }
int main() {
  cudaBindTexture(0, tex, upload(ramp<float>(4, 1)), 16);
  k<<<1, 4>>>(ARGUMENT);
  float *o;
  CHECK(cudaGetSymbolAddress((void **)&o, results));
  show("o", o, 4);
}
