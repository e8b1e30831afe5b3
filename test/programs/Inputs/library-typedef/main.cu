// A library's option decides the texel.
#include "../case.h"
#include <imglib.h>
texture<img_sample> tex;
__global__ void k(img_sample *o) { o[threadIdx.x] = tex1Dfetch(tex, threadIdx.x); }
int main() {
  img_sample *in = upload(ramp<img_sample>(4, 1)), *o = zeros<img_sample>(4);
  cudaBindTexture(0, tex, in, 16);
  k<<<1, 4>>>(o);
  show("o", o, 4);
}
