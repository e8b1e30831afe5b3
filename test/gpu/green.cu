// A green context shares the bindings of the primary context that it is part
// of, and a slot's rebind keeps its order against the work of both.
//
// REQUIRES: gpu, cuda-13
// RUN: %nvcc %s -o %t
// RUN: %t
// RUN: %nvcc -DCUFETCH_PROTECT_CAPTURES %s -o %t
// RUN: %t

#include "../runtime/sim/expect.h"

#include <cufetch/texture.cuh>
#include <cufetch/texture_iterator.cuh>

#include <cuda.h>

static cufetch::Texture<int> line;
__constant__ cufetch::TextureSlot<int> slot;

__global__ void readBoth(cudaTextureObject_t line, int *out, int delay) {
  for (const long long start = clock64(); clock64() - start < delay;) {
  }
  out[0] = tex1Dfetch<int>(line, 0);
  out[1] = tex1Dfetch(slot, 0);
}

__global__ void readItem(cufetch::TextureIterator<int> item, int *out) {
  *out = *item;
}

static void *lookUp(const char *name) {
  void *address = nullptr;
  SUCCEED(cudaGetDriverEntryPointByVersion(name, &address, 12040,
                                           cudaEnableDefault));
  EXPECT(address != nullptr);
  return address;
}

#define DRIVER(name, ...)                                                      \
  EXPECT(reinterpret_cast<decltype(&(name))>(lookUp(#name))(__VA_ARGS__) ==    \
         CUDA_SUCCESS)

static CUgreenCtx enterNewGreenContext() {
  CUdevResource all, part;
  CUdevResourceDesc description = nullptr;
  CUgreenCtx green = nullptr;
  CUcontext context = nullptr;
  unsigned parts = 1;
  DRIVER(cuDeviceGetDevResource, 0, &all, CU_DEV_RESOURCE_TYPE_SM);
  DRIVER(cuDevSmResourceSplitByCount, &part, &parts, &all, nullptr, 0, 16);
  DRIVER(cuDevResourceGenerateDesc, &description, &part, 1);
  DRIVER(cuGreenCtxCreate, &green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM);
  DRIVER(cuCtxFromGreenCtx, &context, green);
  DRIVER(cuCtxSetCurrent, context);
  return green;
}

static void bindBoth(const int *memory) {
  SUCCEED(cufetch::bind(nullptr, line, memory));
  SUCCEED(cufetch::bind(nullptr, slot, memory));
}

int main() {
  const int *one = toDevice<int>({1}), *two = toDevice<int>({2});
  int *out = toDevice(Ints(9));
  CUcontext primary = nullptr;
  DRIVER(cuCtxGetCurrent, &primary);
  const int slowly = 20000000;

  // The runtime's first use is in a green context, which then goes away.
  CUgreenCtx green = enterNewGreenContext();
  bindBoth(one);
  SUCCEED(cudaDeviceSynchronize());
  DRIVER(cuCtxSetCurrent, primary);
  DRIVER(cuGreenCtxDestroy, green);
  readBoth<<<1, 1>>>(line.object(), out, slowly);

  enterNewGreenContext();
  readBoth<<<1, 1>>>(line.object(), out + 2, slowly);
  bindBoth(two);
  line.normalized = slot.normalized = 1;
  readBoth<<<1, 1>>>(line.object(), out + 4, slowly);
  const cufetch::TextureRange<int> range(two, 1);
  readItem<<<1, 1>>>(range.begin(), out + 8);

  DRIVER(cuCtxSetCurrent, primary);
  bindBoth(one);
  readBoth<<<1, 1>>>(line.object(), out + 6, 0);
  EXPECT(toHost(out, 9) == Ints{1, 1, 1, 1, 2, 2, 1, 1, 2});
}
