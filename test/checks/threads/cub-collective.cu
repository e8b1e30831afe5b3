// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %python %source_root/test/checks/Inputs/marks.py cuda-cub-collective %s
// RUN: not cuda-tidy --root=. --only cuda-cub-collective --fix --unsafe-fixes main.cu -- -arch=sm_90 -std=c++17
// RUN: FileCheck %s --check-prefix=FIXED < main.cu
// RUN: %nvcc -arch=sm_90 -std=c++17 -ptx main.cu

#include <cub/block/block_load.cuh>
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cuda_fp16.h>
using Reduce = cub::BlockReduce<int, 128>;
using Scan = cub::BlockScan<int, 128>;

__global__ void oneObject(int *cells) {
  __shared__ Scan::TempStorage storage;
  Scan scan(storage);
  int a = cells[threadIdx.x], b = a;
  scan.InclusiveSum(a, a);
  scan.ExclusiveSum(b, b); // finds: reused-storage
  // FIXED: scan.InclusiveSum(a, a);
  // FIXED-NEXT: __syncthreads();
  // FIXED-NEXT: scan.ExclusiveSum(b, b);
  cells[threadIdx.x] = a + b;
}
template <class Sum> __device__ int add(typename Sum::TempStorage &storage, int x) { return Sum(storage).Sum(x); }
__global__ void givenToHelper(int *cells, int rows) {
  extern __shared__ __align__(16) char bytes[];
  int total = 0;
  while (rows-- > 0)
    total += add<Reduce>(reinterpret_cast<Reduce::TempStorage &>(bytes), cells[rows]); // finds: reused-storage
  if (threadIdx.x == 0)
    *cells = total;
}
__global__ void ownStorage(int *cells) {
  const int a = Reduce().Sum(cells[threadIdx.x]);
  const int b = Reduce().Sum(a); // finds: reused-storage
  if (threadIdx.x == 0)
    *cells = a + b;
}
__global__ void notShared(int *cells) {
  Scan::TempStorage storage; // finds: private-storage
  // FIXED: __shared__ Scan::TempStorage storage;
  Scan(storage).InclusiveSum(cells[threadIdx.x], cells[threadIdx.x]);
}
__global__ void everyThreadAdds(float *cells, int *total) {
  __shared__ Reduce::TempStorage storage;
  const int sum = Reduce(storage).Sum(threadIdx.x);
  atomicAdd(total, sum);                             // finds: partial-result
  cells[threadIdx.x] *= rsqrtf(float(sum) / 128);    // finds: partial-result
  if (sum > 0)
    cells[threadIdx.x] = 0;                          // finds: partial-result
}
__global__ void everyLaneStores(int *cells) {
  __shared__ cub::WarpReduce<int>::TempStorage storage[4];
  cells[threadIdx.x] = cub::WarpReduce<int>(storage[threadIdx.x / 32]).Sum(1); // finds: partial-result
}
__global__ void initialised(int *cells) {
  Scan::TempStorage zeroed{}; // finds: private-storage
  // FIXED: {{^}}  Scan::TempStorage zeroed{};
  Scan(zeroed).InclusiveSum(*cells, *cells);
}

// All that follows must stay quiet.
__device__ int sharedSum(int x) {
  __shared__ Reduce::TempStorage storage;
  __shared__ int result;
  const int sum = Reduce(storage).Sum(x);
  if (threadIdx.x == 0)
    result = sum;
  __syncthreads();
  return result;
}
__global__ void barrierInCallee(int *cells) {
  cells[threadIdx.x] = sharedSum(1) + sharedSum(2);
}
__global__ void eitherOne(int *cells, bool inclusive) {
  __shared__ Scan::TempStorage storage;
  if (inclusive)
    Scan(storage).InclusiveSum(cells[threadIdx.x], cells[threadIdx.x]);
  if (!inclusive)
    Scan(storage).ExclusiveSum(cells[threadIdx.x], cells[threadIdx.x]);
}
__global__ void barrierFromSecondTrip(int *cells, int rows) {
  __shared__ Scan::TempStorage storage;
  for (int row = 0; row < rows; ++row) {
    if (row > 0)
      __syncthreads();
    Scan(storage).InclusiveSum(cells[row], cells[row]);
  }
}
__global__ void twoInAStruct(int *cells, int rows) {
  __shared__ struct { Scan::TempStorage first, second; } storage;
  for (int row = 0; row < rows; ++row) {
    Scan(storage.first).InclusiveSum(cells[row], cells[row]);
    Scan(storage.second).InclusiveSum(cells[row], cells[row]);
  }
}
__global__ void alternating(int *cells, int rows) {
  __shared__ Scan::TempStorage storage[2];
  for (int row = 0; row < rows; ++row)
    Scan(storage[row % 2]).InclusiveSum(cells[row], cells[row]);
}
__global__ void needsNoStorage(int *cells) {
  using Load = cub::BlockLoad<int, 128, 2, cub::BLOCK_LOAD_STRIPED>;
  Load::TempStorage unused;
  cub::WarpReduce<int>::TempStorage alsoUnused;
  int items[2];
  Load(unused).Load(cells, items);
  Load(unused).Load(cells + 256, items);
  const int sum = cub::WarpReduce<int>(alsoUnused).Sum(items[0]);
  if (threadIdx.x % 32 == 0)
    cells[threadIdx.x] = sum;
}
__global__ void passedOn(int *cells) {
  __shared__ cub::WarpReduce<int>::TempStorage storage;
  const int sum = cub::WarpReduce<int>(storage).Sum(1);
  cells[threadIdx.x] = __shfl_sync(~0U, sum, 0) + (threadIdx.x == 0 ? sum : 0);
}
__global__ void othersLeave(int *cells) {
  __shared__ Reduce::TempStorage storage;
  const int sum = Reduce(storage).Sum(1);
  if (threadIdx.x != 0)
    return;
  *cells = sum;
}
__global__ void testedAfterwards(int *cells) {
  __shared__ Reduce::TempStorage storage;
  const int sum = Reduce(storage).Sum(1);
  if (sum > 0 && !threadIdx.x)
    *cells = sum;
}
__global__ void aggregate(int *cells) {
  __shared__ Scan::TempStorage storage;
  int own, all;
  Scan(storage).InclusiveSum(1, own, all);
  cells[threadIdx.x] = own + all;
}
__global__ void oneTrip(int *cells, int n) {
  __shared__ Scan::TempStorage storage;
  for (int start = 0; start < n; start += 128)
    Scan(storage).InclusiveSum(cells[start], cells[start]);
}
void launchOneTrip(int *cells) { oneTrip<<<1, 128>>>(cells, 100); }

using Exchange = cub::BlockExchange<int, 128, 4>;
__global__ void eachWarpItsPart(int (*cells)[4]) {
  __shared__ Exchange::TempStorage storage;
  Exchange(storage).BlockedToWarpStriped(cells[threadIdx.x], cells[threadIdx.x]);
  __syncwarp();
  Exchange(storage).WarpStripedToBlocked(cells[threadIdx.x], cells[threadIdx.x]);
}
__global__ void acrossWarps(int (*cells)[4]) {
  __shared__ Exchange::TempStorage storage;
  Exchange(storage).BlockedToStriped(cells[threadIdx.x], cells[threadIdx.x]);
  __syncwarp();
  Exchange(storage).WarpStripedToBlocked(cells[threadIdx.x], cells[threadIdx.x]); // finds: reused-storage
}
__global__ void converted(const int *in, __half *out) {
  __shared__ Reduce::TempStorage storage;
  out[threadIdx.x] = __float2half(Reduce(storage).Sum(in[threadIdx.x])); // finds: partial-result
}
__global__ void convertedInFirst(const int *in, __half *out) {
  __shared__ Reduce::TempStorage storage;
  const __half sum = __float2half(Reduce(storage).Sum(in[threadIdx.x]));
  if (threadIdx.x == 0)
    *out = sum;
}
__global__ void variance(const int *in, int *out) {
  __shared__ Reduce::TempStorage storage;
  const int gap = in[threadIdx.x] - Reduce(storage).Sum(in[threadIdx.x]) / 128;
  __syncthreads();
  const int squares = Reduce(storage).Sum(gap * gap); // finds: partial-result
  if (threadIdx.x == 0)
    *out = squares;
}
__global__ void sumOfWarps(const int *in, int *out) {
  __shared__ cub::WarpReduce<int>::TempStorage parts[4];
  __shared__ Reduce::TempStorage storage;
  const int part = cub::WarpReduce<int>(parts[threadIdx.x / 32]).Sum(in[threadIdx.x]);
  const int all = Reduce(storage).Sum(threadIdx.x % 32 == 0 ? part : 0);
  __syncthreads();
  const int again = Reduce(storage).Sum(all, 1);
  if (threadIdx.x == 0)
    *out = again;
}
