#include "trial.h"
#include <cub/block/block_reduce.cuh>

#define BARRIER EITHER(, __syncthreads())
#define WARP_BARRIER EITHER(, __syncwarp())

__global__ void readsEarly(int *out) {
  __shared__ int cells[64];
  if (threadIdx.x >= 32)
    stall();
  cells[threadIdx.x] = 1234;
  BARRIER;
  out[threadIdx.x] = cells[63 - threadIdx.x];
}
bool readAfterWrite() {
  int *out = zeroed<int>(64);
  readsEarly<<<1, 64>>>(out);
  return finished() && out[0] == 1234;
}

__global__ void writesEarly(int *out) {
  __shared__ volatile int cells[64];
  cells[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x < 32)
    stall();
  out[threadIdx.x] = cells[63 - threadIdx.x];
  BARRIER;
  cells[threadIdx.x] = 2;
}
bool writeAfterRead() {
  int *out = zeroed<int>(64);
  writesEarly<<<1, 64>>>(out);
  return finished() && out[0] == 1;
}

// The rest of a warp waits for lanes that stall, but goes on without those that sleep.
__device__ void fallBehind() {
  for (int nap = 0; nap < 100; ++nap)
    __nanosleep(100000);
}

__global__ void inStep(int *out) {
  __shared__ volatile int cells[32];
  cells[threadIdx.x] = 0;
  __syncwarp();
  if (threadIdx.x >= 16)
    fallBehind();
  cells[threadIdx.x] = 1;
  WARP_BARRIER;
  out[threadIdx.x] = cells[threadIdx.x ^ 16];
}
bool lockstep() {
  int *out = zeroed<int>(32);
  inStep<<<1, 32>>>(out);
  return finished() && out[0] == 1;
}

__global__ void halfWait(int *out) {
  __shared__ volatile int cell;
  if (threadIdx.x == 0)
    cell = 0;
  __syncthreads();
  if (threadIdx.x < 32) {
    EITHER(__syncthreads(), );
    stall();
    cell = 1;
  }
  __syncthreads();
  out[threadIdx.x] = cell;
}
bool partialBarrier() {
  int *out = zeroed<int>(64);
  halfWait<<<1, 64>>>(out);
  return finished() && out[63] == 1;
}

__global__ void halfShuffle(int *cells) {
  int own = cells[threadIdx.x];
  if (EITHER(threadIdx.x < 16, true))
    own = __shfl_down_sync(~0u, own, 16);
  cells[threadIdx.x] = own;
}
bool partialWarp() {
  int *cells = zeroed<int>(32);
  cells[16] = 7;
  halfShuffle<<<1, 32>>>(cells);
  return finished() && cells[0] == 7;
}

__global__ void vote(unsigned *out) { out[threadIdx.x] = __ballot_sync(EITHER(1u << (threadIdx.x ^ 1), ~0u), 1); }
bool shortMask() {
  unsigned *out = zeroed<unsigned>(32);
  vote<<<1, 32>>>(out);
  return finished() && out[31] == ~0u;
}

__global__ void firstOfGroup(int *out) {
  out[threadIdx.x] = EITHER(__shfl_sync(~0u, threadIdx.x, 0, 12), __shfl_sync(~0u, threadIdx.x, threadIdx.x / 12 * 12));
}
bool oddWidth() {
  int *out = zeroed<int>(32);
  firstOfGroup<<<1, 32>>>(out);
  return finished() && out[5] == 0 && out[13] == 12 && out[23] == 12;
}

using Reduce = cub::BlockReduce<int, 128>;
// The first thread adds the warps' sums, and is late to read the third.
struct LateSum {
  __device__ int operator()(int a, int b) const {
    if (a == 32 && b == 32)
      stall();
    return a + b;
  }
};
__global__ void twice(int *out) {
  __shared__ Reduce::TempStorage storage;
  const int first = Reduce(storage).Reduce(1, LateSum());
  BARRIER;
  const int second = Reduce(storage).Reduce(100, LateSum());
  if (threadIdx.x == 0)
    *out = first + second;
}
bool reusedStorage() {
  int *out = zeroed<int>(1);
  twice<<<1, 128>>>(out);
  return finished() && *out == 128 * 101;
}

__global__ void apart(int *out) {
  EITHER(, __shared__) Reduce::TempStorage storage;
  const int sum = Reduce(storage).Sum(int(threadIdx.x));
  if (threadIdx.x == 0)
    *out = sum;
}
bool privateStorage() {
  int *out = zeroed<int>(1);
  apart<<<1, 128>>>(out);
  return finished() && *out == 127 * 64;
}

__global__ void inLastThread(int *out) {
  __shared__ Reduce::TempStorage storage;
  const int sum = Reduce(storage).Sum(int(threadIdx.x));
  if (threadIdx.x == EITHER(127, 0))
    *out = sum;
}
bool partialResult() {
  int *out = zeroed<int>(1);
  inLastThread<<<1, 128>>>(out);
  return finished() && *out == 127 * 64;
}

__global__ void setLate(int *cell) {
  stall();
  *cell = 1;
}
__global__ void copy(int *cells) { cells[1] = cells[0]; }
#ifdef CURED
void copyOn(int *cells, cudaStream_t work) { copy<<<1, 1, 0, work>>>(cells); }
void clearOn(int *cell, cudaStream_t work) { cudaMemsetAsync(cell, 0, sizeof(int), work); }
#else
void copyOn(int *cells, cudaStream_t work) { copy<<<1, 1>>>(cells); }
void clearOn(int *cell, cudaStream_t work) { cudaMemsetAsync(cell, 0, sizeof(int)); }
#endif
template <class Step> int afterLateWork(Step step, int index) {
  int *cells = nullptr, result = -1;
  cudaMalloc(&cells, 2 * sizeof(int));
  cudaMemset(cells, 0, 2 * sizeof(int));
  cudaStream_t work;
  cudaStreamCreateWithFlags(&work, cudaStreamNonBlocking);
  // The first step loads its kernel, and that waits.
  step(cells, work);
  cudaDeviceSynchronize();
  setLate<<<1, 1, 0, work>>>(cells);
  step(cells, work);
  if (finished())
    cudaMemcpy(&result, cells + index, sizeof(int), cudaMemcpyDeviceToHost);
  return result;
}
bool droppedAtLaunch() { return afterLateWork(copyOn, 1) == 1; }
bool droppedAtCall() { return afterLateWork(clearOn, 0) == 0; }

int main(int count, char **arguments) {
  return run({{"cuda-shared-race:read-after-write", readAfterWrite},
              {"cuda-shared-race:write-after-read", writeAfterRead},
              {"cuda-shared-race:lockstep", lockstep},
              {"cuda-divergent-sync:barrier", partialBarrier},
              {"cuda-divergent-sync:warp", partialWarp},
              {"cuda-divergent-sync:mask", shortMask},
              {"cuda-divergent-sync:width", oddWidth},
              {"cuda-cub-collective:reused-storage", reusedStorage},
              {"cuda-cub-collective:private-storage", privateStorage},
              {"cuda-cub-collective:partial-result", partialResult},
              {"cuda-dropped-stream:launch", droppedAtLaunch},
              {"cuda-dropped-stream:call", droppedAtCall}},
             count, arguments);
}
