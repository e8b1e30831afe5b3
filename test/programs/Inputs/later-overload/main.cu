// A template finds an overload that is declared after it, by its argument.
#include "../case.h"
template <class Tex> void setSampler(Tex &t) { t.filterMode = cudaFilterModePoint; }
template <class Tex> void attach(Tex &t, cudaArray_t array) {
  setSampler(t);
  cudaBindTextureToArray(t, array);
}

texture<float, 2> tex;
void setSampler(texture<float, 2> &t) { t.filterMode = cudaFilterModeLinear; }
__global__ void k(float *o) { *o = tex2D(tex, 1.0f, 0.5f); }
int main() {
  float *o = zeros<float>(1);
  attach(tex, image(ramp<float>(4, 1), 4, 1));
  k<<<1, 1>>>(o);
  show("o", o, 1);
}
