// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %python %source_root/test/checks/Inputs/marks.py cuda-divergent-sync %s EarlyExits
// RUN: %python %source_root/test/checks/Inputs/marks.py cuda-divergent-sync %s

#include <cooperative_groups.h>
constexpr unsigned All = ~0U;

__global__ void guarded(float *cells, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    cells[i] += 1;
    __syncthreads(); // finds: barrier
  }
  __syncthreads();
}
__device__ void meet() { cooperative_groups::this_thread_block().sync(); }
__global__ void throughHelper(float *cells) {
  if (threadIdx.x % 2)
    meet(); // finds: barrier
  cells[threadIdx.x] = 0;
}
__global__ void byData(float *cells) {
  if (cells[threadIdx.x] > 0.5f)
    __syncthreads(); // finds: barrier
  cells[threadIdx.x] = 0;
}
__global__ void skipsAhead(float *cells, int steps) {
  for (int step = 0; step < steps; ++step) {
    cells[threadIdx.x] += 1;
    if (threadIdx.x >= 64)
      continue;
    __syncthreads(); // finds: barrier
  }
}
__device__ void returnsEarly(int limit) {
  if (threadIdx.x >= limit)
    return;
  __syncthreads(); // finds: barrier
}
__global__ void goesOn(float *cells) {
  returnsEarly(40);
  __syncthreads();
}
__device__ float warpSum(float x, int width = 32) {
  for (int step = 16; step > 0; step /= 2)
    x += __shfl_down_sync(All, x, step, width);
  return x;
}
__global__ void raggedWarp(float *cells, int n) {
  float x = 0;
  if (threadIdx.x < n)
    x = warpSum(cells[threadIdx.x]); // finds: warp
  cells[threadIdx.x] = x;
}
__global__ void masksAndWidths(int *cells) {
  cells[0] = __ballot_sync(0xfffffffe, 1);          // finds: mask
  cells[1] = __shfl_sync(All, cells[1], 0, 12);     // finds: width
  cells[2] = __shfl_xor_sync(All, cells[2], 1, 64); // finds: width
}

// These count only with the option: a thread that has left is not waited for.
__global__ void returns(float *cells, int n) {
  if (threadIdx.x >= n)
    return;
  __syncthreads(); // with EarlyExits: barrier
  cells[threadIdx.x] = 0;
}
__global__ void fallsOffTheEnd(float *cells, int n) {
  if (threadIdx.x < n) {
    __syncthreads(); // with EarlyExits: barrier
    cells[threadIdx.x] = 0;
  }
}

// All that follows must stay quiet.
__global__ void bothSides(float *cells) {
  if (threadIdx.y == 0)
    __syncthreads();
  else
    __syncthreads();
  cells[threadIdx.x] = 0;
}
__global__ void otherSideInPtx(float *cells) {
  if (threadIdx.x < 32)
    asm volatile("bar.sync 0;");
  else
    __syncthreads();
  cells[threadIdx.x] = 0;
}
__global__ void sameForTheBlock(float *cells, const int *counts, int n) {
  for (int i = 0; i < counts[blockIdx.x]; ++i)
    __syncthreads();
  for (int start = blockIdx.x * blockDim.x; start < n; start += blockDim.x * gridDim.x)
    __syncthreads();
  if (__syncthreads_or(cells[threadIdx.x] > 0))
    __syncthreads();
  cells[threadIdx.x] = 0;
}
__global__ void evenTrips(float *cells) {
  for (int i = threadIdx.x; i < 4096; i += blockDim.x)
    __syncthreads();
  cells[threadIdx.x] = 0;
}
__global__ void knownCount(float *cells, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    __syncthreads();
  cells[threadIdx.x] = 0;
}
void launchKnown(float *cells) { knownCount<<<1, 128>>>(cells, 256); }
__global__ void wholeBlockFits(float *cells) {
  if (threadIdx.x < 64)
    __syncthreads();
  cells[threadIdx.x] = 0;
}
void launchFitting(float *cells) { wholeBlockFits<<<1, dim3(64)>>>(cells); }
__global__ void wholeWarps(float *cells, const int *lengths, int rows) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  float x = 0;
  if (row < rows && lengths[row] > 0)
    x = warpSum(cells[threadIdx.x]);
  cells[threadIdx.x] = x;
}
__global__ void fittingMasks(float *cells, int n) {
  float x = cells[threadIdx.x];
  const unsigned present = __ballot_sync(All, threadIdx.x < n);
  if (threadIdx.x < n)
    x += __shfl_down_sync(present, x, 1);
  if (threadIdx.x % 32 < 16)
    x += __shfl_xor_sync(0xffff, x, 1);
  x += __shfl_xor_sync(0xffU << (threadIdx.x & 24), x, 1, 8);
  if (x > 0)
    x += __popc(__ballot_sync(__activemask(), 1));
  cells[threadIdx.x] = x;
}
__global__ void broadcastFirst(float *cells) {
  if (__shfl_sync(All, cells[threadIdx.x], 0) > 0)
    __syncwarp();
  cells[threadIdx.x] = 0;
}
template <int BlockSize> __global__ void smallBlock(float *cells) {
  cells[threadIdx.x] = __shfl_down_sync((1U << BlockSize) - 1, cells[threadIdx.x], 1);
}
template __global__ void smallBlock<8>(float *);
__global__ void warpPerRow(float *cells, int rows) {
  float x = 0;
  if (threadIdx.y < rows)
    x = warpSum(cells[threadIdx.x]);
  cells[threadIdx.x] = x;
}
template <int Way> __global__ void shownRound(float *cells, int n) {
  if (Way == 3)
    __builtin_assume(n % 32 == 0);
  float x = 0;
  if (threadIdx.x < n)
    x = warpSum(1);
  cells[threadIdx.x] = x;
}
void launchRound(float *cells, int a, int b, int c, int d) {
  shownRound<0><<<1, a>>>(cells, a);
  shownRound<1><<<1, 256>>>(cells, (b + 31) / 32 * 32);
  if (c % 32 == 0)
    shownRound<2><<<1, 256>>>(cells, c);
  shownRound<3><<<1, 256>>>(cells, d);
}
__global__ void widestFirst(float *cells, int lanes) {
  for (int width = 64; width > 1; width /= 2)
    if (width <= lanes)
      *cells += __shfl_xor_sync(All, *cells, width / 2, width);
}
void launchNarrow(float *cells) { widestFirst<<<1, 32>>>(cells, 32); }
__global__ void halfAWarp(float *cells) { *cells = __shfl_xor_sync(0xffff, *cells, 1, 16); }
__global__ void ownStore(int *trips) {
  trips[threadIdx.x] = 4;
  for (int i = 0; i < trips[threadIdx.x]; ++i)
    __syncthreads();
  trips[threadIdx.x] = 0;
}

__global__ void boundIsProduct(float *cells, int rows, int columns) {
  if (blockIdx.x * blockDim.x + threadIdx.x < rows * columns)
    __syncthreads(); // finds: barrier
  cells[threadIdx.x] = 1;
}
__global__ void blockIsProduct(float *cells, int rows, int columns) {
  if (threadIdx.x < rows * columns)
    __syncthreads();
  cells[threadIdx.x] = 1;
}
void launchProduct(float *cells, int rows, int columns) { blockIsProduct<<<1, rows * columns>>>(cells, rows, columns); }
__global__ void givenWarpSize(float *cells, int warp_size) {
  float sum = cells[threadIdx.x];
  if (threadIdx.x < warp_size)
    sum += __shfl_down_sync(~0u, sum, 1);
  cells[threadIdx.x] = sum;
}
__global__ void askedWarpSize(float *cells, int lanes) {
  float sum = cells[threadIdx.x];
  if (threadIdx.x < lanes)
    sum += __shfl_down_sync(~0u, sum, 1);
  cells[threadIdx.x] = sum;
}
void launchAsked(float *cells, const cudaDeviceProp &card) { askedWarpSize<<<1, 128>>>(cells, card.warpSize); }
__global__ void rowsOfBatch(float *cells, int batch, int rows) {
  for (int row = threadIdx.x / 32; row < batch * rows; row += blockDim.x / 32) {
    cells[row] = 1;
    __syncthreads();
  }
}

// A count that a caller of the launching function rounds.
__global__ void inThousands(float *cells, int count) {
  for (int i = threadIdx.x; i < count; i += 256) {
    cells[i] = 0;
    __syncthreads();
  }
}
static void launchThousands(float *cells, int count) { inThousands<<<1, 256>>>(cells, count); }
void scaleThousands(float *cells, int count) {
  count *= 1024;
  launchThousands(cells, count);
}

// Other ways in which the host sees to a count.
struct Row { float *cells; int width, spare; };
template <int Tag> __global__ void sumRow(Row row) {
  for (int i = threadIdx.x; i < row.width; i += blockDim.x)
    row.cells[i] = __shfl_xor_sync(~0u, row.cells[i], 1);
  row.cells[threadIdx.x] += 1;
}
__global__ void sumSpare(Row row) {
  for (int i = threadIdx.x; i < row.spare; i += blockDim.x)
    row.cells[i] = __shfl_xor_sync(~0u, row.cells[i], 1); // finds: warp
  row.cells[threadIdx.x] += 1;
}
void testField(Row row) {
  if (row.width % 32)
    return;
  sumRow<0><<<1, 128>>>(row);
  sumSpare<<<1, 128>>>(row);
}
void listWidths(float *cells, int width) {
  if (width != 64 && width != 128)
    return;
  const Row row = {cells, width, 0};
  sumRow<1><<<1, 128>>>(row);
}
template <int Tag> __global__ void sumCount(float *cells, int count) {
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    cells[i] = __shfl_xor_sync(~0u, cells[i], 1);
  cells[threadIdx.x] += 1;
}
struct Tensor { long size(int axis) const; };
void testElsewhere(float *cells, const Tensor &tensor, int hidden, int width) {
  if (tensor.size(1) % 32 || hidden % 256 || width % 32)
    return;
  const int columns = tensor.size(1);
  sumCount<0><<<1, 128>>>(cells, columns);
  sumCount<1><<<1, 128>>>(cells, hidden / 8);
  const auto kernel = sumCount<2>;
  kernel<<<1, 128>>>(cells, width);
  cudaLaunchConfig_t config = {1, 128};
  cudaLaunchKernelEx(&config, sumCount<3>, cells, width);
}
struct Layer {
  int width;
  explicit Layer(int least) : width((least + 31) / 32 * 32) {}
  void run(float *cells) { sumCount<4><<<1, 128>>>(cells, width); }
};
