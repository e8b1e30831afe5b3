// threadLoad and threadStore under every modifier, for types of every width.
// REQUIRES: gpu
// RUN: %nvcc %s -o %t
// RUN: %t

#include <cufetch/load.cuh>
#include <cufetch/store.cuh>

#include "expect.cuh"

#include <cuda_fp16.h>

namespace {

using namespace cufetch;

constexpr int threads = 32;
constexpr size_t slotBytes = 128, arenaBytes = threads * slotBytes;

struct Name {
  char letters[16];
};

struct Constant {
  Constant() = delete;
  double value;
  int more[4];
};

/// Each thread takes an item at another alignment.
template <typename T> __device__ size_t positionOf() {
  return threadIdx.x * slotBytes + threadIdx.x * alignof(T) % 64;
}

template <CacheLoadModifier Modifier, typename T>
__device__ void load(char *source) {
  T *item = reinterpret_cast<T *>(source + positionOf<T>());
  tally(holdsNoise(threadLoad<Modifier>(item), positionOf<T>()));
  tally(holdsNoise(threadLoad<Modifier>(static_cast<const T *>(item)),
                   positionOf<T>()));
}

template <CacheStoreModifier Modifier, typename T>
__device__ __noinline__ void store(const char *source, char *target) {
  const size_t slot = threadIdx.x * slotBytes, position = positionOf<T>();
  memset(target + slot, 0, slotBytes);
  threadStore<Modifier>(reinterpret_cast<T *>(target + position),
                        *reinterpret_cast<const T *>(source + position));
  for (size_t i = slot; i < slot + slotBytes; ++i)
    tally(i - position < sizeof(T) ? holdsNoise(target[i], i) : target[i] == 0);
}

template <typename T>
__global__ void everyModifier(char *source, char *target) {
  load<LOAD_DEFAULT, T>(source);
  load<LOAD_CA, T>(source);
  load<LOAD_CG, T>(source);
  load<LOAD_CS, T>(source);
  load<LOAD_CV, T>(source);
  load<LOAD_LDG, T>(source);
  load<LOAD_VOLATILE, T>(source);
  store<STORE_DEFAULT, T>(source, target);
  store<STORE_WB, T>(source, target);
  store<STORE_CG, T>(source, target);
  store<STORE_CS, T>(source, target);
  store<STORE_WT, T>(source, target);
  store<STORE_VOLATILE, T>(source, target);
}

template <typename T> void check(char *source, char *target) {
  everyModifier<T><<<1, threads>>>(source, target);
  EXPECT(mismatches() == 0);
}

template <CacheLoadModifier Modifier> __device__ void seesOwnWrite(int *place) {
  const int before = threadLoad<Modifier>(place);
  *place = before + 1;
  tally(threadLoad<Modifier>(place) == before + 1);
}

__global__ void isCoherent(int *global) {
  __shared__ int shared;
  shared = 0;
  int *const places[] = {global, &shared};
  for (int *place : places) {
    seesOwnWrite<LOAD_DEFAULT>(place);
    seesOwnWrite<LOAD_CA>(place);
    seesOwnWrite<LOAD_CG>(place);
    seesOwnWrite<LOAD_CS>(place);
    seesOwnWrite<LOAD_CV>(place);
    seesOwnWrite<LOAD_VOLATILE>(place);
  }
}

} // namespace

int main() {
  char *source = nullptr, *target = nullptr;
  REQUIRE(cudaMalloc(&source, arenaBytes));
  REQUIRE(cudaMalloc(&target, arenaBytes));
  fillWithNoise<<<4, 256>>>(source, arenaBytes);
  check<signed char>(source, target);
  check<__half>(source, target);
  check<__half2>(source, target);
  check<double>(source, target);
  check<uint4>(source, target);
  check<uchar3>(source, target);
  check<float3>(source, target);
  check<Name>(source, target);
  check<Constant>(source, target);
  isCoherent<<<1, 1>>>(reinterpret_cast<int *>(target));
  EXPECT(mismatches() == 0);
  REQUIRE(cudaFree(source));
  REQUIRE(cudaFree(target));
  return verdict();
}
