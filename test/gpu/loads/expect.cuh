// Assertions that go on after a failure, so that one run shows them all.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

inline int &failures() {
  static int count = 0;
  return count;
}

inline void expect(bool holds, const char *condition, int line,
                   const char *function) {
  if (holds)
    return;
  std::printf("line %d: not true: %s\n  in %s\n", line, condition, function);
  ++failures();
}

inline void require(cudaError_t error, int line) {
  if (error == cudaSuccess)
    return;
  std::printf("line %d: %s\n", line, cudaGetErrorName(error));
  std::exit(1);
}

#define EXPECT(...)                                                            \
  expect((__VA_ARGS__), #__VA_ARGS__, __LINE__, __PRETTY_FUNCTION__)
#define REQUIRE(...) require((__VA_ARGS__), __LINE__)

inline int verdict() {
  std::printf("%d failures\n", failures());
  return failures() != 0;
}

static __device__ unsigned deviceMismatches;

__device__ inline void tally(bool holds) {
  if (!holds)
    atomicAdd(&deviceMismatches, 1);
}

/// Waits for the kernels, and counts their false tallies since the last call.
inline unsigned mismatches() {
  unsigned count = 0;
  const unsigned none = 0;
  REQUIRE(cudaGetLastError());
  REQUIRE(cudaDeviceSynchronize());
  REQUIRE(cudaMemcpyFromSymbol(&count, deviceMismatches, sizeof count));
  REQUIRE(cudaMemcpyToSymbol(deviceMismatches, &none, sizeof none));
  return count;
}

/// The byte that belongs at `position`. It is never 0.
__host__ __device__ inline unsigned char noise(size_t position) {
  unsigned long long mixed = (position + 1) * 0x9e3779b97f4a7c15ULL;
  mixed = (mixed ^ mixed >> 31) * 0xbf58476d1ce4e5b9ULL;
  return static_cast<unsigned char>(1 + (mixed >> 40) % 255);
}

template <typename T>
__host__ __device__ bool holdsNoise(const T &item, size_t position) {
  const auto *bytes = reinterpret_cast<const unsigned char *>(&item);
  bool same = true;
  for (size_t i = 0; i < sizeof(T); ++i)
    same &= bytes[i] == noise(position + i);
  return same;
}

template <typename T>
__host__ __device__ bool holdsOnly(const T &item, unsigned char value) {
  const auto *bytes = reinterpret_cast<const unsigned char *>(&item);
  bool same = true;
  for (size_t i = 0; i < sizeof(T); ++i)
    same &= bytes[i] == value;
  return same;
}

template <typename T>
__host__ __device__ void putNoise(T &item, size_t position) {
  for (size_t i = 0; i < sizeof(T); ++i)
    reinterpret_cast<unsigned char *>(&item)[i] = noise(position + i);
}

static __global__ void fillWithNoise(char *bytes, size_t count) {
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count;
       i += size_t{gridDim.x} * blockDim.x)
    putNoise(bytes[i], i);
}
