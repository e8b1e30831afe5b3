// With one option, a macro around a launch's argument binds the texture.
#include "../case.h"
texture<float> tex;
static __global__ void k(float *o) { o[threadIdx.x] = tex1Dfetch(tex, threadIdx.x); }
void refresh() { cudaBindTexture(0, tex, upload(ramp<float>(4, 10)), 16); }
#ifdef REFRESH
#define FRESH(x) (refresh(), x)
#else
#define FRESH(x) x
#endif
int main() {
  cudaBindTexture(0, tex, upload(ramp<float>(4, 1)), 16);
  float *o = zeros<float>(4);
  k<<<1, 4>>>(FRESH(o));
  show("o", o, 4);
}
