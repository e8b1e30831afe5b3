// The host side compiles without nvcc, and under Windows' min and max macros.
// Fields need no GPU, so they are run too.
//
// DEFINE: %{warnings} = -Wall -Wextra -Wshadow -Wconversion -pedantic -Werror
// DEFINE: %{include} = -I%runtime -isystem %cuda_path/include
// DEFINE: %{link} = -L%cuda_path/lib64 -L%cuda_path/lib -lcudart_static
// RUN: g++ -std=c++11 %{warnings} %{include} %s %{link} -o %t
// RUN: %t
// RUN: %if cuda-11 %{ %nvcc11 -x cu %s -o %t && %t %}

#ifndef __CUDACC__
// NOLINTBEGIN(bugprone-macro-parentheses)
#define min(a, b) broken
#define max(a, b) broken
// NOLINTEND(bugprone-macro-parentheses)
#endif
#include <cufetch/legacy.cuh>

static cufetch::Texture<uchar2, 2> plain;
static cufetch::TextureSlot<float4> slot;
static cufetch::TextureSlot<float> configured;
CUFETCH_SLOT_DEFAULTS(configured, 1, cudaFilterModeLinear,
                      cudaAddressModeMirror);

static cufetch::TextureSlot<short2> untouched;
static cufetch::Surface<void, 2> canvas;

enum Interpolation { nearest, bilinear };
enum class Edge { wrap, clamp };

static bool countsAsANumberDoes() {
  plain.maxAnisotropy = 3;
  const unsigned before = plain.maxAnisotropy++;
  plain.maxAnisotropy <<= 2;
  plain.maxAnisotropy %= 9U;
  plain.maxAnisotropy += plain.maxAnisotropy;
  return before == 3 && --plain.maxAnisotropy == 13;
}

static bool selects() {
  const bool isLinear[] = {false, true};
  switch (configured.addressMode[0]) {
  case cudaAddressModeMirror:
    return isLinear[configured.filterMode];
  default:
    return false;
  }
}

static bool keepsAxesApart() {
  for (int axis = 0; axis < 9; ++axis)
    untouched.addressMode[axis] = cudaTextureAddressMode(3 - axis % 4);
  return untouched.addressMode[0] == cudaAddressModeBorder &&
         untouched.addressMode[1] == cudaAddressModeMirror &&
         untouched.addressMode[2] == cudaAddressModeClamp && !untouched.sRGB;
}

static bool findsOnlyItsOwnKind() {
  const cufetch::TextureReference *found = nullptr;
  const void *const texture = &plain, *const surface = &canvas;
  return cufetch::getTextureReference(&found, surface) != cudaSuccess &&
         cufetch::getTextureReference(&found, texture) == cudaSuccess &&
         found == &plain;
}

int main() {
  const cufetch::TextureReference &base = untouched;
  cufetch::TextureReference *untyped = &plain;
  untyped->addressMode[1] = cudaAddressModeWrap;
  const cudaChannelFormatDesc format = slot.channelDesc;
  const bool holds[] = {
      base.channelDesc.y == 16,
      (Interpolation)configured.filterMode == bilinear,
      static_cast<Edge>(plain.addressMode[0]) == Edge::clamp,
      static_cast<double>(configured.normalized) == 1,
      countsAsANumberDoes(),
      selects(),
      keepsAxesApart(),
      findsOnlyItsOwnKind(),
      plain.addressMode[0] == cudaAddressModeClamp,
      plain.addressMode[1] == cudaAddressModeWrap,
      untyped->channelDesc.y == 8 && untyped->channelDesc.z == 0,
      format.w == 32 && format.f == cudaChannelFormatKindFloat,
      slot.addressMode[2] == cudaAddressModeClamp && !slot.normalized,
      configured.normalized &&
          configured.addressMode[2] == cudaAddressModeMirror};
  int number = 0;
  for (const bool claim : holds)
    if (++number, !claim)
      return number;
}
