// Fixes that a person must confirm hang on notes, and `--fix` leaves them.

// DEFINE: %{check} = %tidy --checks=-*,cuda-removed-api
// RUN: sed 's, *// [A-Z].*,,' %s > %t.cu && cp %t.cu %t.before.cu
// RUN: %{check} --fix %t.cu -- %cuda_flags 2>&1 | FileCheck %s --check-prefix=WARN --implicit-check-not=error:
// RUN: diff %t.before.cu %t.cu
// RUN: %{check} --fix-notes %t.cu -- %cuda_flags --cuda-host-only
// RUN: FileCheck %s --input-file=%t.cu --strict-whitespace
// RUN: %{check} %t.cu -- %cuda_flags 2>&1 | count 0
// RUN: %nvcc -c %t.cu -o %t.o
// RUN: %if cuda-11 %{ %nvcc11 -c %t.cu -o %t.o %}

#include <cuda_fp16.h>

#define FROM_NEXT(x) __shfl_down(x, 1)
// WARN: warning: '__shfl_down' without a mask does not exist from sm_70 on; use '__shfl_down_sync'
// WARN: note: the mask 0xffffffff is right only if every thread of the warp
// CHECK: #define FROM_NEXT(x) __shfl_down_sync(0xffffffff, x, 1)

template <class T> __device__ T butterfly(T v) { return __shfl_xor( v, 16 ); }
// CHECK: return __shfl_xor_sync(0xffffffff, v, 16 );

__global__ void warps(float *f, int *i) {
  f[0] = FROM_NEXT(f[1]) + butterfly(2.0);
  i[0] = __ballot(__any(i[1])) + all(i[2] > 0);
  // CHECK: i[0] = __ballot_sync(0xffffffff, __any_sync(0xffffffff, i[1])) + __all_sync(0xffffffff, i[2] > 0);
#if __CUDA_ARCH__ >= 300
  i[1] = __shfl(i[1], 0);
  // CHECK: i[1] = __shfl_sync(0xffffffff, i[1], 0);
#endif
  asm volatile("{.reg .pred p; shfl.up.b32 %0|p, %0, 1, "
               "0; vote.ballot.b32 %0, p;}" : "+r"(i[3]));
  // WARN: warning: 'shfl' without a mask does not exist from sm_70 on; use 'shfl.sync'
  // CHECK: shfl.sync.up.b32 %0|p, %0, 1, "
  // CHECK-NEXT: "0, 0xffffffff; vote.sync.ballot.b32 %0, p, 0xffffffff;}"
}

__constant__ float gain, bias;

void symbols(float value) {
  cudaMemcpyToSymbol("gain", &value, sizeof value);
  // WARN: warning: 'cudaMemcpyToSymbol' has not taken a symbol's name as a string since CUDA 5
  // CHECK: cudaMemcpyToSymbol(gain, &value, sizeof value);
}

void shadowed(float bias) {
  cudaMemcpyFromSymbol(&bias, "bias", sizeof bias);
  // CHECK: cudaMemcpyFromSymbol(&bias, ::bias, sizeof bias);
}
