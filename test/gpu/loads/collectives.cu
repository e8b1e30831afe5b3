// BlockLoad, WarpLoad and their stores: thread order, iterators, memory spaces
// and the order of a thread's own accesses.
// REQUIRES: gpu
// RUN: %nvcc %s -o %t
// RUN: %t

#include <cufetch/load.cuh>
#include <cufetch/store.cuh>

#include "expect.cuh"

#include <cuda/barrier>

namespace {

constexpr int threads = 96, perThread = 24, tile = threads * perThread;

__device__ int rank() {
  return static_cast<int>(
      (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
}

struct Counter {
  __device__ int operator[](int index) const { return index; }
};

__global__ void count(int *data) {
  for (int i = rank(); i < tile; i += threads)
    data[i] = i;
}

/// Items below `valid` must have been negated.
__global__ void inspect(const int *data, int valid) {
  for (int i = rank(); i < tile; i += threads)
    tally(data[i] == (i < valid ? -i : i));
}

template <typename T>
__device__ void checkAndNegate(T (&items)[perThread], int valid = tile) {
  for (int i = 0; i < perThread; ++i) {
    const int index = rank() * perThread + i;
    tally(items[i] == (index < valid ? index : 7));
    items[i] = -items[i];
  }
}

template <int X, int Y, int Z> __global__ void byBlock(int *data) {
  using Load = cufetch::BlockLoad<int, X, perThread, Y, Z>;
  using Store = cufetch::BlockStore<int, X, perThread, Y, Z>;
  __shared__ union {
    typename Load::TempStorage load;
    typename Store::TempStorage store;
    char other;
  } storage;
  if (rank() == 0)
    storage.other = 'x';
  int items[perThread];
  Load(storage.load).Load(data, items);
  checkAndNegate(items);
  Store(storage.store).Store(data, items);
  if (rank() == 0)
    tally(storage.other == 'x');
}

template <int Lanes> __global__ void byWarp(int *data) {
  const int first = rank() / Lanes * Lanes * perThread;
  int items[perThread];
  cufetch::WarpLoad<int, perThread, Lanes>().Load(data + first, items,
                                                  1000 - first, 7);
  checkAndNegate(items, 1000);
  cufetch::WarpStore<int, perThread, Lanes>().Store(data + first, items,
                                                    1000 - first);
}

__global__ void throughIterators(int *data) {
  double items[perThread];
  cufetch::BlockLoad<double, threads, perThread>().Load(Counter(), items, 1000,
                                                        7);
  checkAndNegate(items, 1000);
  cufetch::BlockLoad<double, threads, perThread>().Load(data, items);
  checkAndNegate(items);
  cufetch::BlockStore<double, threads, perThread>().Store(data, items);
}

__global__ void promisingAlignment(int *data) {
  const cuda::aligned_size_t<16> bytes(1000 * sizeof(int));
  int items[perThread];
  cufetch::BlockLoad<int, threads, perThread>().Load(
      cufetch::assumeAligned<16>(data), items);
  checkAndNegate(items);
  cufetch::BlockLoad<int, threads, perThread>().Load(data, items, bytes, 7);
  checkAndNegate(items, 1000);
  cufetch::BlockStore<int, threads, perThread>().Store(data, items, bytes);
}

/// Not inlined, so that the memory space is unknown.
__device__ __noinline__ void bounce(int *place, int position,
                                    int (&items)[perThread]) {
  cufetch::storeBlocked(position, place, items);
  for (int &item : items)
    item = 0;
  for (int i = 0; i < perThread; ++i)
    tally(place[position * perThread + i] == rank() * perThread + i);
  cufetch::loadBlocked(position, place, items);
}

__global__ void throughSharedAndLocalMemory(int *data) {
  __shared__ int shared[tile + 1];
  // Lanes' addresses in it are adjacent, though their memories are not.
  int local[32 * perThread + 1];
  int items[perThread];
  cufetch::loadBlocked(rank(), data, items);
  bounce(shared + 1, rank(), items);
  bounce(local + 1, rank() % 32, items);
  checkAndNegate(items);
  cufetch::storeBlocked(rank(), data, items);
}

/// No barrier: each thread only ever looks at its own items.
__global__ void inProgramOrder(int *__restrict__ data) {
  int *own = data + std::ptrdiff_t{rank()} * perThread;
  int items[perThread];
  for (int round = 0; round < 101; ++round) {
    const int before = own[5];
    own[9] = round;
    cufetch::loadBlocked(rank(), data, items);
    tally(items[9] == round);
    items[9] = items[8] + (round % 2 == 0 ? 1 : -1);
    for (int &item : items)
      item = -item;
    cufetch::storeBlocked(rank(), data, items);
    tally(own[5] == -before);
  }
}

void check(void (*kernel)(int *), dim3 block, int *data, int valid, int line) {
  count<<<1, threads>>>(data);
  kernel<<<1, block>>>(data);
  inspect<<<1, threads>>>(data, valid);
  expect(mismatches() == 0, "no mismatch", line, __func__);
}

} // namespace

int main() {
  int *memory = nullptr;
  REQUIRE(cudaMalloc(&memory, (tile + 1) * sizeof(int)));
  check(promisingAlignment, threads, memory, 1000, __LINE__);
  for (int *data : {memory, memory + 1}) {
    check(byBlock<threads, 1, 1>, threads, data, tile, __LINE__);
    check(byBlock<12, 8, 1>, dim3(12, 8), data, tile, __LINE__);
    check(byBlock<4, 3, 8>, dim3(4, 3, 8), data, tile, __LINE__);
    check(byWarp<32>, dim3(12, 8), data, 1000, __LINE__);
    check(byWarp<8>, threads, data, 1000, __LINE__);
    check(byWarp<1>, threads, data, 1000, __LINE__);
    check(throughIterators, threads, data, tile, __LINE__);
    check(throughSharedAndLocalMemory, threads, data, tile, __LINE__);
    check(inProgramOrder, threads, data, tile, __LINE__);
  }
  REQUIRE(cudaFree(memory));
  return verdict();
}
