// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %python %source_root/test/checks/Inputs/marks.py cuda-shared-race %s
// RUN: not cuda-tidy --root=. --only cuda-shared-race --fix --unsafe-fixes main.cu -- -arch=sm_90 -std=c++17
// RUN: FileCheck %s --check-prefix=FIXED < main.cu
// RUN: %nvcc -arch=sm_90 -std=c++17 -ptx main.cu

#include <cooperative_groups.h>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;

__global__ void mirrored(int *cells) {
  __shared__ int copy[128];
  copy[threadIdx.x] = cells[threadIdx.x];
  cells[threadIdx.x] = copy[127 - threadIdx.x]; // finds: read-after-write
  // FIXED: copy[threadIdx.x] = cells[threadIdx.x];
  // FIXED-NEXT: {{^}}  __syncthreads();
  // FIXED-NEXT: {{^}}  cells[threadIdx.x] = copy[127 - threadIdx.x];
}
template <int Side> __global__ void product(const float *a, const float *b, float *c, int n) {
  __shared__ float left[Side][Side], right[Side][Side];
  float sum = 0;
  for (int start = 0; start < n; start += Side) {
    left[threadIdx.y][threadIdx.x] = a[threadIdx.y * n + start + threadIdx.x];    // finds: write-after-read
    right[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * n + threadIdx.x]; // finds: write-after-read
    __syncthreads();
    for (int k = 0; k < Side; ++k)
      sum += left[threadIdx.y][k] * right[k][threadIdx.x];
  }
  c[threadIdx.y * n + threadIdx.x] = sum;
}
template __global__ void product<16>(const float *, const float *, float *, int);
__device__ void publish(float *slots, float value) { slots[threadIdx.x] = value; }
__device__ float next(const float *slots) { return slots[(threadIdx.x + 1) % blockDim.x]; }
__global__ void throughHelpers(float *cells) {
  extern __shared__ float ring[];
  publish(ring, cells[threadIdx.x]);
  cells[threadIdx.x] = next(ring); // finds: read-after-write
}
__global__ void halving(float *cells) {
  __shared__ float sums[256];
  sums[threadIdx.x] = cells[threadIdx.x];
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half >>= 1)
    if (threadIdx.x < half)
      sums[threadIdx.x] += sums[threadIdx.x + half]; // finds: read-after-write
  __syncthreads();
  *cells = sums[0];
}
__global__ void counterNotReady(int *out) {
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0;
  atomicAdd(&count, 1); // finds: read-after-write
  __syncthreads();
  *out = count;
}
__global__ void counterNotDone(int *out) {
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0;
  __syncthreads();
  atomicAdd(&count, 1);
  if (threadIdx.x == 0)
    *out = count; // finds: read-after-write
}
__global__ void inOneMode(int *cells, int mode) {
  __shared__ struct { int first, rest[64]; } state;
  const cg::thread_block block = cg::this_thread_block();
  if (mode == 2) {
    if (block.thread_rank() == 0)
      state.first = *cells;
    cells[block.thread_rank()] = state.first; // finds: read-after-write
  }
}
__global__ void onlyTheWarpWaits(int *cells) {
  __shared__ int copy[64];
  copy[threadIdx.x] = cells[threadIdx.x];
  __syncwarp();
  cells[threadIdx.x] = copy[threadIdx.x ^ 32]; // finds: read-after-write
}
__device__ void fold(volatile int *sums, int lane) {
  sums[lane] += sums[lane + 16]; // finds: lockstep
  sums[lane] += sums[lane + 8];
}
__global__ void oldReduction(int *cells) {
  __shared__ int sums[64];
  sums[threadIdx.x] = cells[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 32)
    fold(sums, threadIdx.x);
}
__global__ void onlyFenced(float *cells) {
  extern __shared__ float ring[];
  ring[threadIdx.x] = cells[threadIdx.x];
  __syncthreads();
  for (int half = blockDim.x / 2; half; half >>= 1) {
    if (threadIdx.x < half)
      ring[threadIdx.x] += ring[threadIdx.x + half]; // finds: read-after-write
    __threadfence_block();
  }
}

// All that follows must stay quiet.
__global__ void withBarriers(float *cells) {
  __shared__ float sums[256];
  sums[threadIdx.x] = cells[threadIdx.x];
  for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
    __syncthreads();
    if (threadIdx.x < half)
      sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0)
    *cells = sums[0];
}
__device__ void meet() { cg::this_thread_block().sync(); }
__device__ void elsewhere();
template <int How> __global__ void otherBarriers(int *cells) {
  __shared__ int copy[128];
  copy[threadIdx.x] = cells[threadIdx.x];
  if (How == 0)
    meet();
  if (How == 1)
    asm volatile("bar.sync 1, 128;");
  if (How == 2)
    __syncthreads_or(1);
  if (How == 3)
    cg::sync(cg::this_thread_block());
  cells[threadIdx.x] = copy[127 - threadIdx.x];
}
template __global__ void otherBarriers<0>(int *);
template __global__ void otherBarriers<1>(int *);
template __global__ void otherBarriers<2>(int *);
template __global__ void otherBarriers<3>(int *);
__global__ void withinWarps(int *cells) {
  __shared__ int copy[256];
  copy[threadIdx.x] = cells[threadIdx.x];
  __syncwarp();
  cells[threadIdx.x] = copy[threadIdx.x ^ 1];
}
__global__ void oneWarp(int *cells) {
  extern __shared__ int pool[];
  pool[threadIdx.x] = cells[threadIdx.x];
  __syncwarp();
  cells[threadIdx.x] = pool[0];
}
__global__ void ownStrides(float *cells, int n) {
  extern __shared__ float ring[];
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    ring[i] = cells[i];
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    cells[i] = ring[i] * 2;
}
__global__ void regions(float *cells, int n) {
  extern __shared__ float ring[];
  float *second = ring + n;
  ring[threadIdx.x] = cells[threadIdx.x];
  __syncthreads();
  second[threadIdx.x] = ring[threadIdx.x ^ 33];
}
__global__ void swapped(float *cells, int steps) {
  __shared__ float front[128], back[128];
  float *from = front, *to = back;
  from[threadIdx.x] = cells[threadIdx.x];
  __syncthreads();
  for (int step = 0; step < steps; ++step) {
    to[threadIdx.x] = from[127 - threadIdx.x];
    __syncthreads();
    float *spare = from;
    from = to;
    to = spare;
  }
  cells[threadIdx.x] = from[0];
}
__global__ void toggled(float *cells, int steps) {
  __shared__ float stages[2][128];
  int stage = 0;
  while (steps-- > 0) {
    stages[stage][threadIdx.x] = cells[steps];
    __syncthreads();
    cells[threadIdx.x] += stages[stage][127 - threadIdx.x];
    stage ^= 1;
  }
}
__global__ void sameValue(int *out, int n) {
  __shared__ int twice;
  twice = 2 * n;
  out[threadIdx.x] = twice;
}
__global__ void oneThread(int *out) {
  __shared__ int total;
  if (threadIdx.x == 0)
    total = *out;
  out[1] = 0;
  if (threadIdx.x == 0)
    out[2] = total;
}
__global__ void otherModes(int *out, int mode) {
  __shared__ int total;
  if (mode == 0 && threadIdx.x == 0)
    total = 1;
  if (mode == 1)
    out[threadIdx.x] = total;
}
__global__ void onlyAtomics(const int *in, int *out) {
  __shared__ int most;
  if (threadIdx.x == 0)
    most = 0;
  __syncthreads();
  if (in[threadIdx.x] > most)
    atomicMax(&most, in[threadIdx.x]);
  atomicMax(&most, 1);
  __syncthreads();
  *out = most;
}
__global__ void signalled(int *out) {
  __shared__ volatile int ready, value;
  if (threadIdx.x == 0) {
    value = 7;
    __threadfence_block();
    ready = 1;
  }
  while (!ready) {
  }
  out[threadIdx.x] = value;
}
__global__ void alone(int *out) {
  __shared__ int total;
  if (threadIdx.x == 0)
    total = *out;
  out[threadIdx.x] = total;
}
void launchAlone(int *out) { alone<<<8, 1>>>(out); }
__global__ void leftAlready(int *out) {
  __shared__ int total;
  if (threadIdx.x > 0)
    return;
  total = *out;
  out[1] = total;
}
__global__ void producersAndConsumers(int *cells) {
  __shared__ int queue[64];
  if (threadIdx.x < 64) {
    __syncthreads();
    cells[threadIdx.x] = queue[threadIdx.x];
  } else {
    queue[threadIdx.x - 64] = 1;
    __syncthreads();
  }
}
void launchBoth(int *cells) { producersAndConsumers<<<1, 128>>>(cells); }
__global__ void mayBeFlat(int *cells) {
  __shared__ int own[256];
  own[threadIdx.x] = cells[threadIdx.y];
  __syncthreads();
  own[threadIdx.x] += 1;
}
__global__ void oppositeTests(int *out, float scale) {
  __shared__ int total;
  if (scale == 0 && threadIdx.x == 0)
    total = 1;
  if (scale != 0)
    out[threadIdx.x] = total;
}
__global__ void serial(int *out) {
  __shared__ int total;
  total = 0;
  total += *out;
}

// Data chooses the cell.
__global__ void lookedUp(const int *table, const unsigned char *keys, int *out) {
  __shared__ int copy[256];
  copy[threadIdx.x] = table[threadIdx.x];
  out[threadIdx.x] = copy[keys[threadIdx.x]]; // finds: read-after-write
}
__global__ void countedTooEarly(const int *keys, int *out) {
  __shared__ int bins[256];
  bins[threadIdx.x] = 0;
  atomicAdd(&bins[keys[threadIdx.x] & 255], 1); // finds: read-after-write
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}
__global__ void readOutTooEarly(const int *keys, int count, int *out) {
  __shared__ int bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    atomicAdd(&bins[keys[i]], 1);
  out[threadIdx.x] = bins[threadIdx.x]; // finds: read-after-write
}
__global__ void counted(const int *keys, int *out) {
  __shared__ int bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[keys[threadIdx.x]], 1);
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}
__global__ void ownRow(const int *keys, int *out) {
  __shared__ int rows[128][2];
  rows[threadIdx.x][0] = rows[threadIdx.x][1] = 1;
  out[threadIdx.x] = rows[threadIdx.x][keys[threadIdx.x] - 1];
}
__global__ void ownSlot(const int *slots, int *out) {
  __shared__ int cells[256];
  cells[slots[threadIdx.x]] = 1;
  out[threadIdx.x] = cells[slots[threadIdx.x]];
}
__global__ void withinOwnWarp(const int *partners, int *out) {
  __shared__ int cells[256];
  cells[threadIdx.x] = out[threadIdx.x];
  __syncwarp();
  out[threadIdx.x] = cells[partners[threadIdx.x]];
}
__global__ void fromOtherHalf(const int *parents, int *out) {
  __shared__ int cells[256];
  cells[threadIdx.x + 128] = out[threadIdx.x];
  __syncthreads();
  cells[threadIdx.x] = 2;
  out[threadIdx.x] = cells[parents[threadIdx.x]];
}
__global__ void eachFillsAll(const int *table, const int *keys, int *out) {
  __shared__ int copy[4];
  for (int i = 0; i < 4; ++i)
    copy[i] = table[i];
  out[threadIdx.x] = copy[keys[threadIdx.x]];
}

// What is read may be thrown away.
__global__ void onlyFirstUses(int *out) {
  __shared__ int total;
  if (threadIdx.x == 0)
    total = *out;
  __syncthreads();
  const int old = total;
  if (threadIdx.x == 0)
    total = old + 1;
  __syncthreads();
  out[threadIdx.x] = total;
}
__global__ void allUse(int *out) {
  __shared__ int total;
  if (threadIdx.x == 0)
    total = *out;
  __syncthreads();
  const int old = total;
  if (threadIdx.x == 0)
    total = old + 1; // finds: write-after-read
  out[threadIdx.x] = old;
}

// The caller may keep the count within a warp.
__global__ void fewItems(int *cells, int count) {
  __shared__ int copy[256];
  if (threadIdx.x < count)
    copy[threadIdx.x] = cells[threadIdx.x];
  __syncwarp();
  if (threadIdx.x < count)
    cells[threadIdx.x] = copy[0];
}
__global__ void manyItems(int *cells, int count) {
  __shared__ int copy[256];
  if (threadIdx.x < count)
    copy[threadIdx.x] = cells[threadIdx.x];
  __syncwarp();
  if (threadIdx.x < count)
    cells[threadIdx.x] = copy[0]; // finds: read-after-write
}
__global__ void launchedAsWarp(int *cells) {
  __shared__ int copy[256];
  copy[threadIdx.x] = cells[threadIdx.x];
  __syncwarp();
  cells[threadIdx.x] = copy[0];
}
template <class Kernel> void launchIn(Kernel kernel, dim3 block, int *cells) { kernel<<<1, block>>>(cells); }
void launchCounts(int *cells, int count) {
  if (count <= 32)
    fewItems<<<1, 256>>>(cells, count);
  manyItems<<<1, 256>>>(cells, 200);
  launchIn(launchedAsWarp, dim3(32), cells);
}

// No caller can ask for more than the array holds, and it may ask for one.
__global__ void __launch_bounds__(128) bestOfRows(const int *in, int *out, int rows, int wanted) {
  __shared__ int best[4];
  for (int row = 0; row < rows; ++row) {
    if (threadIdx.x % 32 == 0)
      best[threadIdx.x / 32] = in[row + threadIdx.x];
    __syncthreads();
    for (int i = threadIdx.x; i < wanted; i += blockDim.x)
      out[row + i] = best[i];
  }
}
__global__ void nextOfSome(int *cells, int count) {
  __shared__ int copy[256];
  if (threadIdx.x < count)
    copy[threadIdx.x] = cells[threadIdx.x];
  if (threadIdx.x + 1 < count)
    cells[threadIdx.x] = copy[threadIdx.x + 1]; // finds: read-after-write
}

// A cell for each warp shows that the block has several.
__device__ float sumOfBlock(float value) {
  __shared__ float parts[32];
  value += __shfl_xor_sync(~0u, value, 16);
  if (threadIdx.x % 32 == 0)
    parts[threadIdx.x / 32] = value;
  __syncthreads();
  return __shfl_xor_sync(~0u, parts[threadIdx.x % 32], 1);
}
__global__ void sumsTwice(float *cells) {
  const float sum = sumOfBlock(cells[threadIdx.x]);
  const float again = sumOfBlock(sum); // finds: write-after-read
  cells[threadIdx.x] = again;
}
__global__ void twoTiles(const float *left, const float *right, float *out, int size) {
  __shared__ float a[16][16], b[16][16];
  float sum = 0;
  for (int start = 0; start < size; start += 16) {
    a[threadIdx.y][threadIdx.x] = left[start + threadIdx.x];  // finds: write-after-read
    b[threadIdx.y][threadIdx.x] = right[start + threadIdx.y]; // finds: write-after-read
    // FIXED: start += 16) {
    // FIXED-NEXT: __syncthreads();
    // FIXED-NEXT: a[threadIdx.y]
    // FIXED-NEXT: b[threadIdx.y]
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      sum += a[threadIdx.y][k] * b[k][threadIdx.x];
  }
  *out = sum;
}
__global__ void copiedIndex(float *cells) {
  __shared__ float first[32][33], second[32][33];
  const dim3 at = threadIdx, own = cooperative_groups::this_thread_block().thread_index();
  first[at.y][at.x] = second[own.y][own.x] = cells[at.x];
  cells[at.x] = first[at.y][at.x] + second[at.y][at.x];
  cells[at.y] = first[at.x][at.y];    // finds: read-after-write
  cells[at.y] = second[own.x][own.y]; // finds: read-after-write
}
template <bool Waits> __device__ float copyAndReverse(const float *cells) {
  __shared__ float stage[256];
  __pipeline_memcpy_async(&stage[threadIdx.x], &cells[threadIdx.x], sizeof(float));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  if (Waits) {
    __syncthreads();
    return stage[255 - threadIdx.x];
  }
  const float own = stage[threadIdx.x];
  return own + stage[255 - threadIdx.x]; // finds: read-after-write
}
__global__ void copiesAhead(float *cells) { cells[threadIdx.x] = copyAndReverse<true>(cells) + copyAndReverse<false>(cells); }
__global__ void withinGroup(float *cells, int group) {
  __shared__ float stage[256];
  stage[threadIdx.x] = cells[threadIdx.x];
  __syncwarp();
  cells[threadIdx.x] = stage[threadIdx.x / group * group];
}
__global__ void oneWarpAlone(float *cells) {
  __shared__ float stage[256];
  stage[threadIdx.x] = cells[threadIdx.x];
  __syncwarp();
  cells[threadIdx.x] = stage[threadIdx.x + 32 < blockDim.x ? threadIdx.x + 32 : 0];
}
void launchGroups(float *cells, bool isNarrow) {
  withinGroup<<<1, 256>>>(cells, isNarrow ? 8 : 32);
  [&] { oneWarpAlone<<<1, 32>>>(cells); }();
}

// Some data passes a test.
__global__ void countsPositive(const float *cells, int *total) {
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0;
  __syncthreads();
  if (cells[threadIdx.x] > 0)
    atomicAdd(&count, 1);
  if (threadIdx.x == 0)
    *total = count; // finds: read-after-write
}
__global__ void writesEitherWay(float *cells) {
  __shared__ float stage[256];
  if (cells[threadIdx.x] > 0)
    stage[threadIdx.x] = cells[threadIdx.x];
  else
    stage[threadIdx.x] = 0;
  cells[threadIdx.x] = stage[255 - threadIdx.x]; // finds: read-after-write
}
__device__ float largest(float own) {
  __shared__ float best[256];
  best[threadIdx.x] = own;
  __syncthreads();
  for (unsigned half = 128; half > 0; half /= 2) {
    if (threadIdx.x < half && best[threadIdx.x + half] > best[threadIdx.x])
      best[threadIdx.x] = best[threadIdx.x + half];
    __syncthreads();
  }
  return best[0];
}
__global__ void findsLargest(float *cells) { *cells = largest(cells[threadIdx.x]); }
__global__ void raisesFlag(const float *cells, int *out) {
  __shared__ volatile int isFound;
  if (threadIdx.x == 0)
    isFound = 0;
  __syncthreads();
  if (cells[threadIdx.x] > 0)
    isFound = 1;
  if (!isFound)
    out[threadIdx.x] = 1;
}
