#include <cuda_runtime.h>
#include <stdio.h>
#ifndef LEVEL
#define LEVEL 1
#endif
#define TRY(call) if ((call) != cudaSuccess) printf("%s:%d failed\n", __FILE__, __LINE__)
#define API(call) cuda##call
#define JOIN(left, right) left##right
#define DECLARE(type, shape, mode, name) texture<type, shape, mode> name
#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)
typedef void (*Kernel)(float *, int);
// These are static, since each shared library has a CUDA runtime of its own.
template <class Texel, class Channel> static void *ramp(int first) {
  const int channels = sizeof(Texel) / sizeof(Channel);
  Channel values[8 * channels];
  for (int i = 0; i < 8 * channels; ++i) values[i] = Channel(first + i / channels);
  void *device;
  TRY(cudaMalloc(&device, 512));
  TRY(cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice));
  return device;
}
template <class Texel, class Channel>
static cudaArray_t rampArray(int first, int height, int depth, unsigned flags) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
  cudaMemcpy3DParms copy = {};
  TRY(cudaMalloc3DArray(&copy.dstArray, &format, cudaExtent{8, size_t(height), size_t(depth)}, flags));
  copy.srcPtr = cudaPitchedPtr{ramp<Texel, Channel>(first), 512, 8, 1};
  copy.extent = cudaExtent{8, 1, 1};
  copy.kind = cudaMemcpyDeviceToDevice;
  TRY(cudaMemcpy3D(&copy));
  TRY(cudaDeviceSynchronize());
  return copy.dstArray;
}
static inline float *cell() { return static_cast<float *>(ramp<float, float>(-1)); }
static inline void show(const char *label, const float *out) {
  float value;
  TRY(cudaGetLastError());
  TRY(cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost));
  printf("%s: %.2f\n", label, value);
}
