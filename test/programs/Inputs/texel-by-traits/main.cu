// A traits class chooses the texture's type.
#include <cstdio>
#ifdef FIXED_POINT
typedef int T;
#else
typedef float T;
#endif
template <class> struct Storage;
template <> struct Storage<float> { typedef texture<float, 1> Tex; };
template <> struct Storage<int> { typedef texture<int, 1> Tex; };
Storage<T>::Tex tex;
__global__ void copy(float *out) { out[threadIdx.x] = tex1Dfetch(tex, threadIdx.x); }
int main() {
  T h[4] = {1, 2, 3, 4}, *in; float r[4], *out;
  cudaMalloc(&in, sizeof h); cudaMalloc(&out, sizeof r);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  cudaBindTexture(0, tex, in, sizeof h);
  copy<<<1, 4>>>(out);
  cudaMemcpy(r, out, sizeof r, cudaMemcpyDeviceToHost);
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
