// A static constructor reads a pointer to another file's texture.
#include <cstdio>
#include <cuda_runtime.h>
extern const textureReference *const inputTexture;
void run(float *out);
struct Input {
  const textureReference *ref;
  explicit Input(const textureReference *r) : ref(r) {}
  void set(const float *p, size_t n) { cudaChannelFormatDesc d = cudaCreateChannelDesc<float>(); printf("bind %d\n", (int)cudaBindTexture(0, ref, p, &d, n)); }
};
static Input input(inputTexture);
int main() {
  float h[4] = {1, 2, 3, 4}, r[4] = {}, *in, *out;
  cudaMalloc(&in, sizeof h); cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  input.set(in, sizeof h);
  run(out);
  cudaMemcpy(r, out, sizeof r, cudaMemcpyDeviceToHost);
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
