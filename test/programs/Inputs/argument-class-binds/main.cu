// An option chooses the class whose method gives a launch its argument.
#include "../case.h"
texture<float> tex;
static __global__ void k(float *o) { o[threadIdx.x] = tex1Dfetch(tex, threadIdx.x); }
struct Plain { float *o; float *get() { return o; } };
struct Fresh {
  float *o;
  float *get() { cudaBindTexture(0, tex, upload(ramp<float>(4, 10)), 16); return o; }
};
#ifdef REFRESH
typedef Fresh Output;
#else
typedef Plain Output;
#endif
int main() {
  cudaBindTexture(0, tex, upload(ramp<float>(4, 1)), 16);
  Output output = {zeros<float>(4)};
  k<<<1, 4>>>(output.get());
  show("o", output.o, 4);
}
