// The host side compiles without nvcc, and under Windows' min and max macros.
// Fields need no GPU, so they are run too.
//
// DEFINE: %{warnings} = -Wall -Wextra -Wshadow -Wconversion -pedantic -Werror
// DEFINE: %{include} = -I%runtime -isystem %cuda_path/include
// DEFINE: %{link} = -L%cuda_path/lib64 -L%cuda_path/lib -lcudart_static
// RUN: g++ -std=c++11 %{warnings} %{include} %s %{link} -o %t
// RUN: %t

// NOLINTBEGIN(bugprone-macro-parentheses)
#define min(a, b) broken
#define max(a, b) broken
// NOLINTEND(bugprone-macro-parentheses)
#include <cufetch/legacy.cuh>

static cufetch::Texture<uchar2, 2> plain;
static cufetch::TextureSlot<float4> slot;
static cufetch::TextureSlot<float> configured;
CUFETCH_SLOT_DEFAULTS(configured, 1, cudaFilterModeLinear,
                      cudaAddressModeMirror);

int main() {
  cufetch::TextureReference *untyped = &plain;
  untyped->addressMode[1] = cudaAddressModeWrap;
  const cudaChannelFormatDesc format = slot.channelDesc;
  const bool holds[] = {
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
