// With one option, a launch's argument binds the texture.
#include "../case.h"
texture<float> tex;
static void attach(const float *p) { cudaBindTexture(0, tex, p, 16); }
static float *prepare() {
#ifdef SECOND_INPUT
  attach(upload(ramp<float>(4, 10)));
#endif
  static float *out = zeros<float>(4);
  return out;
}
__global__ void k(float *o) { o[threadIdx.x] = tex1Dfetch(tex, threadIdx.x); }
int main() {
  attach(upload(ramp<float>(4, 1)));
  k<<<1, 4>>>(prepare());
  show("o", prepare(), 4);
}
