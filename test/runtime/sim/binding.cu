// The texture runtime's promises, in both forms, under each sanitizer and with
// each generation of driver. sabotage.test shows that these checks can fail.
//
// RUN: cufetch-sim -fsanitize=address,undefined %s -o %t
// RUN: env UBSAN_OPTIONS=halt_on_error=1 %t
// RUN: env UBSAN_OPTIONS=halt_on_error=1 CUFETCH_SIM_DRIVER=12040 %t
// RUN: env UBSAN_OPTIONS=halt_on_error=1 CUFETCH_SIM_DRIVER=11080 %t
// RUN: cufetch-sim -fsanitize=thread %s -o %t.thread
// RUN: %t.thread
// RUN: env CUFETCH_SIM_DRIVER=11080 %t.thread
// RUN: %if gpu %{ %nvcc %s -o %t.gpu && %t.gpu %}

#include "expect.h"

#include <cufetch/texture.cuh>

#include <thread>

static cufetch::Texture<float> line;
static cufetch::Texture<float, 2> image;
__constant__ cufetch::TextureSlot<float> lineSlot;
__constant__ cufetch::TextureSlot<float, 2> imageSlot;

__global__ void readLine(cudaTextureObject_t line, float *out, int x) {
  *out = tex1Dfetch<float>(line, x);
}
__global__ void readImage(cudaTextureObject_t image, float *out, float x) {
  *out = tex2D<float>(image, x, 0.5F);
}
__global__ void readLineSlot(float *out, int x) {
  *out = tex1Dfetch(lineSlot, x);
}
__global__ void readImageSlot(float *out, float x) {
  *out = tex2D(imageSlot, x, 0.5F);
}

static void bindImages(cudaArray_t array) {
  SUCCEED(cufetch::bindToArray(image, array));
  SUCCEED(cufetch::bindToArray(imageSlot, array));
}

static size_t bindLines(const float *memory, size_t count) {
  size_t offset = 1, slotOffset = 2;
  SUCCEED(cufetch::bind(&offset, line, memory, count * sizeof(float)));
  SUCCEED(cufetch::bind(&slotOffset, lineSlot, memory, count * sizeof(float)));
  EXPECT(offset == slotOffset);
  return offset / sizeof(float);
}

/// Each of these writes two results, one from each form.
static void launchImages(float *out, float x) {
  readImage<<<1, 1>>>(image.object(), out, x);
  readImageSlot<<<1, 1>>>(out + 1, x);
}

static void launchLines(float *out, size_t x, cudaStream_t stream = nullptr) {
  readLine<<<1, 1, 0, stream>>>(line.object(), out, int(x));
  readLineSlot<<<1, 1, 0, stream>>>(out + 1, int(x));
}

static Floats counting(size_t count, float first) {
  Floats values(count);
  for (float &value : values)
    value = first++;
  return values;
}

static cudaStream_t newStream() {
  cudaStream_t stream = nullptr;
  SUCCEED(cudaDeviceSynchronize());
  SUCCEED(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

static void clampsByDefault() {
  float *out = toDevice(Floats(2));
  image.normalized = imageSlot.normalized = 1;
  bindImages(toArray({1, 2, 3, 4}));
  launchImages(out, 1.1F);
  EXPECT(toHost(out, 2) == Floats{4, 4});
  image.normalized = imageSlot.normalized = 0;
}

static void followsLateSettings() {
  float *out = toDevice(Floats(4));
  bindImages(toArray({1, 2}));
  launchImages(out, 1);
  image.filterMode = imageSlot.filterMode = cudaFilterModeLinear;
  launchImages(out + 2, 1);
  EXPECT(toHost(out, 4) == Floats{2, 2, 1.5F, 1.5F});
}

static void returnsTheOffset() {
  float *out = toDevice(Floats(2));
  launchLines(out, bindLines(toDevice(counting(16, 0)) + 7, 2) + 1);
  EXPECT(toHost(out, 2) == Floats{8, 8});
}

static void seesANewArrayUnderAnOldHandle() {
  float *out = toDevice(Floats(4));
  for (size_t round = 0; round < 2; ++round) {
    cudaArray_t array = toArray({float(round + 5)});
    bindImages(array);
    launchImages(out + 2 * round, 0.5F);
    SUCCEED(cudaFreeArray(array));
  }
  image.filterMode = imageSlot.filterMode = cudaFilterModePoint;
  EXPECT(toHost(out, 4) == Floats{5, 5, 6, 6});
}

static void keepsEachLaunchsBinding() {
  float *out = toDevice(Floats(4));
  const float *first = toDevice<float>({1}), *second = toDevice<float>({2});
  cudaStream_t early = newStream(), late = newStream();
  bindLines(first, 1);
  launchLines(out, 0, early);
  bindLines(second, 1);
  launchLines(out + 2, 0, late);
  EXPECT(toHost(out, 4) == Floats{1, 1, 2, 2});
}

// Enough objects come and go for the pool to sweep while the launch waits.
static void outlivesManyRebinds() {
  const size_t count = 4500;
  float *out = toDevice(Floats(2));
  const float *memory = toDevice(counting(count, 9));
  cudaStream_t stream = newStream();
  for (size_t size = 1; size <= count; ++size) {
    SUCCEED(cufetch::bind(nullptr, line, memory, size * sizeof(float)));
    if (size <= 2)
      readLine<<<1, 1, 0, stream>>>(line.object(), out + size - 1, 0);
  }
  EXPECT(toHost(out, 2) == Floats{9, 9});
}

static void bindAndLaunchOn(int device) {
  const size_t rounds = 1200;
  SUCCEED(cudaSetDevice(device));
  const Floats values = counting(rounds, 10000.0F * float(device));
  const float *memory = toDevice(values);
  float *out = toDevice(Floats(2 * rounds));
  Floats wanted;
  for (size_t round = 0; round < rounds; ++round) {
    line.addressMode[1] = lineSlot.addressMode[1] =
        round % 2 ? cudaAddressModeClamp : cudaAddressModeBorder;
    launchLines(out + 2 * round, bindLines(memory + round, 1));
    wanted.insert(wanted.end(), 2, values[round]);
    if (round % 100 == 0)
      SUCCEED(cufetch::unbind(line));
  }
  EXPECT(toHost(out, 2 * rounds) == wanted);
}

static void servesAThreadPerDevice() {
  int count = 0;
  SUCCEED(cudaGetDeviceCount(&count));
  std::vector<std::thread> threads(count);
  for (int device = 0; device < count; ++device)
    threads[device] = std::thread(bindAndLaunchOn, device);
  for (std::thread &thread : threads)
    thread.join();
}

int main() {
  for (int life = 0; life < 2; ++life) {
    clampsByDefault();
    followsLateSettings();
    returnsTheOffset();
    seesANewArrayUnderAnOldHandle();
    keepsEachLaunchsBinding();
    outlivesManyRebinds();
    servesAThreadPerDevice();
    SUCCEED(cudaDeviceReset());
  }
}
