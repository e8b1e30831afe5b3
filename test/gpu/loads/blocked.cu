// Blocked loads and stores against a scalar reference, over types, item counts,
// alignments, valid counts and the threads that make the call.
//
// Only the bytes that a case may read are ever initialized, so
// `compute-sanitizer --tool initcheck` reports a read of any other.
// REQUIRES: gpu
// RUN: %nvcc %s -o %t
// RUN: %t

#include <cufetch/load.cuh>
#include <cufetch/store.cuh>

#include "expect.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <vector>

namespace {

constexpr int threads = 80;

enum class Callers { all, oddLanes, allButOne, twoBranches, reversed };
enum class Guard { none, count, countAndDefault };

/// Each block runs one, on a tile that starts `start` bytes into the arena.
struct Case {
  size_t start;
  int valid;
  Guard guard;
  Callers callers;

  __device__ bool isCaller(int thread) const {
    return callers == Callers::oddLanes
               ? thread % 2 == 1
               : callers != Callers::allButOne || thread != 37;
  }
  __device__ int rank() const {
    return static_cast<int>(
        callers == Callers::reversed ? threads - 1 - threadIdx.x : threadIdx.x);
  }
  /// Whether the call moves the tile's item `index`.
  __device__ bool moves(int index, int items) const {
    return index < valid && index < threads * items && isCaller(index / items);
  }
};

template <typename T> __device__ T filledWith(unsigned char value) {
  T item;
  memset(static_cast<void *>(&item), value, sizeof item);
  return item;
}

__global__ void prepare(const Case *cases, char *arena, int items,
                        int itemBytes) {
  const Case test = cases[blockIdx.x];
  for (int i = static_cast<int>(threadIdx.x); i < threads * items * itemBytes;
       i += threads)
    if (test.moves(i / itemBytes, items))
      putNoise(arena[test.start + i], test.start + i);
}

template <typename T, int Items>
__device__ __forceinline__ void copyTile(const Case &test, const char *source,
                                         char *target) {
  const T *from = reinterpret_cast<const T *>(source + test.start);
  T *to = reinterpret_cast<T *>(target + test.start);
  const int rank = test.rank();
  T items[Items];
  for (T &item : items)
    item = filledWith<T>(1);

  if (test.guard == Guard::none)
    cufetch::loadBlocked(rank, from, items);
  else if (test.guard == Guard::count)
    cufetch::loadBlocked(rank, from, items, test.valid);
  else
    cufetch::loadBlocked(rank, from, items, test.valid, filledWith<T>(2));

  if (test.guard == Guard::none)
    cufetch::storeBlocked(rank, to, items);
  else
    cufetch::storeBlocked(rank, to, items, test.valid);

  for (int i = 0; i < Items; ++i) {
    const int index = rank * Items + i;
    tally(index < test.valid
              ? holdsNoise(items[i], test.start + index * sizeof(T))
              : holdsOnly(items[i], test.guard == Guard::count ? 1 : 2));
  }
}

template <typename T, int Items>
__global__ void copyTiles(const Case *cases, const char *source, char *target) {
  const Case test = cases[blockIdx.x];
  if (!test.isCaller(test.rank()))
    return;
  // With two branches, a third of the lanes come late.
  if (test.callers == Callers::twoBranches && threadIdx.x % 3 == 0)
    __nanosleep(2000);
  copyTile<T, Items>(test, source, target);
}

/// Looks at the 64 bytes on each side of the tile too.
__global__ void inspect(const Case *cases, const char *arena, int items,
                        int itemBytes) {
  const Case test = cases[blockIdx.x];
  for (int i = static_cast<int>(threadIdx.x) - 64;
       i < threads * items * itemBytes + 64; i += threads) {
    const char byte = arena[test.start + i];
    tally(i >= 0 && test.moves(i / itemBytes, items)
              ? holdsNoise(byte, test.start + i)
              : byte == 0);
  }
}

std::vector<Case> listCases(int items, size_t alignment, size_t slotBytes) {
  const int warp = 32 * items, tile = threads * items;
  std::vector<Case> cases;
  for (size_t offset = 0; offset < 128;
       offset += offset < 32 ? alignment : alignment + 16) {
    const auto add = [&](int valid, Guard guard, Callers callers) {
      cases.push_back(
          {cases.size() * slotBytes + 128 + offset, valid, guard, callers});
    };
    for (const Callers callers :
         {Callers::all, Callers::oddLanes, Callers::allButOne,
          Callers::twoBranches, Callers::reversed})
      add(tile, Guard::none, callers);
    for (const int valid : {-1, 0, 1, items, items + 1, warp - 1, warp,
                            warp + 1, tile - 1, tile, tile + 9})
      for (const Guard guard : {Guard::count, Guard::countAndDefault})
        add(valid, guard, Callers::all);
  }
  return cases;
}

template <typename T, int Items> void checkShape() {
  const size_t slotBytes = (sizeof(T) * threads * Items / 128 + 4) * 128;
  const std::vector<Case> list = listCases(Items, alignof(T), slotBytes);
  const auto blocks = static_cast<unsigned>(list.size());
  Case *cases = nullptr;
  char *source = nullptr, *target = nullptr;
  REQUIRE(cudaMalloc(&cases, blocks * sizeof(Case)));
  REQUIRE(cudaMalloc(&source, blocks * slotBytes));
  REQUIRE(cudaMalloc(&target, blocks * slotBytes));
  REQUIRE(cudaMemcpy(cases, list.data(), blocks * sizeof(Case),
                     cudaMemcpyHostToDevice));
  REQUIRE(cudaMemset(target, 0, blocks * slotBytes));

  prepare<<<blocks, threads>>>(cases, source, Items, sizeof(T));
  copyTiles<T, Items><<<blocks, threads>>>(cases, source, target);
  EXPECT(mismatches() == 0);
  inspect<<<blocks, threads>>>(cases, target, Items, sizeof(T));
  EXPECT(mismatches() == 0);

  REQUIRE(cudaFree(cases));
  REQUIRE(cudaFree(source));
  REQUIRE(cudaFree(target));
}

template <typename T, int... Items> void checkShapes() {
  const int inOrder[] = {(checkShape<T, Items>(), 0)...};
  static_cast<void>(inOrder);
}

struct alignas(32) Wide {
  double parts[4];
};

} // namespace

int main() {
  checkShapes<char, 1, 2, 3, 4, 8, 10, 16, 17, 24, 32, 80>();
  checkShapes<__half, 2, 4, 8, 9, 16>();
  checkShapes<__nv_bfloat16, 8>();
  checkShapes<__half2, 4>();
  checkShapes<float, 1, 2, 3, 4, 7, 12, 16, 18, 32>();
  checkShapes<double, 1, 2, 4, 11, 16, 34>();
  checkShapes<uchar3, 16>();
  checkShapes<float3, 1, 4>();
  checkShapes<uint4, 1, 5>();
  checkShapes<Wide, 3>();
  return verdict();
}
