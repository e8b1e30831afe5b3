// Calls every part of the runtime that has host code.

// What release 0.1 wrote into headers that need no CUDA.
namespace cufetch { struct TextureReference; }
namespace cufetch { struct SurfaceReference; }

#include <cufetch/device.cuh>
#include <cufetch/legacy.cuh>
#include <cufetch/load.cuh>
#include <cufetch/store.cuh>
#include <cufetch/texture_iterator.cuh>

#ifdef __CUDACC__
#define SLOT static __constant__
struct Owner {
  static cufetch::MemberSlot<cufetch::TextureSlot<float>, Owner> member;
};
__attribute__((visibility("hidden")))
cufetch::MemberSlot<cufetch::TextureSlot<float>, Owner> Owner::member(1);
static __global__ void read(float *out) {
  *out = tex1Dfetch(decltype(Owner::member)::slot(), 0);
}
void launch(float *out) { read<<<1, 1>>>(out); }
#else
#define SLOT static
#endif

static cufetch::Texture<float> line;
static cufetch::Surface<void, 2> canvas;
SLOT cufetch::TextureSlot<float, 2> plane;
CUFETCH_SLOT_DEFAULTS(plane, 1);
SLOT cufetch::SurfaceSlot<void, 2> canvasSlot;

// GCC warns if the program's class is more visible than its members' types.
struct Holder {
  cufetch::TextureReference *reference;
  cufetch::Texture<int> texture;
  cufetch::TextureRange<int> *range;
  cufetch::TextureIterator<int> iterator;
};

enum Filter { nearest, bilinear };

float useTextures(float *data, cudaArray_t array, cudaMipmappedArray_t levels) {
  size_t offset;
  const cufetch::TextureReference *found;
  const cufetch::SurfaceReference *foundSurface;
  cudaBindTexture(&offset, line, data);
  cudaBindTexture2D(&offset, plane, data, 1, 1, 32);
  cudaBindTextureToArray(plane, array);
  cudaBindTextureToMipmappedArray(plane, levels);
  cudaBindSurfaceToArray(canvas, array);
  cudaBindSurfaceToArray(canvasSlot, array);
  cudaGetTextureAlignmentOffset(&offset, line);
  cudaGetTextureReference(&found, &line);
  cufetch::getTextureReference(&found, &line);
  cudaGetSurfaceReference(&foundSurface, &canvas);
  cudaUnbindTexture(line);
  line.addressMode[0] = plane.addressMode[1];
  line.filterMode = plane.filterMode;
  line.channelDesc = plane.channelDesc;
  line.maxAnisotropy += plane.maxAnisotropy++;
  return line.object() + canvas.object() + (Filter)line.filterMode +
         (&line.channelDesc)->x + cufetch::valueOf(line.sRGB) +
         cufetch::valueOf(line.addressMode[0]) + cufetch::valueOf(offset) +
         cufetch::valueOf(line.channelDesc).x + cufetch::valueOf(1);
}

float useIterators(float *data) {
  cufetch::TextureRange<float> range(data, 4), other;
  other = static_cast<cufetch::TextureRange<float> &&>(range);
  cufetch::TextureIterator<float> iterator;
  iterator.BindTexture(data, 16);
  float items[4];
  cufetch::loadBlocked(0, cufetch::assumeAligned<16>(data), items, 3, 0.0F);
  cufetch::storeBlocked(0, data, items);
  iterator.UnbindTexture();
  return other.begin()[1] + (other.end() - iterator) + (iterator < iterator + 1) +
         other.status() + cufetch::threadLoad<cufetch::LOAD_CG>(data);
}

int useDevice(const cudaDeviceProp &properties, void *memory) {
  cufetch::memAdvise(memory, 1, cudaMemAdviseSetReadMostly, 0);
  cufetch::memPrefetchAsync(memory, 1, 0);
  return cufetch::deviceAttribute(properties, cudaDevAttrClockRate);
}
