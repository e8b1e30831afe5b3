// An inactive branch prints a field through a parameter.
#include <cstdio>
texture<float> tex;
__global__ void copy(float *out) { out[threadIdx.x] = tex1Dfetch(tex, threadIdx.x); }
static void attach(texture<float> &t, const float *p, size_t n) {
  cudaBindTexture(0, t, p, n);
#ifdef DEBUG
  printf("bound, filter %d\n", t.filterMode);
#endif
}
int main() {
  float h[4] = {1, 2, 3, 4}, r[4] = {}, *in, *out;
  cudaMalloc(&in, sizeof h); cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  attach(tex, in, sizeof h);
  copy<<<1, 4>>>(out);
  cudaMemcpy(r, out, sizeof r, cudaMemcpyDeviceToHost);
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
