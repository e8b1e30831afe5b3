// Each mistake is named. The simulator stops where a GPU would carry on, and
// returns the GPU's error where that fails.
//
// clang-format off
// DEFINE: %{stops} = not --crash %t
// DEFINE: %{saying} = 2>&1 | FileCheck %s -DSAYS
// RUN: cufetch-sim -fsanitize=address -g %s -o %t
// RUN: %t none %{saying}='read 2'
// RUN: %{stops} null %{saying}='tex1Dfetch through a null object'
// RUN: env CUFETCH_SIM_ZEROS=1 %t null %{saying}='read 0'
// RUN: %{stops} destroyed 2>&1 | FileCheck %s --check-prefix=PLACE
// RUN: %{stops} reset %{saying}='an object that was destroyed'
// RUN: %{stops} freed %{saying}='a fetch from memory that was freed'
// RUN: %{stops} freed-in-order %{saying}='a fetch from memory that was freed'
// RUN: %t freed-after %{saying}='read 2'
// RUN: %{stops} beside-capture %{saying}='the default stream was used while'
// RUN: %{stops} copy-in-capture %{saying}='only kernels are modelled'
// RUN: %{stops} host %{saying}='memory that CUDA did not allocate'
// RUN: %{stops} overrun %{saying}='byte 4, past the end of an allocation of 4'
// RUN: %{stops} other-device %{saying}='through an object of device 0'
// RUN: %{stops} other-memory %{saying}='from the memory of device 0'
// RUN: %{stops} shape %{saying}='tex1Dfetch through an object on a 1D or 2D'
// RUN: %{stops} reused-array %{saying}='tex2D through an object whose array was freed'
// RUN: %{stops} freed-array %{saying}='given an array that was freed'
// RUN: env CUFETCH_SIM_DEVICES=two %{stops} none %{saying}='must be a number from 1 to 64'
// RUN: %t invented %{saying}=cudaErrorIllegalAddress
// RUN: %t outside %{saying}=cudaErrorIllegalAddress
// RUN: %t misaligned %{saying}=cudaErrorMisalignedAddress
// RUN: %t assertion %{saying}=cudaErrorAssert
// RUN: not %t overflow %{saying}=heap-buffer-overflow
//
// CHECK: [[SAYS]]
// PLACE: cufetch-sim: tex1Dfetch through an object that was destroyed before the kernel ran
// PLACE-NEXT: in kernel readLine(unsigned long long), block (0, 0, 0), thread (0, 0, 0), device 0
// clang-format on

#include "expect.h"

#include <cassert>
#include <string>

__global__ void readLine(cudaTextureObject_t line) {
  printf("read %g\n", tex1Dfetch<float>(line, 1));
}
__global__ void readImage(cudaTextureObject_t image) {
  printf("read %g\n", tex2D<float>(image, 0, 0));
}
__global__ void paint(cudaSurfaceObject_t canvas, int x) {
  surf2Dwrite(1.0F, canvas, x, 0);
}
__global__ void store(float *values, int index) {
  assert(index >= 0);
  values[index] = 0;
}

static cudaResourceDesc describe(float *memory) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.devPtr = memory;
  resource.res.linear.desc = cudaCreateChannelDesc<float>();
  resource.res.linear.sizeInBytes = 8;
  return resource;
}

static cudaResourceDesc describe(cudaArray_t array) {
  cudaResourceDesc resource = {};
  resource.res.array.array = array;
  return resource;
}

template <class Source> static cudaTextureObject_t textureOn(Source source) {
  const cudaResourceDesc resource = describe(source);
  const cudaTextureDesc sampler = {};
  cudaTextureObject_t object = 0;
  SUCCEED(cudaCreateTextureObject(&object, &resource, &sampler, nullptr));
  return object;
}

static cudaStream_t beginCapture() {
  cudaStream_t stream = nullptr;
  SUCCEED(cudaStreamCreate(&stream));
  SUCCEED(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  return stream;
}

static void misuseLine(const std::string &mistake) {
  alignas(512) static float onHost[2];
  float *memory = toDevice<float>({1, 2});
  cudaTextureObject_t line = textureOn(memory);
  if (mistake == "null" || mistake == "invented")
    line = mistake == "null" ? 0 : 12345;
  if (mistake == "host")
    line = textureOn(onHost);
  if (mistake == "overrun")
    line = textureOn(toDevice<float>({1}));
  if (mistake == "shape")
    line = textureOn(toArray({1, 2}));
  if (mistake == "freed")
    cudaFree(memory);
  if (mistake == "freed-in-order")
    cudaFreeAsync(memory, nullptr);
  if (mistake == "beside-capture")
    beginCapture();
  if (mistake == "copy-in-capture")
    cudaMemcpyAsync(memory, memory + 1, 4, cudaMemcpyDefault, beginCapture());
  if (mistake == "reset")
    cudaDeviceReset();
  if (mistake == "other-device" || mistake == "other-memory")
    cudaSetDevice(1);
  if (mistake == "other-memory")
    line = textureOn(memory);
  readLine<<<1, 1>>>(line);
  if (mistake == "destroyed")
    cudaDestroyTextureObject(line);
  if (mistake == "freed-after")
    cudaFreeAsync(memory, nullptr);
}

static void misuseArray(const std::string &mistake) {
  cudaArray_t array = toArray({1, 2});
  const cudaTextureObject_t image = textureOn(array);
  cudaFreeArray(array);
  if (mistake == "freed-array")
    textureOn(array);
  EXPECT(toArray({3, 4}) == array);
  readImage<<<1, 1>>>(image);
}

int main(int, char **words) {
  const std::string mistake = words[1];
  if (mistake == "outside" || mistake == "misaligned") {
    const cudaResourceDesc resource = describe(toArray({1, 2}));
    cudaSurfaceObject_t canvas = 0;
    SUCCEED(cudaCreateSurfaceObject(&canvas, &resource));
    paint<<<1, 1>>>(canvas, mistake == "outside" ? 8 : 2);
  } else if (mistake == "assertion" || mistake == "overflow") {
    store<<<1, 1>>>(toDevice<float>({1, 2}), mistake == "overflow" ? 2 : -1);
  } else if (mistake == "reused-array" || mistake == "freed-array") {
    misuseArray(mistake);
  } else {
    misuseLine(mistake);
  }
  std::puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
