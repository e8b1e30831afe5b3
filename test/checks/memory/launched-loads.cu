// REQUIRES: no-references
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %python %source_root/test/checks/Inputs/marks.py cuda-const-unsafe-load %s EarlyReads
// RUN: %python %source_root/test/checks/Inputs/marks.py cuda-const-unsafe-load %s
// RUN: not cuda-tidy --root=. --only cuda-const-unsafe-load --fix --unsafe-fixes main.cu -- -arch=sm_90 -std=c++17
// RUN: FileCheck %s --check-prefix=FIXED < main.cu
// RUN: %nvcc -arch=sm_90 -std=c++17 -ptx main.cu

#include <cub/device/device_reduce.cuh>

__global__ void shifted(const float *__restrict__ in, float *__restrict__ out) {
  out[threadIdx.x] = in[threadIdx.x + 1];
}
__global__ void itemwise(const float *__restrict__ in, float *out) { out[threadIdx.x] = in[threadIdx.x] * 2; }
__global__ void plain(const float *in, float *out) {
  out[threadIdx.x] = 0;
  __syncthreads();
  out[64] = in[0];
}
static void shift(const float *from, float *to) { shifted<<<1, 64>>>(from, to); }
void aliases(float *a, float *b) {
  float *same = a;
  shifted<<<1, 64>>>(same, a); // finds: aliased-arguments
  shift(b, b);                 // finds: aliased-arguments
  shift(a, b);
  shifted<<<1, 64>>>(a, a + 4096);
  itemwise<<<1, 64>>>(a, a);
  plain<<<1, 64>>>(a, a);
  a = b + 64;
  shifted<<<1, 64>>>(same, a);
}

__device__ void wait() { cudaGridDependencySynchronize(); }
__global__ void waits(const int *__restrict__ in, // finds: dependent-launch
                      // FIXED: __global__ void waits(const int *in,
                      const int *__restrict__ weights, const int *other, int *__restrict__ out) {
  const int weight = weights[threadIdx.x]; // with EarlyReads: early-read
  wait();
  out[0] = in[threadIdx.x] * weight + other[0];
  out[1] = __ldg(other + 1); // finds: dependent-launch
}
__global__ void neverOverlaps(const int *__restrict__ in, int *out) {
  wait();
  *out = *in;
}
void launchPlainly(int *a, int *b) { neverOverlaps<<<1, 1>>>(a, b); }
__global__ void writesItToo(const int *__restrict__ in) {
  wait();
  const_cast<int *>(in)[0] = in[1];
}

__global__ void sums(float *in, float *out) { *out = in[0] + in[1]; }
__global__ void clears(float *in) { *in = 0; }
void casts(const float *in, float *out, size_t &bytes) {
  sums<<<1, 1>>>((float *)in, out);                                         // finds: host-cast
  cub::DeviceReduce::Sum(nullptr, bytes, const_cast<float *>(in), out, 2);  // finds: host-cast
  cub::DeviceReduce::Sum(nullptr, bytes, out, const_cast<float *>(in), 2);
  sums<<<1, 1>>>(out, const_cast<float *>(in));
  clears<<<1, 1>>>(const_cast<float *>(in));
  plain<<<1, 1>>>((float *)in, out);
}

template <int Size> __device__ int loadAny(int *cell) { return *cell; }
template <> __device__ int loadAny<4>(int *cell) { return ++*cell; }
__global__ void ownLoads(const int *__restrict__ a, const int *__restrict__ b, int *out) {
  wait();
  *out = __ldcg(a) + *(const volatile int *)b;
}
void tunes() { cudaFuncSetAttribute(neverOverlaps, cudaFuncAttributeMaxDynamicSharedMemorySize, 0); }
__global__ void reversed(const float *__restrict__ in, float *out, int n) { out[threadIdx.x] = in[n - 1 - threadIdx.x]; }
void inPlace(float *a, int n) { reversed<<<1, n>>>(a, a, n); } // finds: aliased-arguments

__global__ void scaled(const int *__restrict__ bias, // with EarlyReads: dependent-launch
                       const int *__restrict__ table, // with EarlyReads: dependent-launch
                       int *out) {
  const int first = table[0]; // with EarlyReads: early-read
  wait();
  out[threadIdx.x] += first + table[threadIdx.x] + bias[threadIdx.x];
}
__global__ void neverOverlapped(const int *__restrict__ in, int *out) {
  wait();
  *out = *in;
}
void startPlainly(void (*kernel)(const int *, int *), int *cells) { kernel<<<1, 1>>>(cells, cells + 1); }
void start(int *cells) { startPlainly(neverOverlapped, cells); }

// The launch's numbers keep the threads apart.
__global__ void scaleRows(const float *__restrict__ in, int inStride, float *out, int outStride) {
  out[blockIdx.x * outStride + threadIdx.x] = 2 * in[blockIdx.x * inStride + threadIdx.x];
}
__global__ void copyColumn(const float *__restrict__ in, float *out, int width) {
  out[threadIdx.x * width] = in[threadIdx.x * width + 1];
}
void withOneStride(float *cells, int stride) {
  scaleRows<<<8, 64>>>(cells, stride, cells, stride);
  copyColumn<<<1, 64>>>(cells, cells, 128);
  copyColumn<<<1, 64>>>(cells, cells, 1); // finds: aliased-arguments
}
