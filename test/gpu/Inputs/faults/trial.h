// A trial has one fault, unless CURED is defined, and returns whether its result is right.
// The program lists its trials, or runs the one that is named.

#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#ifdef CURED
#define EITHER(faulty, cured) cured
#else
#define EITHER(faulty, cured) faulty
#endif

struct Trial {
  const char *name;
  bool (*isRight)();
};

template <class Item> Item *zeroed(size_t count) {
  Item *made = nullptr;
  if (cudaMallocManaged(&made, count * sizeof(Item)) != cudaSuccess)
    std::exit(3);
  std::memset(made, 0, count * sizeof(Item));
  return made;
}

inline bool finished() {
  cudaError_t error = cudaGetLastError();
  if (error == cudaSuccess)
    error = cudaDeviceSynchronize();
  if (error != cudaSuccess)
    std::printf("%s\n", cudaGetErrorName(error));
  return error == cudaSuccess;
}

// Any thread may be this late.
inline __device__ void stall() {
  const long long start = clock64();
  while (clock64() - start < 100000000) {
  }
  asm volatile("" ::: "memory");
}

inline int run(const std::vector<Trial> &trials, int count, char **arguments) {
  for (const Trial &one : trials)
    if (count == 1)
      std::printf("%s\n", one.name);
    else if (std::strcmp(one.name, arguments[1]) == 0)
      return one.isRight() ? 0 : 1;
  return count == 1 ? 0 : 2;
}
