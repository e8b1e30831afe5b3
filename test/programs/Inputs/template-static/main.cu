// Two textures of one type share a template's static variable.
#include <cstdio>
texture<float> a;
texture<float> tex;
#define A(i) tex1Dfetch(a, i)
template <class Tex> int attach(Tex &t, const float *p) { static int unit = 0; cudaBindTexture(0, t, p, 16); return unit++; }
__global__ void copy(float *out) { out[threadIdx.x] = A(0) + tex1Dfetch(tex, threadIdx.x); }
int main() {
  float h[4] = {1, 2, 3, 4}, r[4] = {}, *in, *out;
  cudaMalloc(&in, sizeof h); cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  printf("unit %d\n", attach(a, in));
  printf("unit %d\n", attach(tex, in));
  copy<<<1, 4>>>(out);
  cudaMemcpy(r, out, sizeof r, cudaMemcpyDeviceToHost);
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
