// TextureIterator over types, kinds of memory, widths and lifetimes.
// REQUIRES: gpu
// RUN: %nvcc %s -o %t
// RUN: %t

#include <cufetch/texture_iterator.cuh>

#include "expect.cuh"

#include <cuComplex.h>
#include <cuda.h>
#include <cuda_fp16.h>

namespace {

using cufetch::TextureIterator;
using cufetch::TextureRange;

struct Rgb {
  unsigned char channels[3];
};

struct Particle {
  explicit Particle(double mass) : mass(mass) {}
  double mass;
  float position[3] = {};
  int id = 0;
};

/// Item i must hold the noise from `position + i * sizeof(T)`, and past `count`
/// zero.
template <typename T, typename Offset>
__global__ void compare(TextureIterator<T, Offset> items, size_t count,
                        size_t position) {
  // A range that is too wide for a texture has no zeros behind it.
  const size_t end =
      count * sizeof(T) / alignof(T) < 1 << 26 ? count + 2 : count;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < end;
       i += size_t{gridDim.x} * blockDim.x) {
    const T item = items[static_cast<std::ptrdiff_t>(i)];
    tally(i < count ? holdsNoise(item, position + i * sizeof(T))
                    : holdsOnly(item, 0));
  }
}

char *allocateNoise(size_t bytes) {
  char *memory = nullptr;
  REQUIRE(cudaMalloc(&memory, bytes));
  fillWithNoise<<<1024, 256>>>(memory, bytes);
  return memory;
}

size_t liveObjects() {
  cufetch::detail::Context *context = nullptr;
  REQUIRE(cufetch::detail::ContextRegistry::instance().current(context));
  return context->objects.size();
}

template <typename T>
void readsAt(const char *pool, size_t position, size_t count) {
  const TextureRange<T> range(reinterpret_cast<const T *>(pool + position),
                              count);
  EXPECT(range.status() == cudaSuccess);
  EXPECT(range.end() - range.begin() == static_cast<std::ptrdiff_t>(count));
  const unsigned blocks = count > 100000 ? 4096 : 4;
  compare<<<blocks, 256>>>(range.begin(), count, position);
  EXPECT(mismatches() == 0);
  EXPECT(holdsNoise(range.end()[-1], position + (count - 1) * sizeof(T)));
}

template <typename T> void readsAnywhere(const char *pool) {
  for (const size_t step : {0, 1, 3, 511, 513})
    readsAt<T>(pool, step * alignof(T), 1001);
}

void readsPastTheWidestTexture() {
  const size_t giga = size_t{1} << 30;
  char *pool = allocateNoise(9 * giga);
  size_t widest = 0;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<char>();
  REQUIRE(cudaDeviceGetTexture1DLinearMaxWidth(&widest, &format, 0));
  readsAt<char>(pool, 0, widest);
  readsAt<char>(pool, 1, widest);
  readsAt<char>(pool, 3, 4 * giga + 5);
  readsAt<float>(pool, 4, 2 * giga + 7);
  readsAt<float>(pool, 0, widest);
  readsAt<uint4>(pool, 16, giga / 2);
  readsAt<Rgb>(pool, 7, giga);
  readsAt<char>(pool, 7 * giga + 9, 1000);
  REQUIRE(cudaFree(pool));
}

#ifndef SIMULATED

__device__ char deviceGlobal[2][5000];

void readsEveryKindOfMemory() {
  char *managed = nullptr, *pinned = nullptr, *pooled = nullptr;
  void *global = nullptr;
  REQUIRE(cudaMallocManaged(&managed, 10000));
  REQUIRE(cudaMallocHost(&pinned, 10000));
  REQUIRE(cudaMallocAsync(&pooled, 10000, nullptr));
  REQUIRE(cudaGetSymbolAddress(&global, deviceGlobal));
  for (char *memory : {managed, pinned, pooled, static_cast<char *>(global)}) {
    fillWithNoise<<<4, 256>>>(memory, 10000);
    readsAt<char>(memory, 1, 9999);
  }
  REQUIRE(cudaFree(managed));
  REQUIRE(cudaFreeHost(pinned));
  REQUIRE(cudaFreeAsync(pooled, nullptr));
}

template <typename Function> Function *driverCall(const char *name) {
  void *address = nullptr;
#if CUDART_VERSION >= 13000
  REQUIRE(cudaGetDriverEntryPointByVersion(name, &address, 12000,
                                           cudaEnableDefault));
#else
  REQUIRE(cudaGetDriverEntryPoint(name, &address, cudaEnableDefault));
#endif
  return reinterpret_cast<Function *>(address);
}
#define DRIVER(name, ...)                                                      \
  EXPECT(driverCall<decltype(name)>(#name)(__VA_ARGS__) == CUDA_SUCCESS)

/// As in a pool that grows in place.
void readsAcrossMappings() {
  CUmemAllocationProp properties = {};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  const size_t page = size_t{2} << 20;
  CUdeviceptr start = 0;
  DRIVER(cuMemAddressReserve, &start, 4 * page, 0, 0, 0);
  for (size_t i = 0; i < 2; ++i) {
    CUmemGenericAllocationHandle memory = 0;
    DRIVER(cuMemCreate, &memory, page, &properties, 0);
    DRIVER(cuMemMap, start + i * page, page, 0, memory, 0);
    DRIVER(cuMemRelease, memory);
  }
  const CUmemAccessDesc access = {properties.location,
                                  CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  DRIVER(cuMemSetAccess, start, 2 * page, &access, 1);
  char *pool = nullptr;
  memcpy(static_cast<void *>(&pool), &start, sizeof start);
  fillWithNoise<<<64, 256>>>(pool, 2 * page);
  readsAt<int>(pool, page - 1000, 5000);
  DRIVER(cuMemUnmap, start, 2 * page);
  DRIVER(cuMemAddressFree, start, 4 * page);
}

#endif

__global__ void walk(TextureIterator<uchar3> first,
                     TextureIterator<uchar3> last) {
  TextureIterator<uchar3> it = first;
  tally(holdsNoise(*it++, 0));
  tally(holdsNoise(*++it, 6));
  tally(it->y == noise(7));
  tally(holdsNoise(*it--, 6));
  tally(holdsNoise(*--it, 0));
  tally(it == first);
  tally(holdsNoise(*(last - 1), 27) && holdsNoise((4 + first)[-2], 6));
  tally(last - first == 10 && first < last && last > first && first != last);
  tally(first <= it && first >= it && !(last <= first) && !(first >= last));
}

void isRandomAccess(const char *pool) {
  const TextureRange<uchar3> range(reinterpret_cast<const uchar3 *>(pool), 10);
  walk<<<1, 1>>>(range.begin(), range.end());
  EXPECT(mismatches() == 0);
}

void refuses(const void *pointer, size_t count) {
  const TextureRange<int> range(static_cast<const int *>(pointer), count);
  EXPECT(range.status() == cudaErrorInvalidValue);
  EXPECT(cudaGetLastError() == cudaErrorInvalidValue);
  EXPECT(range.begin() == range.end());
}

void refusesBadInput(const char *pool, size_t bytes) {
  const int onHost[4] = {};
  refuses(onHost, 4);
  refuses(nullptr, 4);
  refuses(pool + 2, 4);
  refuses(pool + 4, bytes / 4);
  refuses(pool, ~size_t{0});
  EXPECT(TextureRange<int>(nullptr, 0).status() == cudaSuccess);
}

void bindsAsCubDid(char *pool, size_t bytes) {
  TextureIterator<double, int> items;
  EXPECT(items.UnbindTexture() == cudaSuccess);
  EXPECT(items.BindTexture(static_cast<double *>(nullptr), 800) == cudaSuccess);
  EXPECT(items.BindTexture(reinterpret_cast<const long long *>(pool + 8),
                           800) == cudaSuccess);
  compare<<<1, 64>>>(items, 100, 8);

  // A copy keeps its binding through a rebind, and through a failed one.
  TextureIterator<double, int> earlier = items;
  EXPECT(items.BindTexture(pool, 800, 70) == cudaSuccess);
  EXPECT(items.BindTexture(pool + 1, 800) == cudaErrorInvalidValue);
  EXPECT(cudaGetLastError() == cudaErrorInvalidValue);
  compare<<<1, 64>>>(items, 100, 70 * sizeof(double));
  compare<<<1, 64>>>(earlier, 100, 8);
  EXPECT(earlier.UnbindTexture() == cudaSuccess);
  EXPECT(items.UnbindTexture() == cudaSuccess);

  EXPECT(items.BindTexture(pool + 80, ~size_t{0}) == cudaSuccess);
  compare<<<8, 256>>>(items, bytes / 8 - 10, 80);
  EXPECT(items.UnbindTexture() == cudaSuccess);
  EXPECT(mismatches() == 0);
}

__global__ void dawdle() {
  for (const long long start = clock64(); clock64() - start < 100000000;) {
  }
}

void churn(const char *pool, size_t binds) {
  for (size_t i = 1; i <= binds; ++i)
    REQUIRE(TextureRange<char>(pool + 4096, i).status());
}

void keepsObjectsWhileTheyAreNeeded(const char *pool) {
  TextureRange<char> kept;
  kept = TextureRange<char>(pool, 999);
  // Neither a view nor a second unbind may end another's binding.
  kept.begin().UnbindTexture();
  TextureIterator<char> twin;
  REQUIRE(twin.BindTexture(pool, 999));
  for (int i = 0; i < 2; ++i)
    TextureIterator<char>(twin).UnbindTexture();

  cudaStream_t stream = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  dawdle<<<1, 1, 0, stream>>>();
  compare<<<4, 256, 0, stream>>>(TextureRange<char>(pool + 5, 777).begin(), 777,
                                 5);
  churn(pool, 10000);
  compare<<<4, 256>>>(kept.begin(), 999, 0);
  EXPECT(mismatches() == 0);
  EXPECT(liveObjects() < 3000);
  REQUIRE(cudaStreamDestroy(stream));
}

void survivesNeverUnbinding(const char *pool) {
  TextureIterator<char> items;
  for (size_t i = 0; i < 100000; ++i)
    REQUIRE(items.BindTexture(pool, i % 100 + 1));

  REQUIRE(items.BindTexture(pool, 556));
  EXPECT(liveObjects() < 3000);
  churn(pool, 3000);
  compare<<<4, 256>>>(items, 556, 0);
  EXPECT(mismatches() == 0);
}

void outlivesAReset() {
  const TextureRange<char> before(allocateNoise(1000), 1000);
  REQUIRE(cudaDeviceReset());
  char *memory = allocateNoise(1000);
  readsAt<char>(memory, 0, 1000);
  REQUIRE(cudaFree(memory));
}

} // namespace

/// Any argument leaves out what is too slow for a sanitizer or a CPU.
int main(int argc, char **) {
  const bool isThorough = argc == 1;
  outlivesAReset();
  const size_t bytes = 1 << 20;
  char *pool = allocateNoise(bytes);
  readsAnywhere<char>(pool);
  readsAnywhere<__half>(pool);
  readsAnywhere<float>(pool);
  readsAnywhere<double>(pool);
  readsAnywhere<float3>(pool);
  readsAnywhere<cuDoubleComplex>(pool);
  readsAnywhere<Rgb>(pool);
  readsAnywhere<Particle>(pool);
  isRandomAccess(pool);
#ifndef SIMULATED
  readsEveryKindOfMemory();
  readsAcrossMappings();
#endif
  refusesBadInput(pool, bytes);
  bindsAsCubDid(pool, bytes);
  if (isThorough) {
    keepsObjectsWhileTheyAreNeeded(pool);
    readsPastTheWidestTexture();
    survivesNeverUnbinding(pool);
  }
  return verdict();
}
