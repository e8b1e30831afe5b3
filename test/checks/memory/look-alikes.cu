// Code that resembles a fault, or whose obvious fix would do harm.

// RUN: rm -rf %t && mkdir %t && sed 's| *//.*||' %s > %t/main.cu && cd %t
// RUN: not cuda-tidy --root=. main.cu -- -arch=sm_90 | FileCheck %s --implicit-check-not=warning:

#ifdef __HIP_PLATFORM_AMD__
namespace tiles = hipcub;
#else
#include <cub/block/block_load.cuh>
namespace tiles = cub;
#endif

// PTX writes through an address that was a pointer to const on the way.
__device__ unsigned sharedAddress(const void *at) { return __cvta_generic_to_shared(at); }
__device__ void loadAhead(int *stage, const int *from) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(sharedAddress(stage)), "l"(from));
}
__device__ void loadSignal(long *barrier) {
  asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(unsigned(__cvta_generic_to_shared(barrier))));
}
__device__ int loadStaged(int *stage) {
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'loadStaged' only reads through 'stage'
  int item;
  asm("ld.shared.s32 %0, [%1];" : "=r"(item) : "r"(unsigned(__cvta_generic_to_shared(stage))));
  return item;
}

// A short loop reads only the words that it counts.
struct Queue { int tail, limits[2]; };
template <int Count> __device__ int total(const int *words) {
  int sum = 0;
  for (int i = 0; i < Count; ++i)
    sum += __ldg(words + i);
  return sum;
}
__global__ void push(char *memory, int rounds, int *out) {
  Queue *queue = (Queue *)(memory + 64 * blockIdx.x);
  int *items = (int *)(queue + 1);
  for (int round = threadIdx.x; round < rounds; round += blockDim.x) {
    items[round] = ++queue->tail;
    *out += total<2>(queue->limits);
  }
}
__global__ void rereads(Queue *queue, int *out) {
  queue->limits[1] = 3;
  for (int i = 0; i < 2; ++i)
    out[i] = __ldg(queue->limits + i);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [cuda-const-unsafe-load]
}

// The runtime has no place in a HIP build.
__global__ void partial(const int *in, int *out, int count) {
  using Tile = tiles::BlockLoad<int, 64, 4, tiles::BLOCK_LOAD_VECTORIZE>;
  __shared__ Tile::TempStorage storage;
  int items[4];
  Tile(storage).Load(in, items, count, 0);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [cuda-unvectorized-load]
  // CHECK: note: 'cufetch::BlockLoad' would use vectors here
  *out = items[1];
}

template <class Spare> __device__ int fetch(const int *at) { return __ldg(at); }
// CHECK: :[[@LINE-1]]:{{.*}} warning: no call can select 'fetch'
template <class Cursor> __device__ int fetch(Cursor at) { return *at; }
__global__ void both(const int *in, int *out) {
  out[0] = fetch(in);
  // CHECK-NOT: :[[@LINE-1]]:{{.*}} note:
  out[1] = fetch(out + 2);
  // CHECK: :[[@LINE-1]]:{{.*}} note: this call passes a pointer to non-const, and so misses it even after the fix
}
