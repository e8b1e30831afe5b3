// Constructor arguments, a surface and a base reference as slots, fields in
// printf, a forward declaration, and CUB's texture iterator.
#include "../case.h"
#include "plane.h"
#include <cufetch/texture_iterator.cuh>
#include <cufetch/texture.cuh>
__constant__ cufetch::TextureSlot<float, 2> smooth; CUFETCH_SLOT_DEFAULTS(smooth, 1, cudaFilterModeLinear, cudaAddressModeMirror);
__constant__ cufetch::TextureSlot<float> source; CUFETCH_SLOT_DEFAULTS(source);
__constant__ cufetch::SurfaceSlot<void, 2> canvas; CUFETCH_SLOT_DEFAULTS(canvas);
#define SMOOTH(x) tex2D(smooth, x, 0.25f)
#define SOURCE(i) tex1Dfetch(source, i)
#define PAINT(value, x) surf2Dwrite(value, canvas, 4 * (x), 0)
typedef cufetch::TextureIterator<float> Items;
__global__ void paint(Items items) { PAINT(SOURCE(threadIdx.x) * items[threadIdx.x], threadIdx.x); }
__global__ void sample(float *out) { out[threadIdx.x] = SMOOTH(0.375f * threadIdx.x); }
void Plane::attach(cufetch::TextureReference &to) { CHECK(cufetch::bind(0, &to, data, &to.channelDesc, bytes)); }
int main() {
  Plane plane = {upload(ramp(4, 2.0f)), 16};
  plane.attach(source);
  Items items;
  CHECK(items.BindTexture(upload(ramp(4, 10.0f)), 16));
  cudaArray_t array = image(ramp(8, 1.0f), 4, 2, cudaArraySurfaceLoadStore);
  CHECK(cufetch::bindSurfaceToArray(canvas, array));
  paint<<<1, 4>>>(items);
  CHECK(items.UnbindTexture());
  CHECK(cufetch::bindToArray(smooth, array));
  float *out = zeros<float>(5);
  sample<<<1, 5>>>(out);
  show("out", out, 5);
  std::printf("fields: %d %d %d\n", smooth.normalized.get(), smooth.addressMode[1].get(), smooth.channelDesc.x.get());
}
