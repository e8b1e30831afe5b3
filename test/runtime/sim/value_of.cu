// valueOf gives a proxy's plain value, and leaves anything else as it is.
//
// RUN: cufetch-sim %s -o %t && %t
// RUN: %nvcc -Werror all-warnings %s -o %t.gpu
// RUN: %if cuda-11 %{ %nvcc11 -std=c++11 -Werror all-warnings -c %s -o %t.o %}
// RUN: %if gpu %{ %t.gpu %}

#include "expect.h"

#include <cufetch/texture.cuh>

#include <type_traits>

using cufetch::valueOf;

static cufetch::Texture<short2> plain;
static __constant__ cufetch::TextureSlot<float> slot;
static cufetch::Surface<void, 2> canvas;

template <class Wanted, class Given> bool is(Wanted wanted, Given given) {
  static_assert(std::is_same<Wanted, Given>::value, "the field's own type");
  return wanted == given;
}

template <class Sampler> void fill(Sampler &sampler) {
  sampler.filterMode = cudaFilterModeLinear;
  sampler.addressMode[1] = cudaAddressModeMirror;
  sampler.maxAnisotropy = 4;
  sampler.mipmapLevelBias = 0.5F;
  EXPECT(is(cudaFilterModeLinear, valueOf(sampler.filterMode)));
  EXPECT(is(cudaAddressModeMirror, valueOf(sampler.addressMode[1])));
  EXPECT(is(cudaAddressModeMirror, valueOf(valueOf(sampler.addressMode)[1])));
  EXPECT(is(4U, valueOf(sampler.maxAnisotropy)));
  EXPECT(is(0.5F, valueOf(sampler.mipmapLevelBias)));
}

template <class Sampler>
__host__ __device__ int filterOf(const Sampler &sampler) {
  const auto filter = valueOf(sampler.filterMode);
  return filter;
}

__global__ void readPlain(cudaTextureDesc sampler, int *out) {
  *out = filterOf(sampler);
}
__global__ void readProxy(int *out) { *out = filterOf(slot); }

static_assert(valueOf(3) == 3, "a constant stays one");
static_assert(std::is_same<decltype(valueOf(cudaTextureDesc().sRGB)), int>(),
              "no reference to a temporary");

int main() {
  cudaTextureDesc description = {};
  fill(description);
  fill(plain);
  fill(slot);
  EXPECT(&valueOf(description.sRGB) == &description.sRGB);
  const struct {
    unsigned normalized : 1;
  } packed = {1};
  EXPECT(is(1U, valueOf(packed.normalized)));

  const cufetch::TextureReference *const untyped = &plain;
  const auto format = valueOf(untyped->channelDesc);
  EXPECT(is(16, format.y) && is(32, valueOf(slot.channelDesc).x));
  EXPECT(is(cudaChannelFormatKindSigned, valueOf(plain.channelDesc.f)));
  canvas.channelDesc = format;
  EXPECT(is(16, valueOf(canvas.channelDesc.x)));

  int *out = toDevice(Ints(1));
  readPlain<<<1, 1>>>(description, out);
  EXPECT(toHost(out, 1) == Ints{filterOf(slot)});

  readProxy<<<1, 1>>>(out);
  EXPECT(cudaDeviceSynchronize() != cudaSuccess);
}
