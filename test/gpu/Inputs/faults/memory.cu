#include "dependent.h"
#include "trial.h"
#include <cstdint>

// One past 2^32, out of the checks' sight as an input's size is.
size_t itemCount() { return std::strtoull("4294967297", nullptr, 10); }

__global__ void markLast(size_t last, int *seen) {
  const size_t i = EITHER(blockIdx.x, size_t(blockIdx.x)) * blockDim.x + threadIdx.x;
  if (i == last)
    *seen = 1;
}
bool lateWidening() {
  int *seen = zeroed<int>(1);
  markLast<<<itemCount() / 1024 + 1, 1024>>>(itemCount() - 1, seen);
  return finished() && *seen == 1;
}

__global__ void countFirst(size_t count, int *visits) {
  const EITHER(unsigned, size_t) i = EITHER(blockIdx.x, size_t(blockIdx.x)) * blockDim.x + threadIdx.x;
  if (i < count && i == 0)
    atomicAdd(visits, 1);
}
bool narrowIndex() {
  int *visits = zeroed<int>(1);
  const size_t count = itemCount();
  countFirst<<<count / 1024 + 1, 1024>>>(count, visits);
  return finished() && *visits == 1;
}

__global__ void stride(size_t count, int *trips) {
  for (EITHER(unsigned, size_t) i = 0; i < count; i += 1 << 30)
    if (++*trips > 100)
      return;
}
bool narrowCounter() {
  int *trips = zeroed<int>(1);
  stride<<<1, 1>>>(itemCount(), trips);
  return finished() && *trips == 5;
}

bool narrowSize() {
  const unsigned width = std::atoi("1626"), height = std::atoi("1626"), depth = std::atoi("1626");
  char *volume = nullptr;
  cudaMalloc(&volume, EITHER(width, size_t(width)) * height * depth);
  return cudaMemset(volume + size_t(width) * height * depth - 1, 0, 1) == cudaSuccess && finished();
}

bool elementCount() {
  const std::vector<int> ones(64, 1);
  int *cells = zeroed<int>(64);
  cudaMemcpy(cells, ones.data(), EITHER(ones.size(), ones.size() * sizeof(int)), cudaMemcpyDefault);
  return finished() && cells[63] == 1;
}
bool otherType() {
  int64_t *cells = zeroed<int64_t>(64);
  cudaMemset(cells, 0xff, 64 * EITHER(sizeof(int), sizeof(int64_t)));
  return finished() && cells[63] == -1;
}
bool sizeofPointer() {
  int4 *cells = zeroed<int4>(64);
  cudaMemset(cells, 0xff, 64 * EITHER(sizeof(cells), sizeof(*cells)));
  return finished() && cells[63].w == -1;
}
__global__ void set(float *cell, float value) { *cell = value; }
bool noByte() {
  float *cell = zeroed<float>(1);
#ifdef CURED
  set<<<1, 1>>>(cell, 1.0f);
#else
  cudaMemset(cell, 1.0f, sizeof(float));
#endif
  return finished() && *cell == 1.0f;
}
bool swapped() {
  int *cell = zeroed<int>(1);
  *cell = 7;
  cudaMemset(cell, EITHER(sizeof(int), 0), EITHER(0, sizeof(int)));
  return finished() && *cell == 0;
}

__global__ void loadRows(float4 *out) {
  __shared__ __align__(16) float tile[32][EITHER(33, 36)];
  for (int i = 0; i < 4; ++i)
    tile[threadIdx.x][i] = threadIdx.x + i;
  __syncthreads();
  out[threadIdx.x] = *reinterpret_cast<float4 *>(tile[31 - threadIdx.x]);
}
bool oddOffset() {
  float4 *out = zeroed<float4>(32);
  loadRows<<<1, 32>>>(out);
  return finished() && out[0].w == 34;
}

__global__ void afterFlags(const float4 *in, float4 *out) {
  __shared__ char before[3];
  __shared__ EITHER(, __align__(16)) char bytes[32 * sizeof(float4)];
  __shared__ char after[5];
  if (threadIdx.x < 3)
    before[threadIdx.x] = after[threadIdx.x] = char(in[threadIdx.x].x);
  reinterpret_cast<float4 *>(bytes)[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = reinterpret_cast<float4 *>(bytes)[31 - threadIdx.x + before[threadIdx.x % 3] + after[threadIdx.x % 3]];
}
bool looseBuffer() {
  float4 *cells = zeroed<float4>(64);
  cells[31].w = 5;
  afterFlags<<<1, 32>>>(cells, cells + 32);
  return finished() && cells[32].w == 5;
}

__global__ void afterCounters(double *out, int counters) {
  extern __shared__ __align__(16) int pool[];
  double *sums = reinterpret_cast<double *>(pool + EITHER(counters, (counters + 1) / 2 * 2));
  sums[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = sums[31 - threadIdx.x];
}
bool oddRegion() {
  double *out = zeroed<double>(32);
  afterCounters<<<1, 32, 1024>>>(out, std::atoi("3"));
  return finished() && out[0] == 31;
}

__global__ void readTwice(int *cells) {
  const int old = __ldg(cells);
  cells[0] = old + 1;
  cells[1] = EITHER(__ldg(cells), cells[0]);
}
bool staleLoad() {
  int *cells = zeroed<int>(2);
  readTwice<<<1, 1>>>(cells);
  return finished() && cells[1] == 1;
}

__global__ void readBack(const int *EITHER(__restrict__, ) in, int *EITHER(__restrict__, ) out) {
  const int old = in[0];
  out[0] = old + 1;
  out[1] = in[0];
}
bool aliasedArguments() {
  int *cells = zeroed<int>(2);
  readBack<<<1, 1>>>(cells, cells);
  return finished() && cells[1] == 1;
}

__global__ void consume(const int *EITHER(__restrict__, ) in, int *EITHER(__restrict__, ) out) {
  // ptxas starts the load before this store, and so before the wait.
  out[1] = 0;
  cudaGridDependencySynchronize();
  out[0] = *in;
}
bool dependentLaunch() { return seesProduct(consume); }

int main(int count, char **arguments) {
  return run({{"cuda-index-overflow:late-widening", lateWidening},
              {"cuda-index-overflow:narrow-index", narrowIndex},
              {"cuda-index-overflow:narrow-counter", narrowCounter},
              {"cuda-index-overflow:narrow-size", narrowSize},
              {"cuda-byte-count:element-count", elementCount},
              {"cuda-byte-count:other-type", otherType},
              {"cuda-byte-count:sizeof-pointer", sizeofPointer},
              {"cuda-byte-count:no-byte", noByte},
              {"cuda-byte-count:swapped", swapped},
              {"cuda-misaligned-access:offset", oddOffset},
              {"cuda-misaligned-access:buffer", looseBuffer},
              {"cuda-misaligned-access:region", oddRegion},
              {"cuda-const-unsafe-load:stale-load", staleLoad},
              {"cuda-const-unsafe-load:aliased-arguments", aliasedArguments},
              {"cuda-const-unsafe-load:dependent-launch", dependentLaunch}},
             count, arguments);
}
