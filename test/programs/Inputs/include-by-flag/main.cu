// A build's flag names the file that is included.
#include "../case.h"
texture<float> tex;
__device__ float at(int i) { return tex1Dfetch(tex, i); }
#ifndef MODEL
#define MODEL "plain.inc"
#endif
static __global__ void k(float *o) {
#include MODEL
}
int main() {
  cudaBindTexture(0, tex, upload(ramp<float>(4, 1)), 16);
  float *o = zeros<float>(4);
  k<<<1, 4>>>(o);
  show("o", o, 4);
}
