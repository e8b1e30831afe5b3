// Uses that get advice, and no edit even with `--fix-notes`.

// RUN: sed 's, *// [A-Z].*,,' %s > %t.cu && cp %t.cu %t.before.cu
// RUN: %tidy --checks=-*,cuda-removed-api --fix-notes %t.cu -- %cuda_flags 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
// RUN: diff %t.before.cu %t.cu

#include <cuda.h>

int stored(cudaDeviceProp &p) {
  p.computeMode = 0;
  // CHECK: :[[@LINE-1]]:5: warning: 'computeMode' was removed
  return p.computeMode;
  // CHECK: :[[@LINE-1]]:12: warning: 'computeMode' was removed
}

void fill(int &);
void passed(cudaDeviceProp &p) { fill(p.memoryClockRate); }
// CHECK: :[[@LINE-1]]:41: warning: 'memoryClockRate' was removed

__global__ void onDevice(cudaDeviceProp p, int *out) { *out = p.deviceOverlap; }
// CHECK: :[[@LINE-1]]:65: warning: 'deviceOverlap' was removed

struct Processor { int clockRate; };
template <class T> int rate(T t) { return t.clockRate; }
// CHECK: :[[@LINE-1]]:45: warning: 'clockRate' was removed
int both(cudaDeviceProp p) { return rate(p) + rate(Processor()); }

__global__ void device(float f, int *out) {
  out[0] = float2int(f, cudaRoundPosInf);
  // CHECK: :[[@LINE-1]]:12: warning: 'float2int' was removed in CUDA 12; use the intrinsic
  out[1] = any(f);
  // CHECK: :[[@LINE-1]]:12: warning: 'any' without a mask
}

void host(CUdeviceptr pointer, double d) {
  cuMemPrefetchAsync(pointer, 8, 0, nullptr);
  // CHECK: :[[@LINE-1]]:3: warning: this form of 'cuMemPrefetchAsync' was removed in CUDA 13; it takes a 'CUmemLocation'
  cudaSetDoubleForHost(&d);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaSetDoubleForHost' was removed in CUDA 13; delete the call
  cudaLaunchParams launch;
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaLaunchParams' was removed
  cudaLaunchCooperativeKernelMultiDevice(&launch, 1);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaLaunchCooperativeKernelMultiDevice' was removed
  cudaMemcpyToSymbol("elsewhere", &d, sizeof d);
  // CHECK: :[[@LINE-1]]:3: warning: 'cudaMemcpyToSymbol' has not taken
}
