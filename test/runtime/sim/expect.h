#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __func__)
#define SUCCEED(...) EXPECT((__VA_ARGS__) == cudaSuccess)

inline void expect(bool holds, const char *claim, const char *test) {
  if (holds)
    return;
  std::printf("FAILED in %s: %s\n", test, claim);
  std::fflush(stdout);
  std::_Exit(1);
}

template <class T> T *toDevice(const std::vector<T> &values) {
  T *memory = nullptr;
  SUCCEED(cudaMalloc(&memory, values.size() * sizeof(T)));
  SUCCEED(cudaMemcpy(memory, values.data(), values.size() * sizeof(T),
                     cudaMemcpyHostToDevice));
  return memory;
}

template <class T> std::vector<T> toHost(const T *memory, size_t count) {
  std::vector<T> values(count);
  SUCCEED(cudaGetLastError());
  SUCCEED(cudaDeviceSynchronize());
  SUCCEED(cudaMemcpy(values.data(), memory, count * sizeof(T),
                     cudaMemcpyDeviceToHost));
  return values;
}

using Floats = std::vector<float>;
using Ints = std::vector<int>;

inline cudaArray_t toArray(const Floats &row) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const size_t bytes = row.size() * sizeof(float);
  cudaArray_t array = nullptr;
  SUCCEED(cudaMallocArray(&array, &format, row.size(), 1));
  SUCCEED(cudaMemcpy2DToArray(array, 0, 0, row.data(), bytes, bytes, 1,
                              cudaMemcpyHostToDevice));
  return array;
}
