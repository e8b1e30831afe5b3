// A million rebinds hold a bounded number of objects and bounded memory, and
// every launch reads the binding it was made under, on every kind of stream.
//
// REQUIRES: gpu
// RUN: %nvcc -O2 %s -o %t
// RUN: %t
// RUN: %nvcc -O2 -DCUFETCH_PROTECT_CAPTURES %s -o %t
// RUN: %t

#include <cufetch/texture.cuh>

#include <cstdio>
#include <cstdlib>
#include <malloc.h>
#include <numeric>
#include <thread>
#include <vector>

namespace {

cufetch::Texture<int> parameter;
__constant__ cufetch::TextureSlot<int> slot;
cufetch::Texture<int, 2> picture;
__device__ unsigned wrongReads;

constexpr int blockCount = 8192, blockInts = 128;

__device__ void idle(int cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

__global__ void readParameter(cudaTextureObject_t object, int expected,
                              int delay) {
  idle(delay);
  atomicAdd(&wrongReads, tex1Dfetch<int>(object, 0) != expected);
}

__global__ void readPicture(cudaTextureObject_t object, int expected) {
  atomicAdd(&wrongReads, tex2D<int>(object, 0, 0) != expected);
}

__global__ void readSlot(int expected, int delay) {
  idle(delay);
  atomicAdd(&wrongReads, tex1Dfetch(slot, 0) != expected);
}

void expect(bool holds, const char *claim) {
  if (holds)
    return;
  std::printf("failed: %s (%s)\n", claim, cudaGetErrorName(cudaGetLastError()));
  std::exit(1);
}

void require(cudaError_t error) { expect(error == cudaSuccess, "a CUDA call"); }

void expectRightReads(const char *claim) {
  unsigned wrong = 1;
  require(cudaDeviceSynchronize());
  require(cudaMemcpyFromSymbol(&wrong, wrongReads, sizeof wrong));
  expect(wrong == 0, claim);
}

struct Usage {
  size_t objects, hostBytes, deviceBytes;
};

Usage usage() {
  cufetch::detail::Context *context = nullptr;
  size_t freeBytes = 0, total = 0;
  require(cufetch::detail::ContextRegistry::instance().current(context));
  require(cudaDeviceSynchronize());
  require(cudaMemGetInfo(&freeBytes, &total));
  return {context->objects.size(), mallinfo2().uordblks, total - freeBytes};
}

void rebindMany(const int *blocks, int first, int end) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaArray_t array = nullptr;
  int inArray = 0;
  for (int step = first; step < end; ++step) {
    const int start = step % blockCount * blockInts;
    // The size makes each description a new one.
    const size_t bytes = sizeof(int) * (1 + step / blockCount % blockInts);
    if (step % 1000 == 0) {
      require(cudaFreeArray(array));
      require(cudaMallocArray(&array, &format, 1 + step / 1000 % 7, 1));
      inArray = step;
      require(cudaMemcpy2DToArray(array, 0, 0, &inArray, sizeof inArray,
                                  sizeof inArray, 1, cudaMemcpyHostToDevice));
    }
    if (step % 4 == 0) {
      require(cufetch::bindToArray(picture, array));
      readPicture<<<1, 1>>>(picture.object(), inArray);
    } else if (step % 16 == 1) {
      require(cufetch::bind(nullptr, slot, blocks + start, bytes));
      readSlot<<<1, 1>>>(start, 0);
    } else {
      require(cufetch::bind(nullptr, parameter, blocks + start, bytes));
      readParameter<<<1, 1>>>(parameter.object(), start, 0);
    }
  }
  require(cudaFreeArray(array));
}

void testBounds(const int *blocks) {
  rebindMany(blocks, 0, 100000);
  const Usage early = usage();
  rebindMany(blocks, 100000, 1100000);
  const Usage late = usage();
  expectRightReads("each launch reads its own binding");
  std::printf("objects %zu, then %zu; host bytes %zu, then %zu\n",
              early.objects, late.objects, early.hostBytes, late.hostBytes);
  const size_t slack = size_t{4} << 20;
  expect(late.objects < 2100, "objects are bounded");
  expect(late.hostBytes < early.hostBytes + slack, "host memory is bounded");
  expect(late.deviceBytes < early.deviceBytes + slack,
         "device memory is bounded");
}

void testStreams(const int *blocks) {
  cudaStream_t streams[5] = {cudaStreamLegacy, cudaStreamPerThread};
  require(cudaStreamCreate(&streams[2]));
  require(cudaStreamCreateWithFlags(&streams[3], cudaStreamNonBlocking));
  require(cudaStreamCreateWithPriority(&streams[4], cudaStreamNonBlocking, -1));
  for (int step = 0; step < 20000; ++step) {
    const int start = step % blockCount * blockInts;
    const auto bindAndLaunch = [&] {
      require(cufetch::bind(nullptr, slot, blocks + start, sizeof(int)));
      readSlot<<<1, 1, 0, streams[step * 7 / 3 % 5]>>>(start, step % 5 * 20000);
    };
    // Another thread has another per-thread stream.
    if (step % 100 == 0)
      std::thread(bindAndLaunch).join();
    else
      bindAndLaunch();
  }
  expectRightReads("a slot is right on every kind of stream");
}

// A slow kernel holds up the launches that come just before each sweep.
void testSlowReader(const int *blocks) {
  cudaStream_t stream = nullptr;
  require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  for (int block = 0; block < blockCount; ++block) {
    const int start = block * blockInts;
    require(cufetch::bind(nullptr, parameter, blocks + start, sizeof(int)));
    readParameter<<<1, 1, 0, stream>>>(parameter.object(), start,
                                       block % 2048 == 2000 ? 400000000 : 0);
  }
  expectRightReads("an object outlives the kernels that read it");
}

} // namespace

int main() {
  std::vector<int> values(size_t{blockCount} * blockInts);
  std::iota(values.begin(), values.end(), 0);
  const size_t bytes = values.size() * sizeof(int);
  int *blocks = nullptr;
  require(cudaMalloc(&blocks, bytes));
  require(cudaMemcpy(blocks, values.data(), bytes, cudaMemcpyHostToDevice));
  testSlowReader(blocks);
  testStreams(blocks);
  testBounds(blocks);
  std::puts("passed");
}
