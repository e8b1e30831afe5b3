// A library with a texture of each form. As C++, it runs on stand_in.cpp.
#include "plugin.h"

#include <cufetch/texture.cuh>

static cufetch::Texture<int> passed;

#ifdef __CUDACC__
static __constant__ cufetch::TextureSlot<int> named;

static __global__ void fetch(cudaTextureObject_t object, int *out) {
  *out = object ? tex1Dfetch<int>(object, 0) : tex1Dfetch(named, 0);
}

static int *holding(int number) {
  int *memory = nullptr;
  cudaMalloc(&memory, sizeof number);
  cudaMemcpy(memory, &number, sizeof number, cudaMemcpyHostToDevice);
  return number < 0 ? nullptr : memory;
}

static int readOwn(Form form) {
  int *out = holding(0), number = -1;
  fetch<<<1, 1>>>(form == slot ? 0 : passed.object(), out);
  cudaMemcpy(&number, out, sizeof number, cudaMemcpyDeviceToHost);
  return number;
}

static bool isNormalized(Form form) {
  return form == slot ? named.normalized.get() : passed.normalized.get();
}
#else
static cufetch::TextureSlot<int> named;
extern const void *const ownSlot = __builtin_addressof(named);
extern unsigned long long slotOnDevice;

static int *holding(int number) { return (int *)(number < 0 ? 0 : number * 512UL); }
static unsigned long long handle(Form form) { return form == slot ? slotOnDevice : passed.object(); }
static int readOwn(Form form) { return handle(form) / 512; }
static bool isNormalized(Form form) { return handle(form) % 512; }
#endif

// No code of this library touches the slot before another binds it.
static cufetch::TextureReference &own(Form form) {
  if (form == slot)
    return named;
  return passed;
}

static int bind(cufetch::TextureReference &texture, int input) {
  return cufetch::bind(nullptr, &texture, holding(input), &texture.channelDesc, sizeof(int));
}

static void normalize(cufetch::TextureReference &texture) { texture.normalized = 1; }
static bool hasFailed() { return cudaPeekAtLastError() != cudaSuccess; }

extern "C" const Plugin plugin = {own, bind, normalize, readOwn, isNormalized, hasFailed};
