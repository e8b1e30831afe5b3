// RUN: sed 's| *//.*||' %s > %t.cu
// RUN: clang-tidy --quiet -load %plugin --config='{CheckOptions: {cuda-bind-texture-size.MaxTexels: 1000, cuda-texture-offset.TextureAlignment: 256}}' --checks=-*,cuda-bind-texture-size,cuda-texture-offset --fix-notes %t.cu -- %cuda_flags | FileCheck %s --implicit-check-not=warning:
// RUN: FileCheck %s --check-prefix=FIXED < %t.cu
// RUN: %nvcc -w -cuda %t.cu -o %t.ii

#include <cufetch/legacy.cuh>

static cufetch::Texture<float> plain;
__constant__ cufetch::TextureSlot<float> slot;

__global__ void viaObject(cudaTextureObject_t plain, float *out, int skip) { *out = tex1Dfetch<float>(plain, skip); }
__global__ void viaSlot(float *out, int skip) { *out = tex1Dfetch(slot, skip); }

void sizes(int n) {
  float *p;
  cudaMalloc(&p, n * sizeof(float));
  cufetch::bind(0, plain, p);
  // CHECK: [[@LINE-1]]:{{.*}} warning: bind with no size
  // FIXED: cufetch::bind(0, plain, p, n * sizeof(float));
  cudaBindTexture(0, &slot, p, &slot.channelDesc);
  // CHECK: [[@LINE-1]]:{{.*}} warning: bind with no size
  // FIXED: cudaBindTexture(0, &slot, p, &slot.channelDesc, n * sizeof(float));
  cufetch::bind(0, slot, p, slot.channelDesc, n);
  // CHECK: [[@LINE-1]]:{{.*}} warning: this size counts elements
  // FIXED: cufetch::bind(0, slot, p, slot.channelDesc, n * sizeof(float));
  cufetch::bind(0, plain, p, 4004);
  // CHECK: [[@LINE-1]]:{{.*}} warning: this size is 1001 texels, and a linear texture holds at most 1000
  cufetch::bind(0, plain, p, 4000);
}

void offsets(float *p, float *out) {
  cufetch::bind(0, plain, p + 64, 64);
  cufetch::bind(0, plain, p + 32, 64);
  // CHECK: [[@LINE-1]]:{{.*}} warning: {{.*}} a multiple of 256 bytes
  size_t first, second;
  cufetch::bind(&first, plain, p, 64);
  viaObject<<<1, 1>>>(plain.object(), out, first);
  // CHECK: [[@LINE-1]]:{{.*}} warning: 'first' is an offset in bytes
  // FIXED: (plain.object(), out, first / sizeof(float));
  cudaBindTexture(&second, slot, p, 64);
  viaSlot<<<1, 1>>>(out, second);
  // CHECK: [[@LINE-1]]:{{.*}} warning: 'second' is an offset in bytes
}
