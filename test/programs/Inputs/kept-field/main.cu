// An object keeps a reference to a sampler field.
#include <cstdio>
texture<float> tex;
__global__ void copy(float *out) { out[threadIdx.x] = tex1Dfetch(tex, threadIdx.x); }
struct Option { const char *name; const int &value; Option(const char *n, const int &v) : name(n), value(v) {} };
int main() {
  Option shown("normalized", tex.normalized);
  tex.normalized = 1;
  printf("%s=%d\n", shown.name, shown.value);
  tex.normalized = 0;
  float h[4] = {1, 2, 3, 4}, r[4] = {}, *in, *out;
  cudaMalloc(&in, sizeof h); cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  cudaBindTexture(0, tex, in, sizeof h);
  copy<<<1, 4>>>(out);
  cudaMemcpy(r, out, sizeof r, cudaMemcpyDeviceToHost);
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
