// Each field has the size that it had. CUDA 11.8 checks the figures themselves.
//
// RUN: %nvcc -c %s -o %t.o
// RUN: g++ -std=c++11 -I%runtime -I%cuda_path/include -fsyntax-only -x c++ %s
// RUN: %if cuda-11 %{ %nvcc11 -c %s -o %t.o %}

#include <cufetch/texture.cuh>

#define HAS_SIZE(field, bytes)                                                 \
  static_assert(sizeof variable.field == (bytes), #field)

template <class Variable> void checkFormat(const Variable &variable) {
  HAS_SIZE(channelDesc, 20);
  HAS_SIZE(channelDesc.x, 4);
  HAS_SIZE(channelDesc.y, 4);
  HAS_SIZE(channelDesc.z, 4);
  HAS_SIZE(channelDesc.w, 4);
  HAS_SIZE(channelDesc.f, 4);
}

template <class Variable> void checkAll(const Variable &variable) {
  checkFormat(variable);
  HAS_SIZE(normalized, 4);
  HAS_SIZE(filterMode, 4);
  HAS_SIZE(addressMode, 12);
  HAS_SIZE(addressMode[0], 4);
  HAS_SIZE(sRGB, 4);
  HAS_SIZE(maxAnisotropy, 4);
  HAS_SIZE(mipmapFilterMode, 4);
  HAS_SIZE(mipmapLevelBias, 4);
  HAS_SIZE(minMipmapLevelClamp, 4);
  HAS_SIZE(maxMipmapLevelClamp, 4);
  HAS_SIZE(disableTrilinearOptimization, 4);
}

template void checkAll(const cufetch::TextureReference &);
template void checkAll(const cufetch::Texture<float> &);
template void checkAll(const cufetch::TextureSlot<uchar4, 2> &);
template void checkFormat(const cufetch::SurfaceReference &);
template void checkFormat(const cufetch::Surface<void, 2> &);
template void checkFormat(const cufetch::SurfaceSlot<void, 2> &);

static_assert(sizeof(cufetch::TextureSlot<float4, 2>) == 48 &&
                  sizeof(cufetch::SurfaceSlot<void, 2>) == 48,
              "the rewrite counts this much constant memory for a slot");

#if CUDART_VERSION < 12000
template void checkAll(const textureReference &);
template void checkFormat(const surfaceReference &);
#endif
