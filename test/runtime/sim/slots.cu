// Slots that are `const`, in global memory, read through their object, or given
// impossible settings.
//
// RUN: cufetch-sim %s -o %t && %t
// RUN: %nvcc %s -o %t.gpu
// RUN: %if gpu %{ %t.gpu %}

#include "expect.h"

#include <cufetch/texture.cuh>

__constant__ const cufetch::TextureSlot<int> constant;
__device__ cufetch::TextureSlot<int> global;

__global__ void read(int *out) {
  out[0] = tex1Dfetch(constant, 0);
  out[1] = tex1Dfetch<int>(global.object(), 0);
}

int main() {
  int *out = toDevice(Ints(2));
  for (int round = 1; round <= 2; ++round) {
    SUCCEED(cufetch::bind(nullptr, constant, toDevice<int>({round})));
    SUCCEED(cufetch::bind(nullptr, global, toDevice<int>({-round})));
    read<<<1, 1>>>(out);
    EXPECT(toHost(out, 2) == Ints{round, -round});
  }

  // Passing through impossible settings is no failure.
  global.filterMode = cudaFilterModeLinear;
  global.filterMode = cudaFilterModePoint;
  read<<<1, 1>>>(out);
  EXPECT(toHost(out, 2) == Ints{2, -2});

  // A launch with them is, and reads neither zeros nor the earlier object.
  global.filterMode = cudaFilterModeLinear;
  read<<<1, 1>>>(out);
  EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
}
