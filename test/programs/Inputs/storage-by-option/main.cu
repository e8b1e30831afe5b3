// With one option, a macro or a branch makes the references static.
#include "../case.h"
#ifdef HIDDEN
#define LOCAL static
#else
#define LOCAL
#endif
LOCAL texture<float> first;
#ifdef HIDDEN
static
#endif
texture<float> second;
static __global__ void k(float *o) {
  o[threadIdx.x] = tex1Dfetch(first, threadIdx.x) + tex1Dfetch(second, threadIdx.x);
}
int main() {
  cudaBindTexture(0, first, upload(ramp<float>(4, 1)), 16);
  cudaBindTexture(0, second, upload(ramp<float>(4, 10)), 16);
  float *o = zeros<float>(4);
  k<<<1, 4>>>(o);
  show("o", o, 4);
}
