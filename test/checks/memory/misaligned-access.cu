// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %python %source_root/test/checks/Inputs/marks.py cuda-misaligned-access %s LocalArrays
// RUN: %python %source_root/test/checks/Inputs/marks.py cuda-misaligned-access %s
// RUN: not cuda-tidy --root=. --only cuda-misaligned-access --fix --unsafe-fixes main.cu -- -arch=sm_90 -std=c++17
// RUN: FileCheck %s --check-prefix=FIXED < main.cu
// RUN: %nvcc -arch=sm_90 -std=c++17 -ptx main.cu

#include <cstdint>
#include <cuda_fp16.h>
__device__ float4 loadFour(const float *at) {
  return *reinterpret_cast<const float4 *>(at); // finds: offset
}
__global__ void everyItem(const float *in, float4 *out) { out[threadIdx.x] = loadFour(in + threadIdx.x); }
__global__ void stores(float *out, float2 pair) {
  *(float2 *)&out[2 * threadIdx.x + 3] = pair;                           // finds: offset
  reinterpret_cast<float2 &>(out[blockIdx.x * 3]) = pair;                // finds: offset
  pair = __ldg(static_cast<const float2 *>((const void *)(out + 5)));    // finds: offset
}
__global__ void paddedTile(double *out) {
  __shared__ __align__(16) float tile[8][9];
  out[threadIdx.y] = *(double *)&tile[threadIdx.y][2 * threadIdx.x]; // finds: offset
}
__global__ void bytes(int *out) {
  __shared__ char marks[5];
  __shared__ unsigned char raw[256];
  // FIXED: __shared__ __align__(4) unsigned char raw[256];
  marks[threadIdx.x] = 1;
  *out = ((int *)raw)[threadIdx.x]; // finds: buffer
}
__global__ void afterWarpSums(float4 *out) {
  extern __shared__ float dynamic[];
  out[threadIdx.x] = ((float4 *)(dynamic + blockDim.y))[threadIdx.x]; // finds: region
}
__global__ void afterFlags(int *out, int flags) {
  extern __shared__ char space[];
  out[threadIdx.x] = ((int *)(space + flags))[threadIdx.x]; // finds: region
}
__global__ void local(const float4 *in, float *out) {
  float items[4];
  *(float4 *)items = *in; // with LocalArrays: buffer
  *out = items[threadIdx.x];
}

// All that follows must stay quiet.
__global__ void contracts(const float *in, float4 *out, int stride, int start) {
  out[0] = *(const float4 *)(in + start);
  out[1] = *(const float4 *)(in + start + 1);
  out[2] = *(const float4 *)(in + threadIdx.x * stride + 4);
  out[3] = *(const float4 *)(in + (blockIdx.x * blockDim.x + threadIdx.x) * 4);
  out[4] = *(const float4 *)(in + blockDim.x);
}
__global__ void tests(const float *in, float4 *out) {
  if (threadIdx.x % 4 == 0)
    out[0] = *(const float4 *)(in + threadIdx.x);
  if ((uintptr_t(in + 1) & 15) == 0)
    out[1] = *(const float4 *)(in + 1);
  out[2] = *(const float4 *)(in + (threadIdx.x & ~3));
  out[3] = *(const float4 *)((uintptr_t(in + 1) + 15) & ~uintptr_t(15));
}
__global__ void notWider(const float *in, float3 *out) {
  out[0] = *(const float3 *)(in + 1);
  out[1].x = *(const int *)(in + 1);
  out[2].x = ((const float4 *)(in + 1))->y;
}
__global__ void neverUsedThere(const float *in, const float4 **out) { *out = (const float4 *)(in + 1); }
__global__ void firstOrAligned(float4 *out) {
  __shared__ char only[64];
  __shared__ alignas(16) char aligned[64];
  extern __shared__ char space[];
  *out = *(float4 *)only;
  out[1] = *(float4 *)aligned;
  out[2] = *(float4 *)space;
}
__global__ void roundedRegions(float4 *out, int count, int given) {
  extern __shared__ float dynamic[];
  out[0] = *(float4 *)(dynamic + (count + 3) / 4 * 4);
  out[1] = *(float4 *)(dynamic + blockDim.x);
  if (count % 4 == 0)
    out[2] = *(float4 *)(dynamic + count);
  out[3] = *(float4 *)(dynamic + given);
}
void launchRounded(float4 *out, int count) { roundedRegions<<<1, 64, 1024>>>(out, count, 8); }
__global__ void rowLength(const float *in, float4 *out, int columns) {
  extern __shared__ float dynamic[];
  for (int i = 4 * threadIdx.x; i < columns; i += 4 * blockDim.x)
    *(float4 *)(dynamic + columns + i) = *(const float4 *)(in + i);
}
__global__ void madeUpFor(const float *in, float4 *out, int count) {
  extern __shared__ float dynamic[];
  *out = *(const float4 *)(in + 3);
  out[1] = *(float4 *)(dynamic + count);
}
void launchShifted(float *in, float4 *out, int count) { madeUpFor<<<1, 32, 64>>>(in + 1, out, (count + 3) & ~3); }

// A helper's callers are out of sight, and may make up for an offset.
__device__ float4 afterHeader(const float *record) { return *reinterpret_cast<const float4 *>(record + 1); }
__device__ float suitsNoPointer(const float *record) {
  const float4 first = *reinterpret_cast<const float4 *>(record);
  const float4 second = *reinterpret_cast<const float4 *>(record + 1); // finds: offset
  return first.x + second.x;
}

__global__ void assignsPairs(__half *cells, __half2 *pairs) {
  *reinterpret_cast<__half2 *>(&cells[threadIdx.x]) = pairs[0];           // finds: offset
  pairs[threadIdx.x] = *reinterpret_cast<__half2 *>(&cells[threadIdx.x]); // finds: offset
  *reinterpret_cast<__half2 *>(&cells[2 * threadIdx.x]) = pairs[0];
}
// The host sees to the count in other ways.
template <int Tag> __global__ void secondPart(float4 *cells, int first) {
  extern __shared__ float parts[];
  reinterpret_cast<float4 *>(parts + first)[threadIdx.x] = cells[threadIdx.x];
}
static int nextStep(int count, int step) { return (count + step - 1) / step * step; }
void launchParts(float4 *cells, int any, int listed, int wanted) {
  secondPart<0><<<1, 32, 8192>>>(cells, nextStep(any, 4));
  switch (listed) {
  case 64:
  case 128:
    secondPart<1><<<1, 32, 8192>>>(cells, listed);
  }
  int slots = 32;
  while (slots < wanted)
    slots <<= 1;
  secondPart<2><<<1, 32, 8192>>>(cells, slots);
}
