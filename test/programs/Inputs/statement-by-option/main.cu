// With one option, a macro's argument copies the texture.
#include "../case.h"
#ifdef SMOOTH
#define IF_SMOOTH(statement) statement
#else
#define IF_SMOOTH(statement)
#endif
texture<float, 2> tex;
__global__ void k(float *o) { *o = tex2D(tex, 1.0f, 0.5f); }
int main() {
  float *o = zeros<float>(1);
  cudaBindTextureToArray(tex, image(ramp<float>(4, 1), 4, 1));
  IF_SMOOTH(auto saved = tex; tex.filterMode = cudaFilterModeLinear;)
  k<<<1, 1>>>(o);
  show("first", o, 1);
  IF_SMOOTH(tex.filterMode = saved.filterMode;)
  k<<<1, 1>>>(o);
  show("second", o, 1);
}
