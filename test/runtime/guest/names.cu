// The runtime leaves the program its names: those of the standard library that
// an old program never included, and those of the runtime's own helpers.
//
// RUN: %nvcc -c %s -o %t.o
// RUN: %if cuda-11 %{ %nvcc11 -std=c++11 -c %s -o %t.o %}
// RUN: g++ -std=c++17 -I%runtime -I%cuda_path/include -fsyntax-only -x c++ %s

#include <cufetch/device.cuh>
#include <cufetch/legacy.cuh>

using namespace std;

int atomic, atomic_flag, memory_order, mutex, vector, ratio, thread, list;
int uses() {
  return atomic + atomic_flag + memory_order + mutex + vector + ratio + thread +
         list;
}

// nvcc takes these itself.
#ifndef __CUDACC__
typedef unsigned char byte;
byte clone, timezone, daylight, pthread_t;
#endif

struct Own {};

Own channelCount(const cudaChannelFormatDesc &);
Own isValid(const cudaChannelFormatDesc &);
Own texelBytes(cudaChannelFormatDesc);
Own axesOf(int);
Own configure(cufetch::TextureReference &);
Own configure(cufetch::SurfaceReference &);
Own unbind(const cufetch::TextureReference *);
template <class Anything> Own zero(Anything &);
template <class Anything> Own observe(const Anything &);
template <class Anything> Own valueOf(const Anything &);

template <class Texture> void callWith(Texture &texture) {
  const Own results[] = {channelCount(texture.channelDesc),
                         isValid(texture.channelDesc),
                         texelBytes(texture.channelDesc),
                         axesOf(texture.normalized),
                         configure(texture),
                         unbind(&texture),
                         zero(texture),
                         zero(texture.addressMode),
                         zero(texture.channelDesc.x),
                         observe(texture.addressMode[0]),
                         valueOf(texture.sRGB)};
  static_cast<void>(results);
}

template void callWith(cufetch::TextureReference &);
template void callWith(cufetch::Texture<float> &);
template void callWith(cufetch::TextureSlot<float, 2> &);

Own callWithSurface(cufetch::SurfaceSlot<void, 2> &canvas) {
  channelCount(canvas.channelDesc);
  return configure(canvas);
}
