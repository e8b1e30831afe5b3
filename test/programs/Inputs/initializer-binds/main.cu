// A member's initializer binds the texture, in a launch's argument.
#include "../case.h"
texture<float> tex;
float *input;
static int attach() { size_t offset; cudaBindTexture(&offset, tex, input + 2, 8); return offset / 4; }
struct View { int offset = attach(); };
__global__ void k(View v, float *o) { o[threadIdx.x] = tex1Dfetch(tex, v.offset + threadIdx.x); }
int main() {
  input = upload(ramp<float>(4, 1));
  float *o = zeros<float>(2);
  k<<<1, 2>>>(View(), o);
  show("o", o, 2);
}
