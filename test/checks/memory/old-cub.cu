// CUB 1.17.2, which CUDA 11.8 ships: its BlockLoad is scalar, and its loads refuse const.
// REQUIRES: cuda-11
// RUN: sed 's| *//.*||' %s > %t.cu
// RUN: %tidy --checks=-*,cuda-unvectorized-load,cuda-const-unsafe-load --fix %t.cu -- %cuda11_flags -Wno-missing-template-arg-list-after-template-kw | FileCheck %s --implicit-check-not=warning:
// RUN: FileCheck %s --check-prefix=FIXED --implicit-check-not='#include <cufetch' < %t.cu
// RUN: %nvcc11 -ptx %t.cu -o - | FileCheck %s --check-prefix=PTX
// RUN: %tidy --checks=-*,cuda-non-deducible-template-parameter --system-headers %t.cu -- %cuda11_flags -Wno-missing-template-arg-list-after-template-kw | FileCheck %s --check-prefix=DEAD --implicit-check-not=warning:
// DEAD: block_load.cuh:795:{{.*}} warning: no call can select 'Load'
// DEAD: block_load.cuh:{{.*}} note: calls select this overload of 'Load' instead
// DEAD: block_load.cuh:{{.*}} no alignment test
// DEAD: block_load.cuh:804:{{.*}} warning: no call can select 'Load'

#include <cub/block/block_load.cuh>
// FIXED: #include <cufetch/load.cuh>

extern "C" __global__ void tile(const float *in, float *out) {
  typedef cub::BlockLoad<float, 64, 4, cub::BLOCK_LOAD_VECTORIZE, 1, 1, 800> Load;
  __shared__ Load::TempStorage storage;
  float items[4];
  Load(storage).Load(in, items);
  // CHECK: [[@LINE-1]]:{{.*}} warning: 'cub::BlockLoad' asks for BLOCK_LOAD_VECTORIZE but loads scalars: this CUB's overload for pointers can never be selected
  // CHECK: block_load.cuh:804:{{.*}} note: this overload is dead
  // FIXED: typedef cufetch::BlockLoad<float, 64, 4, 1, 1> Load;
  // PTX-LABEL: .entry tile
  // PTX: ld.global{{(.nc)?}}.{{v4.[buf]32|v2.[bu]64}}
  out[threadIdx.x] = items[0] + items[1] + items[2] + items[3];
}

__global__ void casts(const int *in, int *out) {
  int items[4];
  cub::LoadDirectBlockedVectorized(threadIdx.x, const_cast<int *>(in), items);
  // CHECK: [[@LINE-1]]:{{.*}} warning: const is cast away to feed 'LoadDirectBlockedVectorized'
  // FIXED: cufetch::loadBlocked(threadIdx.x, in, items);
  items[0] += cub::ThreadLoad<cub::LOAD_VOLATILE>((int *)in + 1);
  // CHECK: [[@LINE-1]]:{{.*}} warning: const is cast away to feed 'ThreadLoad'
  // FIXED: items[0] += cufetch::threadLoad<cufetch::LOAD_VOLATILE>(in + 1);
  items[1] += cub::ThreadLoad<cub::LOAD_CG>(const_cast<int *>(in));
  // CHECK: [[@LINE-1]]:{{.*}} warning: const is cast away
  // FIXED: items[1] += cub::ThreadLoad<cub::LOAD_CG>(in);
  cub::BlockLoad<int, 64, 4>().Load(const_cast<int *>(in), items);
  // CHECK: [[@LINE-1]]:{{.*}} warning: const is cast away to feed 'BlockLoad::Load'
  // FIXED: cub::BlockLoad<int, 64, 4>().Load(in, items);
  out[0] = items[0];
  const int *written = out;
  out[1] = cub::ThreadLoad<cub::LOAD_LDG>(written);
  // CHECK: [[@LINE-1]]:{{.*}} warning: read-only load of memory that this kernel has written
  // FIXED: out[1] = cufetch::threadLoad<cufetch::LOAD_DEFAULT>(written);
  out[2] = cub::CacheModifiedInputIterator<cub::LOAD_LDG, int>(out)[0];
  // CHECK: [[@LINE-1]]:{{.*}} warning: read-only load
}

// CUB cannot take const here, so neither can this function.
__device__ void loadTile(int *source, int (&items)[4]) {
  cub::LoadDirectBlockedVectorized(threadIdx.x, source, items);
}
