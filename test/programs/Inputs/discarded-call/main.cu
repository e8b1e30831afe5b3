// A constant decides whether a template is instantiated for the reference.
#include "../case.h"
#ifndef VERBOSE
#define VERBOSE 0
#endif
texture<float> tex;
static __global__ void k(float *o) { o[threadIdx.x] = tex1Dfetch(tex, threadIdx.x); }
template <class T> void dump(T &any) { printf("normalized %d\n", any.normalized); }
int main() {
  cudaBindTexture(0, tex, upload(ramp<float>(4, 1)), 16);
  if constexpr (VERBOSE)
    dump(tex);
  float *o = zeros<float>(4);
  k<<<1, 4>>>(o);
  show("o", o, 4);
}
