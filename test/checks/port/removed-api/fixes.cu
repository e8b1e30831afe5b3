// Fixes that keep the meaning. The result builds on each toolkit, and is clean.

// DEFINE: %{check} = %tidy --checks=-*,cuda-removed-api
// RUN: sed 's, *// [A-Z].*,,' %s > %t.cu
// RUN: %{check} --fix %t.cu -- %cuda_flags 2>&1 | FileCheck %s --check-prefix=WARN --implicit-check-not=error:
// RUN: FileCheck %s --input-file=%t.cu --strict-whitespace
// RUN: %{check} %t.cu -- %cuda_flags --cuda-host-only -DVERBOSE 2>&1 | count 0
// RUN: %nvcc -DVERBOSE -c %t.cu -o %t.o
// RUN: %if cuda-12 %{ %nvcc12 -DVERBOSE -c %t.cu -o %t.o %}
// RUN: %if cuda-11 %{ %nvcc11 -DVERBOSE -c %t.cu -o %t.o %}

// An older toolkit gives the same fixes.
// RUN: sed 's, *// [A-Z].*,,' %s > %t.old.cu
// RUN: %if cuda-11 %{ %{check} --fix %t.old.cu -- %cuda11_flags && diff %t.cu %t.old.cu %}

#include <algorithm>
#include <cstdio>
#include <memory>
#include <cuda_texture_types.h>
// WARN: warning: 'cuda_texture_types.h' was removed in CUDA 13; use 'cuda_runtime.h'
// CHECK: #include <cuda_runtime.h>
// CHECK-NEXT: #include <cufetch/device.cuh>
// CHECK-NOT: #include

#define TRY(call) if ((call) != cudaSuccess) return -1
#define CUDA(call) TRY(cuda##call)
#define WAIT() cudaThreadSynchronize()
// CHECK: #define WAIT() cudaDeviceSynchronize()
#define UNUSED_RESET cudaThreadExit()
// CHECK: #define UNUSED_RESET cudaDeviceReset()

int threads() {
  size_t bytes;
  TRY(cudaThreadGetLimit(&bytes, cudaLimitStackSize));
  // WARN: warning: 'cudaThreadGetLimit' was removed in CUDA 13; use 'cudaDeviceGetLimit'
  // CHECK: TRY(cudaDeviceGetLimit(&bytes, cudaLimitStackSize));
  CUDA(ThreadSetLimit(cudaLimitStackSize, bytes));
  // CHECK: CUDA(DeviceSetLimit(cudaLimitStackSize, bytes));
  cudaError_t (*configure)(cudaFuncCache) = &::cudaThreadSetCacheConfig;
  // CHECK: = &::cudaDeviceSetCacheConfig;
#ifdef VERBOSE
  cudaThreadSynchronize();
  // CHECK: {{^}}  cudaDeviceSynchronize();
#endif
#if CUDART_VERSION >= 2020
  cudaThreadExit();
  // CHECK: {{^}}  cudaDeviceReset();
#endif
#if 0
  cudaThreadExit();
  // CHECK: {{^}}  cudaThreadExit();
#endif
  return WAIT() + configure(cudaFuncCachePreferL1);
}

struct Card {
  cudaDeviceProp all[2];
  const cudaDeviceProp &first() const { return all[0]; }
  int mode() const { return all[1].computeMode; }
  // WARN: warning: 'computeMode' was removed from 'cudaDeviceProp' in CUDA 13; read the device's attribute 'cudaDevAttrComputeMode'
  // CHECK: return cufetch::deviceAttribute(all[1], cudaDevAttrComputeMode);
};

#define KILOHERTZ(p) (p).clockRate
// CHECK: #define KILOHERTZ(p) cufetch::deviceAttribute((p), cudaDevAttrClockRate)
#define FIRST card.first()

template <class Properties> int overlaps(Properties p) { return p.deviceOverlap; }
// CHECK: return cufetch::deviceAttribute(p, cudaDevAttrGpuOverlap);

double properties(Card card, cudaDeviceProp *one, std::shared_ptr<cudaDeviceProp> shared) {
  TRY((cudaError_t)FIRST.kernelExecTimeoutEnabled);
  // CHECK: TRY((cudaError_t)cufetch::deviceAttribute(FIRST, cudaDevAttrKernelExecTimeout));
  int widest = std::max(one->maxTexture1DLinear, 1);
  // CHECK: std::max(cufetch::deviceAttribute(*one, cudaDevAttrMaxTexture1DLinearWidth), 1);
  auto pair = std::make_pair(shared->memoryClockRate, 0);
  // CHECK: std::make_pair(cufetch::deviceAttribute(*shared, cudaDevAttrMemoryClockRate), 0);
#ifdef VERBOSE
  std::printf("%d\n", one[1].clockRate);
  // CHECK: std::printf("%d\n", cufetch::deviceAttribute(one[1], cudaDevAttrClockRate));
#endif
  return KILOHERTZ(*one) + overlaps(*one) + widest + pair.first;
}

void managed(float *data, cudaStream_t stream) {
  cudaMemAdvise(data, 4, cudaMemAdviseSetAccessedBy, 0);
  // WARN: warning: this form of 'cudaMemAdvise' was removed in CUDA 13
  // CHECK: cufetch::memAdvise(data, 4, cudaMemAdviseSetAccessedBy, 0);
  cudaMemPrefetchAsync(data, 4, cudaCpuDeviceId, stream);
  // CHECK: cufetch::memPrefetchAsync(data, 4, cudaCpuDeviceId, stream);
  cudaMemPrefetchAsync(data, 4, 0);
  // CHECK: cufetch::memPrefetchAsync(data, 4, 0);
}

__device__ float2 saturate(float2 v) { return make_float2(saturate(v.x), 0); }
// CHECK: float2 saturate(float2 v) { return make_float2(__saturatef(v.x), 0); }

template <class T> __device__ T high(T a) { return mul64hi(a, a); }
// CHECK: return cufetch::mul64hi(a, a);

__global__ void intrinsics(float2 *f, int *i, unsigned *u) {
  f[0] = saturate(f[1]);
  // CHECK: f[0] = saturate(f[1]);
  i[0] = mulhi(i[1], i[2]) + mulhi(i[1], u[0]) + high(3ull);
  // CHECK: i[0] = __mulhi(i[1], i[2]) + __umulhi(i[1], u[0]) + high(3ull);
  i[1] = mul24(float_as_int(f->x), float2int(f->y));
  // CHECK: i[1] = __mul24(__float_as_int(f->x), __float2int_rz(f->y));
  f->x = int2float(*i);
  // CHECK: f->x = __int2float_rn(*i);
#ifdef VERBOSE
  i[2] = mul24(2, 3);
  // CHECK: i[2] = __mul24(2, 3);
#endif
}

#ifdef _CUFFT_H_
bool isOld(cufftResult status) { return status == CUFFT_PARSE_ERROR; }
// CHECK: return status == (cufftResult)0xC /* CUFFT_PARSE_ERROR */;
#endif
