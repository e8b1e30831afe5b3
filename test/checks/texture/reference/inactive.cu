// Fixed once, in the default configuration; the other must build too. It lacks a
// header at that time, so its tokens are all there is to go by.
//
// RUN: %migrate -- > report
// RUN: FileCheck %s --strict-whitespace < main.cu
// RUN: %nvcc -c main.cu
// RUN: touch generated.h && %nvcc -c main.cu -DOTHER
// RUN: %again -- -DOTHER | grep 'No findings'

// CHECK: #include <cufetch/legacy.cuh>
struct textureReference;
// CHECK: namespace cufetch { struct TextureReference; }

#define UNUSED_TABLE(name) static texture<int> name##Table
#define LINE texture<float, 1>
#define RT(call) cuda##call
// CHECK: #define UNUSED_TABLE(name) static __constant__ cufetch::TextureSlot<int> name##Table
// CHECK: #define LINE cufetch::TextureSlot<float, 1>

typedef texture<float, 2> Plane;
Plane ground;
LINE horizon;
texture<float> samples;
// CHECK: typedef cufetch::TextureSlot<float, 2> Plane;
// CHECK: {{^}}__constant__ Plane ground;
// CHECK: {{^}}__constant__ LINE horizon;
// CHECK: {{^}}__constant__ cufetch::TextureSlot<float> samples;

#ifdef OTHER
#include "generated.h"
const texture<int2, 1> wide(0, cudaFilterModePoint), narrow;
static Plane sky;
LINE equator;
using Volume = texture<float, 3>;
Volume fog;
surface<void, 1> strip;
__device__ float top(texture<float, 2> plane) { return tex2D(plane, 0, 0); }
void reset(Plane &plane, const textureReference *any, texture<float> *line) {
  cudaUnbindTexture(plane);
  cudaUnbindTexture(any);
  RT(UnbindTexture(*line));
}
#endif
// CHECK: {{^}}__constant__ cufetch::TextureSlot<int2, 1> wide, narrow; CUFETCH_SLOT_DEFAULTS(wide, 0, cudaFilterModePoint);
// CHECK: {{^}}static __constant__ Plane sky;
// CHECK: {{^}}__constant__ LINE equator;
// CHECK: using Volume = cufetch::TextureSlot<float, 3>;
// CHECK: {{^}}__constant__ Volume fog;
// CHECK: {{^}}__constant__ cufetch::SurfaceSlot<void, 1> strip;
// CHECK: float top(cufetch::TextureSlot<float, 2> plane)
// CHECK: reset(Plane &plane, const cufetch::TextureReference *any, cufetch::Texture<float> *line) {
// CHECK: cufetch::unbind(plane);
// CHECK: cufetch::unbind(any);
// CHECK: RT(UnbindTexture(*line));

__global__ void read(float *out) {
  *out = tex1Dfetch(samples, 0);
#ifdef OTHER
  *out += top(sky) + tex1Dfetch(wide, 0).x + tex3D(fog, 0, 0, 0) + tex1D(equator, 0);
#endif
}

void run(float *out) {
  read<<<1, 1>>>(out);
#ifdef OTHER
  cudaBindTexture(0, samples, out, 4);
  read<<<1, 2>>>(out);
#endif
}
// CHECK: read<<<1, 1>>>(out);
// CHECK: cufetch::bind(0, samples, out, 4);
