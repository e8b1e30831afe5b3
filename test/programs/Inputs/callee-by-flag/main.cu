// A build's flag names the function that a kernel calls.
#include "../case.h"
texture<float> tex;
__device__ float plain(int i) { return i + 1; }
__device__ float doubled(int i) { return 2 * tex1Dfetch(tex, i); }
#ifndef SAMPLE
#define SAMPLE plain
#endif
static __global__ void k(float *o) { o[threadIdx.x] = SAMPLE(threadIdx.x); }
int main() {
  cudaBindTexture(0, tex, upload(ramp<float>(4, 1)), 16);
  float *o = zeros<float>(4);
  k<<<1, 4>>>(o);
  show("o", o, 4);
}
