// In device code a slot's object() is the handle, which inline PTX can take.
//
// RUN: %nvcc %s -o %t
// RUN: %if gpu %{ %t %}

#include "../runtime/sim/expect.h"

#include <cufetch/texture.cuh>

static __constant__ cufetch::TextureSlot<int> slot;

__global__ void read(int *out, unsigned long long *handle) {
  int4 texel;
  asm("tex.1d.v4.s32.s32 {%0, %1, %2, %3}, [%4, {%5}];"
      : "=r"(texel.x), "=r"(texel.y), "=r"(texel.z), "=r"(texel.w)
      : "l"(slot.object()), "r"(1));
  *out = texel.x;
  *handle = slot.object();
}

int main() {
  int *out = toDevice(Ints(1));
  unsigned long long *handle = toDevice<unsigned long long>({0});
  for (int round = 1; round <= 2; ++round) {
    SUCCEED(cufetch::bind(nullptr, slot, toDevice<int>({0, round})));
    read<<<1, 1>>>(out, handle);
    EXPECT(toHost(out, 1) == Ints{round});
    EXPECT(toHost(handle, 1)[0] == slot.object());
  }
}
