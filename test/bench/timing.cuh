// Times rival kernels against each other in one run.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

namespace bench {

inline void require(cudaError_t error) {
  if (error == cudaSuccess)
    return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
  std::exit(1);
}

inline cudaDeviceProp device() {
  cudaDeviceProp properties;
  require(cudaGetDeviceProperties(&properties, 0));
  return properties;
}

/// The median time of each rival, in seconds. They take turns, so that a change
/// of clock speed touches them all.
inline std::vector<double>
medianSeconds(const std::vector<std::function<void()>> &rivals,
              size_t rounds = 15) {
  cudaEvent_t start, stop;
  require(cudaEventCreate(&start));
  require(cudaEventCreate(&stop));
  std::vector<std::vector<float>> times(rivals.size());
  for (size_t round = 0; round < rounds; ++round)
    for (size_t i = 0; i < rivals.size(); ++i) {
      // The untimed run hides the launch, and sets the state of the cache.
      rivals[i]();
      require(cudaEventRecord(start));
      rivals[i]();
      require(cudaEventRecord(stop));
      require(cudaEventSynchronize(stop));
      require(cudaGetLastError());
      float milliseconds = 0;
      require(cudaEventElapsedTime(&milliseconds, start, stop));
      times[i].push_back(milliseconds);
    }
  require(cudaEventDestroy(start));
  require(cudaEventDestroy(stop));

  std::vector<double> medians;
  for (std::vector<float> &samples : times) {
    std::sort(samples.begin(), samples.end());
    medians.push_back(samples[samples.size() / 2] / 1e3);
  }
  return medians;
}

static __global__ void scramble(unsigned *words, size_t count) {
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count;
       i += size_t{gridDim.x} * blockDim.x)
    words[i] = static_cast<unsigned>((i + 1) * 0x9e3779b97f4a7c15ULL >> 29);
}

/// Device memory that holds noise, since zeros can move faster.
inline char *allocateNoise(size_t bytes) {
  char *memory = nullptr;
  require(cudaMalloc(&memory, bytes));
  scramble<<<1024, 256>>>(reinterpret_cast<unsigned *>(memory), bytes / 4);
  require(cudaDeviceSynchronize());
  return memory;
}

} // namespace bench
