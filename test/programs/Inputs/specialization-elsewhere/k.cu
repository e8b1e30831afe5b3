#include "k.cuh"
template <> __device__ float load<float>(int i) { return tex1Dfetch(tex, i); }
void setInput(const float *in, size_t bytes) { cudaBindTexture(0, tex, in, bytes); }
