// One file holds a kernel and its launch, and two namespaces include it.
#include "../case.h"
namespace near {
texture<float> tex;
#include "kernel.inl"
}
namespace far {
texture<float> tex;
#include "kernel.inl"
}
int main() {
  cudaBindTexture(0, near::tex, upload(ramp<float>(4, 1)), 16);
  cudaBindTexture(0, far::tex, upload(ramp<float>(4, 10)), 16);
  float *o = zeros<float>(4);
  near::run(o);
  show("near", o, 4);
  far::run(o);
  show("far", o, 4);
}
