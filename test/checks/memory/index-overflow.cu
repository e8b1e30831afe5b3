// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %python %source_root/test/checks/Inputs/marks.py cuda-index-overflow %s TwoFactors BareProducts
// RUN: %python %source_root/test/checks/Inputs/marks.py cuda-index-overflow %s
// RUN: not cuda-tidy --root=. --only cuda-index-overflow --fix --unsafe-fixes main.cu -- -arch=sm_90 -std=c++17
// RUN: FileCheck %s --check-prefix=FIXED < main.cu
// RUN: %nvcc -arch=sm_90 -std=c++17 -ptx --extended-lambda main.cu

#include <cstdint>
#include <vector>
#define GLOBAL_INDEX (blockIdx.x * blockDim.x + threadIdx.x)
__device__ float at(const float *cells, size_t index) { return cells[index]; }

__global__ void rows(float *cells, int width, size_t base) {
  const int row = blockIdx.x;
  const int64_t start = row * width; // finds: late-widening
  // FIXED: const int64_t start = static_cast<int64_t>(row) * width;
  size_t other;
  other = base + blockIdx.y * width;                 // finds: late-widening
  cells[start] = at(cells, (row + 1) * width);       // finds: late-widening
  cells[other] = cells[size_t(2 * (row * width))];   // finds: late-widening
}
template <class Item> __global__ void neverInstantiated(Item *cells) {
  const uint64_t i = blockIdx.x * 256 + threadIdx.x; // finds: late-widening
  cells[i] = 0;
}
__global__ void narrow(float *cells, size_t count) {
  unsigned i = blockDim.x * blockIdx.x + threadIdx.x; // finds: narrow-index // with BareProducts: bare-product
  // FIXED: size_t i = static_cast<size_t>(blockDim.x) * blockIdx.x + threadIdx.x;
  if (count <= i)
    return;
  int j = threadIdx.x; // finds: narrow-counter
  while (j < count) {
    cells[j] = cells[i];
    j += 32;
  }
}
void volume(float *cells, int width, int height, int depth) {
  const size_t count = width * height * depth; // finds: narrow-size
    cudaMemset(cells, 0, count * sizeof(float));
  cudaMemset(cells, 0, width * height * depth * sizeof(float)); // finds: narrow-size
  // FIXED: cudaMemset(cells, 0, static_cast<size_t>(width) * height * depth * sizeof(float));

  cudaMemset(cells, 0, width * height * sizeof(float)); // with TwoFactors: narrow-size
}
__global__ void bare(float *cells, int width) {
  cells[blockIdx.y * width + threadIdx.x] = 0; // with BareProducts: bare-product
}
__global__ void twoProducts(float *cells, int width, size_t count) {
  const size_t both = blockIdx.x * width + blockIdx.y * width; // finds: late-widening
  // FIXED: both = static_cast<size_t>(blockIdx.x) * width + static_cast<size_t>(blockIdx.y) * width;
  int last = blockIdx.x << 10; // finds: narrow-index
  // FIXED: long long last = static_cast<long long>(blockIdx.x) << 10;
  if (last < count && last - 1 >= 0)
    cells[both] = 0;
}

// All that follows must stay quiet.
__global__ void wideEnough(float *cells, int width, int64_t stride) {
  const size_t a = size_t(blockIdx.x) * blockDim.x, b = blockIdx.x * stride, c = 1ULL * blockIdx.x * width;
  cells[a + b + c] = 0;
}
__global__ void small(float *cells, int width, short few, int64_t stride) {
  const size_t a = threadIdx.x * width, b = (blockIdx.x % 64) * 1024, c = few * few, d = blockIdx.z * blockDim.z;
  const size_t e = min(blockIdx.x, 100U) * blockDim.x, f = width * 4, g = (blockIdx.x * 8 + threadIdx.y) * stride;
  cells[a + b + c + d + e + f + g] = 0;
}
__global__ void steps(float *cells, uint64_t count, int teams, int share) {
  const uint64_t blocks = gridDim.x * gridDim.y;
  for (uint64_t i = 0; i < count; i += teams * share)
    cells[i] = blocks;
}
__global__ void tested(float *cells) {
  const unsigned tile = blockIdx.x;
  if (tile >= 512)
    return;
  const size_t start = tile * 4096;
  cells[start] = 0;
}
__global__ void smallGrid(float *cells, size_t count) {
  const size_t i = GLOBAL_INDEX;
  for (int j = i; j < count; j += blockDim.x)
    cells[j] = 0;
}
void launchSmall(float *cells, int count) { smallGrid<<<dim3((count + 127) / 128), 128>>>(cells, count); }
__global__ void boundsThatFit(float *cells, int count, int64_t rows) {
  const int64_t wide = count;
  const int row = blockIdx.x;
  for (int i = threadIdx.x; i < wide && row < rows; i += blockDim.x)
    for (int k = 0; k < sizeof(float4); ++k)
      cells[i + k] = 0;
}
static void givenSmall(float *cells, int width, int height, int depth) {
  cudaMemset(cells, 0, width * height * depth * sizeof(float));
}
void callsSmall(float *cells) { givenSmall(cells, 64, 64, 3); }
void wideFirst(float *cells, int width, int height, int depth) {
  cudaMemset(cells, 0, size_t(width) * height * depth);
}
size_t notCuda(int a, int b, int c) { return a * b * c; }
__device__ size_t wideIndex() { return GLOBAL_INDEX; }
__global__ void capped(float *cells, size_t axes, unsigned key) {
  const uint64_t hash = key * 2654435761U;
  for (int axis = 0; axis < axes; ++axis)
    cells[wideIndex()] = hash;
}
void launchCapped(float *cells, size_t count, int rows, int columns, int stages) {
  size_t blocks = count / 256;
  blocks = min(blocks, size_t{4096});
  capped<<<blocks, 256, rows * columns * stages * sizeof(float)>>>(cells, count, rows);
}
__global__ void smallAnyway(float *cells, size_t count) {
  __shared__ float tile[256];
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    tile[i] = 0;
  for (int i = threadIdx.x; i < count && i < 1024; i += blockDim.x)
    cells[i] = tile[0];
}
template <class Size> void untypedInitializers(float *cells, Size size) {
  int rows(size), columns(size);
  cudaMemset(cells, 0, rows * columns * sizeof(char)); // with TwoFactors: narrow-size
}

// Launches that do not name the kernel themselves.
__global__ void byFunction(float *cells) { size_t i = GLOBAL_INDEX; cells[i] = 0; }
__global__ void byHelper(float *cells) { size_t i = GLOBAL_INDEX; cells[i] = 0; }
__global__ void byVariable(float *cells) { size_t i = GLOBAL_INDEX; cells[i] = 0; }
__global__ void byHelperAnySize(float *cells, int) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x; // finds: late-widening
  cells[i] = 0;
}
template <class Kernel, class... Arguments> void start(Kernel kernel, dim3 grid, Arguments... arguments) {
  kernel<<<grid, 256>>>(arguments...);
}
void startAll(float *cells, size_t blocks) {
  void *arguments[] = {&cells};
  cudaLaunchKernel((const void *)byFunction, dim3(64), dim3(256), arguments, 0, 0);
  start(byHelper, 128, cells);
  start(byHelperAnySize, blocks * 4096, cells, 0);
  const auto chosen = &byVariable;
  cudaFuncSetCacheConfig(chosen, cudaFuncCachePreferL1);
  chosen<<<32, 256>>>(cells);
  cudaKernelNodeParams node = {};
  node.func = (void *)byVariable;
}
template <class Work> __global__ void each(Work work) { work(); }
void inLambda(float *cells, int width, int height, size_t blocks) {
  const size_t pixels = width * height; // with TwoFactors: narrow-size
  each<<<blocks, 256>>>([=] __device__() {
    const size_t i = blockIdx.x * blockDim.x + threadIdx.x; // finds: late-widening
    cells[i % pixels] = 0;
  });
}
__global__ void numbersBlocks(float *sums, const int *ids, int64_t count) {
  extern __shared__ char pool[];
  int *copy = reinterpret_cast<int *>(pool);
  copy += 4;
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    copy[i] = ids[i];
  const size_t block = blockIdx.y * gridDim.x + blockIdx.x;
  sums[block] = copy[0];
}

// Grids that are assigned, or written in a template that nothing instantiates.
__global__ void resident(float *cells, size_t count) {
  for (size_t i = GLOBAL_INDEX; i < count; i += gridDim.x * blockDim.x)
    cells[i] = 0;
}
__global__ void reassigned(float *cells, size_t count) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x; // finds: late-widening
  cells[i] = 0;
}
void assignGrids(float *cells, size_t count) {
  int blocks, threads;
  dim3 grid, block, first, second;
  cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, resident);
  grid = dim3(blocks, 1, 1);
  block = threads;
  resident<<<grid, block>>>(cells, count);
  first = second;
  second = first;
  second = dim3(count / 256);
  reassigned<<<first, 256>>>(cells, count);
}
template <class Item> __device__ void clearFrom(Item *cells, size_t count) {
  for (size_t i = GLOBAL_INDEX; i < count; i += gridDim.x * blockDim.x)
    cells[i] = 0;
}
template <class Item> __global__ void clear(Item *cells, size_t count) { clearFrom(cells, count); }
template <class Item> __global__ void clearOne(Item *cells) { size_t i = GLOBAL_INDEX; cells[i] = 0; }
template <class Item> __global__ void clearAny(Item *cells) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x; // finds: late-widening
  cells[i] = 0;
}
template <class Buffer> void clearAll(Buffer buffer, size_t count) {
  const auto blocks = min(buffer.size() / 256, size_t{4096});
  clear<<<blocks, 256>>>(buffer.data(), count);
  dim3 grid(blocks, 1, 1);
  clearOne<typename Buffer::Item><<<grid, 256>>>(buffer.data());
  clearAny<<<count / 256, Buffer::Threads>>>(buffer.data());
}

// A wide type that the use does not need.
__device__ void curand_init(unsigned long long seed, unsigned long long sequence);
__global__ void seeds() {
  const uint64_t sequence = GLOBAL_INDEX;
  curand_init(7, sequence);
}
__global__ void narrowBound(float *cells, int count, int rows, size_t total) {
  const size_t i = GLOBAL_INDEX;
  const size_t j = blockIdx.x * blockDim.x + threadIdx.x; // finds: late-widening
  const size_t k = blockIdx.x * blockDim.x + threadIdx.x; // finds: late-widening
  if (i < count && j < count * rows && k < count && k < total)
    cells[i + j + k] = 0;
}
struct Matrix {
  float *cells;
  __device__ int64_t size(int axis) const;
};
__global__ void alongAxes(Matrix items) {
  for (int column = threadIdx.x; column < items.size(1); column += blockDim.x)
    items.cells[column] = 0;
  for (int row = threadIdx.x; row < items.size(0); row += blockDim.x) // finds: narrow-counter
    items.cells[row] = 0;
}
__global__ void mixes(uint64_t *keys, int left) { *keys ^= left * 7937; }

// Values that are kept in fields and tables.
struct Extent { int width, height, depth = 3; };
struct Limits { const int cells = 4096, layers = 8, channels = 4; };
void readExtent(Extent &extent);
static void clearExtent(float *cells, const Extent &extent) {
  cudaMemset(cells, 0, extent.width * extent.height * extent.depth * sizeof(float));
}
void fromFields(float *cells, const Limits &limits, int choice, int side) {
  uint3 cube;
  cube.x = cube.y = cube.z = 2000 / 10;
  cudaMemset(cells, 0, cube.x * cube.y * cube.z * sizeof(float));
  const int3 made = make_int3(2048, 2048, 16);
  cudaMemset(cells, 0, made.x * made.y * made.z * sizeof(float));
  clearExtent(cells, {1920, 1080});
  cudaMemset(cells, 0, limits.cells * limits.layers * limits.channels * sizeof(float));
  int sides[] = {16, 128, 1100}, changed[] = {16, 128};
  cudaMemset(cells, 0, sides[choice] * sides[choice] * sides[choice] * sizeof(float));
  changed[0] = side;
  cudaMemset(cells, 0, changed[choice] * changed[choice] * changed[choice] * sizeof(float)); // finds: narrow-size
  Extent read = {}, set = {1, 1, 1}, pointed{};
  readExtent(read);
  cudaMemset(cells, 0, read.width * read.height * read.depth * sizeof(float)); // finds: narrow-size
  set.width = set.height = set.depth = side;
  cudaMemset(cells, 0, set.width * set.height * set.depth * sizeof(float)); // finds: narrow-size
  readExtent(*&pointed);
  cudaMemset(cells, 0, pointed.width * pointed.height * pointed.depth * sizeof(float)); // finds: narrow-size
}
void smallByTest(float *cells, int rows, int columns, int channels) {
  if (rows > 7 || columns > 7 || channels > 4)
    return;
  cudaMemset(cells, 0, rows * columns * channels * sizeof(float));
}
__global__ void forFixedVector(float *cells) { size_t i = GLOBAL_INDEX; cells[i] = 0; }
__global__ void forGrownVector(float *cells) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x; // finds: late-widening
  cells[i] = 0;
}
void launchInLambda(float *cells, size_t count) {
  std::vector<float> fixed(1000), grown(1000);
  fixed[0] = 1;
  grown.resize(count);
  [&] { forFixedVector<<<fixed.size() / 256, 256>>>(cells); }();
  forGrownVector<<<grown.size() / 256, 256>>>(cells);
}
__global__ void cannotWrap(float *cells, int rows, int width, int64_t head_dim, uint64_t value, uint32_t inverse) {
  extern __shared__ char bytes[];
  const size_t offset = rows * width * sizeof(float);
  *reinterpret_cast<float *>(bytes + offset) = bytes[rows * width * sizeof(int)];
  const int row = rows / width;
  const size_t start = row * width;
  const uint64_t residue = uint32_t(value) * inverse;
  for (int i = threadIdx.x; i < head_dim; i += blockDim.x)
    cells[start + i] = residue;
}
__global__ void inBraces(int2 *pairs, size_t count) {
  int place = blockIdx.x * blockDim.x + threadIdx.x; // finds: narrow-index
  // FIXED: int place = blockIdx.x * blockDim.x
  if (place < count)
    *pairs = {place, 0};
}
template <class Item> __global__ void dispatched(Item *cells) { size_t i = GLOBAL_INDEX; cells[i] = 0; }
void dispatch(float *cells, int count) {
  dim3 grid((count + 255) / 256);
  [&] { dispatched<<<grid, 256>>>(cells); }();
}
__global__ void givenNarrow(float *cells, size_t width) {
  const size_t i = GLOBAL_INDEX;
  const int row = blockIdx.x;
  if (i < width)
    cells[i] = cells[row * 2 * int64_t(4096)];
}
void launchNarrow(float *cells, unsigned width, dim3 grid) { givenNarrow<<<grid, 256>>>(cells, width); }

// More ways to keep a grid small.
template <int Tag> __global__ void cappedGrid(float *cells) { size_t i = GLOBAL_INDEX; cells[i] = 0; }
struct Tensor { int64_t numel() const; };
void capGrids(float *cells, size_t count, const Tensor &tensor) {
  cappedGrid<0><<<count / 256 < 2048 ? count / 256 : 2048, 256>>>(cells);
  dim3 lesser(count / 256), tested(count / 256);
  lesser.x = min(lesser.x, 2048U);
  cappedGrid<1><<<lesser, 256>>>(cells);
  if (tested.x > 2048)
    tested.x = 2048;
  cappedGrid<2><<<tested, 256>>>(cells);
  cudaLaunchConfig_t config = {};
  config.gridDim = 1024;
  config.blockDim = 256;
  cudaLaunchKernelEx(&config, cappedGrid<3>, cells);
}
__global__ void forTestedTensor(float *cells) { size_t i = GLOBAL_INDEX; cells[i] = 0; }
void testTensor(float *cells, const Tensor &tensor) {
  if (tensor.numel() <= 1 << 30)
    forTestedTensor<<<tensor.numel() / 256, 256>>>(cells);
}
__host__ __device__ int64_t offsetOfRow(int row, int width) { return row * width; } // finds: late-widening
__host__ __device__ int64_t offsetOfPair(int first, int second) { return first * second; }
__global__ void widensLater(float *cells, int64_t count, int num_heads, int head_size, int tile) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x; // finds: late-widening
  const int64_t row = num_heads * head_size;
  for (int64_t i = first; i < count; i += row)
    cells[i] = cells[offsetOfRow(blockIdx.x, tile) + offsetOfPair(tile, tile)];
  const int64_t before = (blockIdx.x + 1) * tile + (threadIdx.x - 1); // finds: late-widening
  // FIXED: before = (static_cast<int64_t>(blockIdx.x) + 1) * tile + (static_cast<int64_t>(threadIdx.x) - 1);
  cells[before] = 0;
}
__global__ void boundOverflows(float *cells, int width, int height, int depth) {
  const int i = threadIdx.x;
  const int64_t total = width * height * depth; // finds: late-widening
  if (i < total)
    cells[i] = 0;
}
__global__ void productElsewhere(float *cells, int width, size_t count) {
  const int start = blockIdx.x * width;
  int cell = start + threadIdx.x; // finds: narrow-index
  // FIXED: int cell = start + threadIdx.x;
  if (cell < count)
    *cells = cell;
}
