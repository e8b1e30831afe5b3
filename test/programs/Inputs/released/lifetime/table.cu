#include "../case.h"
#include <cufetch/texture.cuh>
static cufetch::Texture<float, 1> curve;
__constant__ cufetch::TextureSlot<float, 1> curveSlot;
#define AT(i) tex1Dfetch(curveSlot, i)
static __global__ void copy(cudaTextureObject_t curve, float *out) { out[threadIdx.x] = tex1Dfetch<float>(curve, threadIdx.x) + 100 * AT(threadIdx.x); }
static struct Table {
  Table() {
    float *data = upload(ramp(4, 1.0f));
    status("bind before main", cufetch::bind(0, curve, data, 16));
    status("bind before main", cufetch::bind(0, curveSlot, data, 16));
  }
  ~Table() {
    status("unbind after main", cufetch::unbind(curve));
    status("unbind after main", cufetch::unbind(curveSlot));
  }
} table;
void readTable(float *out) { copy<<<1, 4>>>(curve.object(), out); }
