// The headers compile together and without a warning as C++11 and later, among
// the macros and the using-directives of old programs.
// REQUIRES: cuda-13
// RUN: %nvcc -G -std=c++11 %strict -c %s -o %t.o
// RUN: %nvcc -std=c++20 %strict -c %s -o %t.o
// RUN: %if cuda-11 %{ %nvcc11 -std=c++11 %strict -c %s -o %t.o %}
// RUN: %if cuda-11 %{ %nvcc11 -std=c++14 %strict -c %s -o %t.o %}
// RUN: %if cuda-12 %{ %nvcc12 -std=c++11 %strict -c %s -o %t.o %}

#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))

#include <cufetch/legacy.cuh>
#include <cufetch/load.cuh>
#include <cufetch/store.cuh>
#include <cufetch/texture_iterator.cuh>

using namespace std;
using namespace cufetch;

#if __cplusplus >= 201402L
static_assert(is_same<thrust::iterator_system<TextureIterator<int>>::type,
                      thrust::device_system_tag>::value,
              "Thrust must run on the device");
#endif
#if __cplusplus >= 202002L
static_assert(random_access_iterator<TextureIterator<float3>>);
#endif
static_assert(is_trivially_copyable<TextureIterator<float3>>::value,
              "kernels take it by value");
static_assert(!is_copy_constructible<TextureRange<int>>::value, "one owner");

struct OnlyOnDevice {
  __device__ short operator[](int index) const {
    return static_cast<short>(index);
  }
};

template <typename T, int Items> __device__ void useTiles(T *data, int valid) {
  __shared__ typename BlockLoad<T, 8, Items, 2, 2>::TempStorage storage;
  T items[Items];
  BlockLoad<T, 8, Items, 2, 2>(storage).Load(data, items, valid, 0);
  WarpStore<T, Items, 4>().Store(data, items, static_cast<size_t>(valid));
  WarpLoad<T, Items>().Load(OnlyOnDevice(), items);
  BlockStore<T, 32, Items>().Store(assumeAligned<16>(data), items);
}

__global__ void useEverything(short *small, double *large, volatile int *flag,
                              TextureIterator<float3> points) {
  useTiles<short, 1>(small, *flag);
  useTiles<short, 8>(small, *flag);
  useTiles<double, 9>(large, *flag);
  threadStore<STORE_VOLATILE>(flag, threadLoad<LOAD_VOLATILE>(flag) +
                                        threadLoad(small));
  threadStore<STORE_CG>(large,
                        min(points->x, threadLoad<LOAD_DEFAULT>(points + 1).y));
}

cudaError_t launch(float3 *points, short *small) {
  short items[8];
  loadBlocked(0, small, items, 3, 0);
  storeBlocked(0, small, items);
  const TextureRange<float3> range(points, 2);
  useEverything<<<1, 32>>>(small, nullptr, nullptr, range.begin());
  TextureIterator<const char, int> bytes;
  return bytes.BindTexture(points, 24) ? range.status() : bytes.UnbindTexture();
}
