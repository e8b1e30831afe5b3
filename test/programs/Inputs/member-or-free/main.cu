// A build option decides whether a call means a member or a free function.
#include "../case.h"
texture<float> standard;
texture<float> custom;
__device__ float weight(int i) { return tex1Dfetch(standard, i); }
struct NoWeights {};
struct OwnWeights { __device__ float weight(int i) { return tex1Dfetch(custom, i); } };
#ifdef OWN_WEIGHTS
typedef OwnWeights Weights;
#else
typedef NoWeights Weights;
#endif
struct Filter : Weights { __device__ float apply(int i) { return weight(i); } };
__global__ void k(float *o) { o[threadIdx.x] = Filter().apply(threadIdx.x); }
int main() {
  cudaBindTexture(0, standard, upload(ramp<float>(4, 1)), 16);
  cudaBindTexture(0, custom, upload(ramp<float>(4, 10)), 16);
  float *o = zeros<float>(4);
  k<<<1, 4>>>(o);
  show("o", o, 4);
}
