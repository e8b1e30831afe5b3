// Kernels, device variables and copies. Everything here holds on a GPU too.
//
// RUN: cufetch-sim -fsanitize=address,undefined %s -o %t
// RUN: %t 2>&1 | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// RUN: %if gpu %{ %nvcc %s -o %t.gpu && %t.gpu %}

#include "expect.h"

#include <cuda_fp16.h>

#include <climits>

// Each thread needs what another wrote before the barrier.
template <class T, int Size> __global__ void reverseAndSum(T *values) {
  __shared__ T staged[Size];
  extern __shared__ int sums[];
  const unsigned self = threadIdx.y * blockDim.x + threadIdx.x;
  T *own = values + size_t(blockIdx.x) * (Size + 1);
  staged[self] = own[self];
  sums[self] = int(own[self]);
  __syncthreads();
  own[self] = staged[Size - 1 - self];
  for (unsigned step = Size / 2; step > 0; step /= 2) {
    if (self < step)
      sums[self] += sums[self + step];
    __syncthreads();
  }
  if (self == 0)
    own[Size] = T(sums[0]);
}

__global__ void vote(int *out) {
  const int odd = __syncthreads_count(int(threadIdx.x % 2));
  const int any = __syncthreads_or(threadIdx.x == 1000);
  const int all = __syncthreads_and(threadIdx.x != 1000);
  atomicAdd(out, 1);
  atomicMax(out + 1, odd * 100 + any * 10 + all);
}

static void barriers() {
  float *values = toDevice<float>({1, 2, 3, 4, 0, 10, 20, 30, 40, 0});
  reverseAndSum<float, 4><<<2, dim3(2, 2), 4 * sizeof(int)>>>(values);
  EXPECT(toHost(values, 10) == Floats{4, 3, 2, 1, 10, 40, 30, 20, 10, 100});
  int *votes = toDevice<int>({0, 0});
  vote<<<1, 1024>>>(votes);
  EXPECT(toHost(votes, 2) == Ints{1024, 51210});
}

__host__ __device__ inline int side() {
#ifdef __CUDA_ARCH__
  return __CUDA_ARCH__ >= 800;
#else
  return -1;
#endif
}

struct Wide {
  char tag;
  double weights[5];
};

__global__ void takeArguments(int *out, bool flag, Wide wide, short2 pair) {
  const uint3 index = blockIdx;
  out[index.z] = side() + 10 * flag + 100 * int(wide.weights[4]) +
                 1000 * pair.y + 10000 * int(gridDim.z);
  if (index.z == 1)
    printf("tag %c, weight %.1f\n", wide.tag, wide.weights[4]);
}

#define LAUNCH(kernel, ...) kernel<<<dim3(1, 1, 2), 1>>>(__VA_ARGS__)

// CHECK: tag w, weight 3.0
static void arguments() {
  int *out = toDevice<int>({0, 0});
  Wide wide = {'w', {0, 0, 0, 0, 3}};
  const auto pointer = takeArguments;
  LAUNCH(pointer, out, true, wide, make_short2(0, 4));
  wide.weights[4] = 9;
  EXPECT(toHost(out, 2) == Ints{24311, 24311});
  EXPECT(side() == -1);
}

__constant__ int steps[2] = {5, 6};
__device__ int total = 100;
__device__ const int limits[2] = {1, 1000};
__device__ int *alias = &total;

__global__ void addStep() {
  *alias = min(*alias + steps[1], limits[blockDim.x]);
}

static int readTotal() {
  int value = 0;
  SUCCEED(cudaMemcpyFromSymbol(&value, total, sizeof value));
  return value;
}

static void variables() {
  addStep<<<1, 1>>>();
  EXPECT(readTotal() == 106);
  int limit = 0;
  SUCCEED(cudaMemcpyFromSymbol(&limit, limits, sizeof limit, sizeof limit));
  EXPECT(limit == 1000);
  const int step = 20;
  SUCCEED(cudaMemcpyToSymbol(steps, &step, sizeof step, sizeof step));
  addStep<<<1, 1>>>();
  void *address = nullptr;
  SUCCEED(cudaGetSymbolAddress(&address, total));
  EXPECT(toHost(static_cast<int *>(address), 1) == Ints{126});

  int devices = 0;
  SUCCEED(cudaGetDeviceCount(&devices));
  for (int device = 1; device < devices; ++device) {
    SUCCEED(cudaSetDevice(device));
    addStep<<<1, 1>>>();
    EXPECT(readTotal() == 106);
  }
  SUCCEED(cudaSetDevice(0));
  EXPECT(readTotal() == 126);
  SUCCEED(cudaDeviceReset());
  EXPECT(readTotal() == 100);
}

__global__ void calculate(const float *in, float *reals, int *wholes) {
  reals[0] = in[0] * in[0] - in[1];
  reals[1] = __fmul_rn(in[0], in[0]) - in[1];
  reals[2] = __fadd_ru(in[2], 1e-20F) - in[2];
  reals[3] = sqrtf(in[2]) + floorf(-in[0]) + __saturatef(in[2]);
  reals[4] = __half2float(__float2half(in[0] + 0.5F));
  wholes[0] = int(in[3]);
  wholes[1] = int(unsigned(-in[2]));
  wholes[2] = __float2int_rn(in[2] - 1.5F) + min(3, __popc(0xF0));
  wholes[3] = __mul24(-3, 5) + __clz(1);
  wholes[4] = int(__brev(0x60000000) + __byte_perm(0x0100, 0x20, 0x3314));
}

static void arithmetic() {
  float *reals = toDevice(Floats(5));
  int *wholes = toDevice(Ints(5));
  calculate<<<1, 1>>>(toDevice<float>({1 + 0x1p-12F, 1 + 0x1p-11F, 4, 1e20F}),
                      reals, wholes);
  EXPECT(toHost(reals, 5) == Floats{0x1p-24F, 0, 0x1p-21F, 1, 1.5F});
  EXPECT(toHost(wholes, 5) == Ints{INT_MAX, 0, 5, 16, 0x126});
}

static void copies() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaArray_t first = nullptr, second = nullptr;
  SUCCEED(cudaMalloc3DArray(&first, &format, {3, 2, 2}));
  SUCCEED(cudaMallocArray(&second, &format, 3, 2));
  Ints values = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  cudaMemcpy3DParms in = {};
  in.srcPtr = {values.data(), 12, 3, 2};
  in.dstArray = first;
  in.extent = {3, 2, 2};
  in.kind = cudaMemcpyHostToDevice;
  SUCCEED(cudaMemcpy3DAsync(&in));
  values.assign(12, -1);

  cudaMemcpy3DParms across = {};
  across.srcArray = first;
  across.srcPos = {1, 0, 1};
  across.dstArray = second;
  across.extent = {2, 2, 1};
  across.kind = cudaMemcpyDeviceToDevice;
  SUCCEED(cudaMemcpy3D(&across));

  int *plane = nullptr;
  size_t pitch = 0;
  SUCCEED(cudaMallocPitch(&plane, &pitch, 12, 2));
  SUCCEED(cudaMemset2D(plane, pitch, 0, 12, 2));
  SUCCEED(cudaMemcpy2DFromArray(plane + 1, pitch, second, 0, 0, 8, 2,
                                cudaMemcpyDeviceToDevice));
  values.resize(6);
  SUCCEED(cudaMemcpy2D(values.data(), 12, plane, pitch, 12, 2,
                       cudaMemcpyDeviceToHost));
  EXPECT(values == Ints{0, 7, 8, 0, 10, 11});
}

__global__ void readFractions(cudaTextureObject_t image, uint2 *out) {
  const float4 texel = tex2D<float4>(image, 1.25F, 0.5F);
  *out = {__float_as_uint(texel.x), __float_as_uint(texel.w)};
}

// The expected bits are a GPU's.
static void normalizedKinds() {
  unsigned char bytes[32];
  for (int i = 0; i < 32; ++i)
    bytes[i] = static_cast<unsigned char>(i * 37 + 200);
  cudaChannelFormatDesc format = {16, 16, 16, 16,
                                  cudaChannelFormatKindUnsignedNormalized8X4};
  cudaResourceDesc resource = {};
  cudaArray_t &array = resource.res.array.array;
  EXPECT(cudaMallocArray(&array, &format, 4, 1) ==
         cudaErrorInvalidChannelDescriptor);
  format.f = cudaChannelFormatKindSignedNormalized16X4;
  SUCCEED(cudaMallocArray(&array, &format, 4, 1));
  SUCCEED(cudaMemcpy2DToArray(array, 0, 0, bytes, 32, 32, 1,
                              cudaMemcpyHostToDevice));
  cudaTextureDesc sampler = {};
  sampler.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t image = 0;
  EXPECT(cudaCreateTextureObject(&image, &resource, &sampler, nullptr) ==
         cudaErrorInvalidNormSetting);
  EXPECT(cudaGetLastError() == cudaErrorInvalidNormSetting);
  sampler.readMode = cudaReadModeNormalizedFloat;
  SUCCEED(cudaCreateTextureObject(&image, &resource, &sampler, nullptr));
  uint2 *out = toDevice(std::vector<uint2>(1));
  readFractions<<<1, 1>>>(image, out);
  const uint2 seen = toHost(out, 1)[0];
  EXPECT(seen.x == 0x3DBE617D && seen.y == 0xBE31E164);
}

__global__ void trapAtBarrier() {
  if (threadIdx.x == 2)
    __trap();
  __syncthreads();
}

static void failure() {
  trapAtBarrier<<<2, 4>>>();
  SUCCEED(cudaGetLastError());
  EXPECT(cudaDeviceSynchronize() == cudaErrorLaunchFailure);
  void *memory = nullptr;
  EXPECT(cudaMalloc(&memory, 4) == cudaErrorLaunchFailure);
}

__global__ void __launch_bounds__(256) bounded() {}

static void occupancy() {
  cudaFuncAttributes attributes;
  SUCCEED(cudaFuncGetAttributes(&attributes, bounded));
  EXPECT(attributes.maxThreadsPerBlock == 256);
  const auto blocksOf = [](int threads, size_t sharedBytes) {
    int blocks = -1;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, threads,
                                                  sharedBytes);
    return blocks;
  };
  EXPECT(Ints{blocksOf(1, 0), blocksOf(200, 0), blocksOf(32, 40000),
              blocksOf(32, 50000)} == Ints{32, 9, 5, 0});
  int grid = 0, block = 0;
  SUCCEED(cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded));
  EXPECT(block == 256);
}

int main() {
  barriers();
  arguments();
  variables();
  arithmetic();
  copies();
  normalizedKinds();
  occupancy();
  failure();
  // CHECK: done
  std::puts("done");
}
