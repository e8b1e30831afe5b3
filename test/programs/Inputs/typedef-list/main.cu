// A build option decides the texel's channels, in a typedef of two names.
#include "../case.h"
#ifdef STEREO
typedef uchar2 Sample, *SamplePtr;
#else
typedef unsigned char Sample, *SamplePtr;
#endif
texture<Sample, 1, cudaReadModeNormalizedFloat> tex;
__device__ inline float level(float v) { return v; }
__device__ inline float level(float2 v) { return v.x + v.y; }
__global__ void k(float *o) { *o = level(tex1Dfetch(tex, 0)); }
int main() {
  SamplePtr in = (SamplePtr)upload(std::vector<unsigned char>(4, 255));
  float *o = zeros<float>(1);
  cudaBindTexture(0, tex, in, 4);
  k<<<1, 1>>>(o);
  show("o", o, 1);
}
