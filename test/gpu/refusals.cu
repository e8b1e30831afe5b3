// What the runtime API answers to calls at and beyond its limits. The recording
// is a GPU's; the simulator must give the same answers.
//
// REQUIRES: gpu
// RUN: %nvcc %s -o %t
// RUN: %t | diff %S/Inputs/refusals.txt -

#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

static void report(const char *what, cudaError_t error) {
  const cudaError_t last = cudaGetLastError();
  std::printf("%s: %s", what, cudaGetErrorName(error));
  if (last != error)
    std::printf(", then %s", cudaGetErrorName(last));
  std::printf("\n");
  std::fflush(stdout);
}
#define TRY(...) report(#__VA_ARGS__, (__VA_ARGS__))

const auto Signed = cudaChannelFormatKindSigned;
const auto Unsigned = cudaChannelFormatKindUnsigned;
const auto Float = cudaChannelFormatKindFloat;
const cudaChannelFormatDesc floats = {32, 0, 0, 0, Float};
const cudaChannelFormatDesc ints = {32, 0, 0, 0, Signed};
const cudaChannelFormatDesc bytes = {8, 0, 0, 0, Unsigned};
const cudaChannelFormatDesc halves = {16, 0, 0, 0, Float};
const auto ToDevice = cudaMemcpyHostToDevice;
const auto ToHost = cudaMemcpyDeviceToHost;

alignas(512) static char host[8192];
static char *device;
__constant__ int table[4];

__global__ void idle() {}
__global__ void __launch_bounds__(64) bounded() {}

static cudaResourceDesc linear(void *data, size_t size,
                               cudaChannelFormatDesc format = floats) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.devPtr = data;
  resource.res.linear.desc = format;
  resource.res.linear.sizeInBytes = size;
  return resource;
}

static cudaResourceDesc pitched(void *data, size_t width, size_t height,
                                size_t pitch,
                                cudaChannelFormatDesc format = floats) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D.devPtr = data;
  resource.res.pitch2D.desc = format;
  resource.res.pitch2D.width = width;
  resource.res.pitch2D.height = height;
  resource.res.pitch2D.pitchInBytes = pitch;
  return resource;
}

static cudaResourceDesc onArray(cudaArray_t array) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  return resource;
}

static cudaArray_t square(cudaChannelFormatDesc format, unsigned flags = 0) {
  cudaArray_t array = nullptr;
  cudaMallocArray(&array, &format, 4, 4, flags);
  return array;
}

static cudaResourceDesc pyramid(cudaChannelFormatDesc format) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeMipmappedArray;
  cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, {4, 4, 0}, 2);
  return resource;
}

static cudaTextureDesc sampler(int filter, int read, int mipmapFilter = 0,
                               int address = 0) {
  cudaTextureDesc made = {};
  const auto store = [](auto &field, int value) {
    std::memcpy(&field, &value, sizeof value);
  };
  store(made.filterMode, filter);
  store(made.readMode, read);
  store(made.mipmapFilterMode, mipmapFilter);
  store(made.addressMode[0], address);
  return made;
}

static cudaError_t create(const cudaResourceDesc &resource,
                          const cudaTextureDesc &description = {}) {
  cudaTextureObject_t object;
  return cudaCreateTextureObject(&object, &resource, &description, nullptr);
}

static cudaError_t createSurface(const cudaResourceDesc &resource) {
  cudaSurfaceObject_t object;
  return cudaCreateSurfaceObject(&object, &resource);
}

static cudaError_t allocate(cudaExtent extent, unsigned flags = 0,
                            cudaChannelFormatDesc format = bytes) {
  cudaArray_t array = nullptr;
  const cudaError_t error = cudaMalloc3DArray(&array, &format, extent, flags);
  cudaFreeArray(array);
  return error;
}

static cudaError_t launch(dim3 grid, dim3 block, size_t shared = 0,
                          void (*kernel)() = idle) {
  kernel<<<grid, block, shared>>>();
  return cudaPeekAtLastError();
}

static void linearTextures() {
  TRY(create(linear(device, 64)));
  TRY(create(linear(device + 4, 64)));
  TRY(create(linear(device + 256, 64)));
  TRY(create(linear(device + 512, 64)));
  TRY(create(linear(device, 0)));
  TRY(create(linear(device, 7)));
  TRY(create(linear(device, 1 << 20)));
  TRY(create(linear(device, 1ULL << 30, bytes)));
  TRY(create(linear(device, (1ULL << 30) + 1, bytes)));
  TRY(create(linear(device, 1ULL << 32)));
  TRY(create(linear(device, (1ULL << 32) + 4)));
  TRY(create(linear(nullptr, 64)));
  TRY(create(linear(nullptr, 0)));
  TRY(create(linear(host, 64)));
  TRY(create(linear(device, 64, {32, 32, 32, 0, Float})));
  TRY(create(linear(device, 64, {8, 0, 0, 0, Float})));
  TRY(create(linear(device, 64, {8, 16, 0, 0, Signed})));
  TRY(create(linear(device, 64, {64, 0, 0, 0, Signed})));
  TRY(create(linear(device, 64, {0, 0, 0, 0, cudaChannelFormatKindNone})));
  TRY(create(linear(device, 64), sampler(1, 0)));
  TRY(create(linear(device, 64, ints), sampler(1, 0)));
  TRY(create(linear(device, 64, ints), sampler(0, 1)));
}

static void pitchedTextures() {
  TRY(create(pitched(device, 4, 4, 32)));
  TRY(create(pitched(device + 32, 4, 4, 32)));
  TRY(create(pitched(device, 4, 4, 20)));
  TRY(create(pitched(device, 4, 1, 20)));
  TRY(create(pitched(device, 4, 1, 0)));
  TRY(create(pitched(device, 16, 4, 32)));
  TRY(create(pitched(device, 16, 1, 32)));
  TRY(create(pitched(device, 0, 4, 32)));
  TRY(create(pitched(device, 4, 0, 32)));
  TRY(create(pitched(device, 4, 65000, 32)));
  TRY(create(pitched(device, 4, 65001, 32)));
  TRY(create(pitched(device, 4, 65537, 32)));
  TRY(create(pitched(device, 131072, 1, 131072, bytes)));
  TRY(create(pitched(device, 131073, 1, 262144, bytes)));
  TRY(create(pitched(device, 4, 2, 2097120)));
  TRY(create(pitched(device, 4, 2, 2097152)));
  TRY(create(pitched(nullptr, 4, 4, 32)));
  TRY(create(pitched(host, 4, 4, 32)));
  TRY(create(pitched(device, 4, 4, 32, ints), sampler(1, 0)));
}

static void arrayTextures() {
  TRY(create(onArray(nullptr)));
  TRY(create(onArray(square(ints)), sampler(1, 0)));
  TRY(create(onArray(square(ints)), sampler(0, 1)));
  TRY(create(onArray(square(ints)), sampler(1, 1)));
  TRY(create(onArray(square(bytes)), sampler(1, 0)));
  TRY(create(onArray(square(bytes)), sampler(1, 1)));
  TRY(create(onArray(square(bytes)), sampler(0, 0, 1)));
  TRY(create(onArray(square(floats)), sampler(0, 1)));
  TRY(create(onArray(square(halves)), sampler(1, 1)));
  TRY(create(onArray(square(floats)), sampler(2, 0)));
  TRY(create(onArray(square(floats)), sampler(0, 2)));
  TRY(create(onArray(square(floats)), sampler(0, 0, 2)));
  TRY(create(onArray(square(floats)), sampler(0, 0, 0, 4)));
  TRY(create(pyramid(floats)));
  TRY(create(pyramid(bytes), sampler(0, 0, 1)));
  TRY(createSurface(onArray(square(floats))));
  TRY(createSurface(onArray(square(floats, cudaArraySurfaceLoadStore))));
  TRY(createSurface(onArray(nullptr)));
  TRY(createSurface(linear(device, 64)));
  TRY(createSurface(pyramid(floats)));
}

static void objects() {
  cudaResourceDesc resource = linear(device, 64);
  cudaTextureDesc description = {};
  cudaResourceViewDesc view;
  cudaTextureObject_t object;
  TRY(cudaCreateTextureObject(nullptr, &resource, &description, nullptr));
  TRY(cudaCreateTextureObject(&object, nullptr, &description, nullptr));
  TRY(cudaCreateTextureObject(&object, &resource, nullptr, nullptr));
  TRY(cudaCreateTextureObject(&object, &resource, &description, nullptr));
  TRY(cudaGetTextureObjectResourceDesc(&resource, object));
  TRY(cudaGetTextureObjectTextureDesc(&description, object));
  TRY(cudaGetTextureObjectResourceViewDesc(&view, object));
  TRY(cudaDestroyTextureObject(object));
  TRY(cudaDestroyTextureObject(object));
  TRY(cudaGetTextureObjectResourceDesc(&resource, object));
  TRY(cudaGetTextureObjectTextureDesc(&description, 0));
  TRY(cudaDestroyTextureObject(0));
  TRY(cudaDestroySurfaceObject(0));
  TRY(cudaGetSurfaceObjectResourceDesc(&resource, 0));
}

static void arrays() {
  TRY(allocate({0, 0, 0}));
  TRY(allocate({0, 4, 0}));
  TRY(allocate({4, 0, 4}));
  TRY(allocate({131072, 0, 0}));
  TRY(allocate({131073, 0, 0}));
  TRY(allocate({131072, 1, 0}));
  TRY(allocate({1, 65536, 0}));
  TRY(allocate({1, 65537, 0}));
  TRY(allocate({16384, 1, 1}));
  TRY(allocate({16385, 1, 1}));
  TRY(allocate({1, 1, 32768}));
  TRY(allocate({1, 1, 32769}));
  TRY(allocate({4, 0, 2048}, cudaArrayLayered));
  TRY(allocate({4, 0, 2049}, cudaArrayLayered));
  TRY(allocate({32769, 1, 1}, cudaArrayLayered));
  TRY(allocate({4, 4, 0}, cudaArrayLayered));
  TRY(allocate({4, 4, 6}, cudaArrayCubemap));
  TRY(allocate({4, 4, 12}, cudaArrayCubemap));
  TRY(allocate({4, 2, 6}, cudaArrayCubemap));
  TRY(allocate({4, 4, 8}, cudaArrayCubemap | cudaArrayLayered));
  TRY(allocate({4, 0, 0}, cudaArrayTextureGather));
  TRY(allocate({4, 4, 4}, cudaArrayTextureGather));
  TRY(allocate({32769, 1, 0}, cudaArrayTextureGather));
  TRY(allocate({4, 4, 0}, 1 << 20));
  TRY(allocate({4, 4, 0}, 0, {8, 8, 8, 0, Unsigned}));

  cudaArray_t array = square(floats);
  cudaChannelFormatDesc format;
  TRY(cudaMallocArray(&array, &floats, 4, 4, cudaArrayLayered));
  array = square(floats);
  TRY(cudaMemcpy2DToArray(array, 0, 0, host, 16, 16, 5, ToDevice));
  TRY(cudaMemcpy2DToArray(array, 4, 0, host, 16, 16, 4, ToDevice));
  TRY(cudaMemcpy2DToArray(array, 0, 0, host, 8, 16, 4, ToDevice));
  TRY(cudaMemcpy2DToArray(array, 0, 0, host, 8, 16, 1, ToDevice));
  TRY(cudaMemcpy2DToArray(array, 0, 0, host, 16, 16, 4, ToHost));
  TRY(cudaMemcpy2DToArray(array, 0, 0, host, 16, 0, 0, ToDevice));
  TRY(cudaMemcpy2DToArray(nullptr, 0, 0, host, 16, 16, 4, ToDevice));
  TRY(cudaGetChannelDesc(&format, nullptr));
  TRY(cudaArrayGetInfo(&format, nullptr, nullptr, nullptr));
  TRY(cudaFreeArray(nullptr));
  TRY(cudaFreeMipmappedArray(nullptr));

  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(host, 16, 4, 4);
  copy.kind = ToDevice;
  copy.extent = make_cudaExtent(4, 4, 1);
  report("3D copy to nowhere", cudaMemcpy3D(&copy));
  copy.dstArray = array;
  report("3D copy", cudaMemcpy3D(&copy));
  copy.extent.depth = 2;
  report("3D copy, too deep", cudaMemcpy3D(&copy));
  copy.extent.depth = 0;
  report("3D copy, no depth", cudaMemcpy3D(&copy));
  copy.extent.depth = 1;
  copy.srcPtr.pitch = 8;
  report("3D copy, short pitch", cudaMemcpy3D(&copy));

  cudaMipmappedArray_t levels;
  TRY(cudaMallocMipmappedArray(&levels, &floats, {4, 4, 0}, 9));
  TRY(cudaGetMipmappedArrayLevel(&array, levels, 2));
  TRY(cudaGetMipmappedArrayLevel(&array, levels, 3));
  TRY(cudaGetMipmappedArrayLevel(&array, nullptr, 0));
  TRY(cudaMallocMipmappedArray(&levels, &floats, {4, 4, 0}, 0));
}

static void memory() {
  void *pointer = nullptr;
  TRY(cudaMalloc(nullptr, 4));
  TRY(cudaMalloc(&pointer, 1ULL << 50));
  TRY(cudaMalloc(&pointer, 0));
  TRY(cudaMalloc(&pointer, 4));
  TRY(cudaFreeHost(pointer));
  TRY(cudaFree(pointer));
  TRY(cudaFree(pointer));
  TRY(cudaFree(device + 4));
  TRY(cudaFree(host));
  TRY(cudaMemcpy(device, host, 4097, ToDevice));
  TRY(cudaMemcpy(host, device + 4000, 100, ToHost));
  TRY(cudaMemcpy(nullptr, host, 4, ToDevice));
  TRY(cudaMemcpy(nullptr, nullptr, 0, ToDevice));
  TRY(cudaMemcpy(device, nullptr, 4, ToDevice));
  TRY(cudaMemcpy(host, host + 64, 4, ToDevice));
  TRY(cudaMemcpy(host, device, 4, ToDevice));
  TRY(cudaMemcpy(device, host, 4, ToHost));
  TRY(cudaMemcpy(device, device + 64, 4, ToDevice));
  TRY(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice));
  TRY(cudaMemcpy(device, host, 4, cudaMemcpyKind(7)));
  TRY(cudaMemcpy2D(device, 8, host, 16, 16, 2, ToDevice));
  TRY(cudaMemset(device, 0, 4097));
  TRY(cudaMemset(host, 0, 4));
  TRY(cudaMemset2D(device, 8, 0, 16, 2));
  TRY(cudaMemcpyToSymbol(table, host, 16));
  TRY(cudaMemcpyToSymbol(table, host, 17));
  TRY(cudaMemcpyToSymbol(table, host, 8, 12));
  TRY(cudaMemcpyToSymbol(table, host, 4, 0, ToHost));
  TRY(cudaMemcpyToSymbol(host, host, 4));
  TRY(cudaMemcpyFromSymbol(host, table, 17));
  TRY(cudaGetSymbolAddress(&pointer, host));
}

static void execution() {
  TRY(launch(1, 1024));
  TRY(launch(1, 1025));
  TRY(launch(0, 1));
  TRY(launch(1, 0));
  TRY(launch(1, dim3(1, 1, 65)));
  TRY(launch(1, dim3(64, 32)));
  TRY(launch(dim3(1, 65536), 1));
  TRY(launch(1, 1, 49152));
  TRY(launch(1, 1, 49153));
  TRY(launch(1, 65, 0, bounded));
  TRY(cudaLaunchKernel(static_cast<void *>(host), 1, 1, nullptr, 0, nullptr));
  TRY(cudaFuncSetCacheConfig(static_cast<void *>(host), cudaFuncCachePreferL1));

  cudaStream_t stream;
  cudaEvent_t timed, untimed;
  float elapsed;
  int value;
  TRY(cudaSetDevice(99));
  TRY(cudaSetDevice(-1));
  TRY(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
  TRY(cudaStreamCreateWithFlags(&stream, 64));
  TRY(cudaStreamDestroy(nullptr));
  TRY(cudaEventCreateWithFlags(&timed, 64));
  TRY(cudaEventCreate(&timed));
  TRY(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  TRY(cudaEventQuery(timed));
  TRY(cudaEventSynchronize(timed));
  TRY(cudaEventElapsedTime(&elapsed, timed, timed));
  TRY(cudaEventRecord(timed));
  TRY(cudaEventRecord(untimed));
  TRY(cudaEventRecord(nullptr));
  TRY(cudaDeviceSynchronize());
  TRY(cudaEventElapsedTime(&elapsed, timed, untimed));
  TRY(cudaEventDestroy(nullptr));
}

template <class Function> static Function *fromDriver(const char *name) {
  void *function = nullptr;
  cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault);
  return reinterpret_cast<Function *>(function);
}

static void driver() {
  const auto describe = fromDriver<decltype(cuTexObjectGetResourceDesc)>(
      "cuTexObjectGetResourceDesc");
  const cudaResourceDesc resource = onArray(square(floats));
  const cudaTextureDesc description = {};
  cudaTextureObject_t object;
  cudaCreateTextureObject(&object, &resource, &description, nullptr);
  for (const char *state : {"live", "freed"}) {
    CUDA_RESOURCE_DESC found = {};
    const CUresult result = describe(&found, object);
    std::printf("object on a %s array: %d, type %d, same %d, null %d\n", state,
                result, found.resType,
                static_cast<void *>(found.res.array.hArray) ==
                    resource.res.array.array,
                !found.res.array.hArray);
    if (*state == 'l')
      cudaFreeArray(resource.res.array.array);
  }
  TRY(cudaDestroyTextureObject(object));

  const auto range =
      fromDriver<decltype(cuMemGetAddressRange)>("cuMemGetAddressRange");
  char *odd = nullptr;
  void *symbol = nullptr;
  cudaMalloc(&odd, 100);
  CUdeviceptr base = 0;
  size_t size = 0;
  for (char *inside : {odd + 99, odd + 100, host}) {
    const CUresult result = range(&base, &size, CUdeviceptr(inside));
    std::printf("range: %d, size %zu\n", result, result ? 0 : size);
  }
  cudaGetSymbolAddress(&symbol, table);
  std::printf("range of a symbol: %d\n",
              range(&base, &size, CUdeviceptr(symbol)));
  TRY(cudaGetDriverEntryPointByVersion("cuNothing", &symbol, 12000, 0));
}

int main() {
  cudaMalloc(&device, 4096);
  linearTextures();
  pitchedTextures();
  arrayTextures();
  objects();
  arrays();
  memory();
  execution();
  driver();
}
