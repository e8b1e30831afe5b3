// The program's own launcher has a name like one of CUDA's.
#include <cstdio>
texture<float> tex;
__global__ void scale(float *out, const float *bias) { out[threadIdx.x] = tex1Dfetch(tex, threadIdx.x) + bias[0]; }
// Launches a kernel with a block size that suits it.
static void cudaOccupancyLaunch(const void *kernel, int n, void **args) {
  cudaLaunchKernel(kernel, dim3(1), dim3(n), args, 0, 0);
}
int main() {
  float h[4] = {1, 2, 3, 4}, r[4] = {}, *in, *out;
  cudaMalloc(&in, sizeof h); cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  cudaBindTexture(0, tex, in, sizeof h);
  scale<<<1, 1>>>(out, in); // warm up
  void *args[] = {&out, &in};
  cudaOccupancyLaunch((const void *)scale, 4, args);
  cudaMemcpy(r, out, sizeof r, cudaMemcpyDeviceToHost);
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
