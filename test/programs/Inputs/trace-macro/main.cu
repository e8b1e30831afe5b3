// With one option, a macro prints a field.
#include "../case.h"
#ifdef VERBOSE
#define TRACE(x) printf("trace %d\n", x)
#else
#define TRACE(x)
#endif
texture<float> tex;
__global__ void k(float *o) { o[threadIdx.x] = tex1Dfetch(tex, threadIdx.x); }
int main() {
  float *in = upload(ramp<float>(4, 1)), *o = zeros<float>(4);
  cudaBindTexture(0, tex, in, 16);
  TRACE(tex.normalized);
  k<<<1, 4>>>(o);
  show("o", o, 4);
}
