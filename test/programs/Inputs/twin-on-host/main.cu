// nvcc gives kernels and device functions a symbol on the host. Other files already have the symbols that
// three of them would get with a parameter; `negated` has only a harmless namesake.
#include "../case.h"
__device__ float twice(unsigned long long value, int) { return 2 * value; }
void copy(unsigned long long value, float *out) { *out = value; }
float negated(long value, int) { return -value; }
__global__ void onDevice(float *out) { *out = twice(7, 0); }
void viaReferences(float *in, float *out);
float onHost();
int main() {
  float *in = upload(ramp(1, 6.f)), *out = zeros<float>(5), copied;
  viaReferences(in, out);
  onDevice<<<1, 1>>>(out + 4);
  show("device", out, 5);
  copy(9, &copied);
  std::printf("host: %g %g %g\n", onHost(), copied, negated(1, 0));
}
