// REQUIRES: cuda-13
// RUN: sed 's| *//.*||' %s > %t.cu
// RUN: %tidy --checks=-*,cuda-unvectorized-load --fix %t.cu -- %cuda_flags | FileCheck %s --implicit-check-not=warning:
// RUN: FileCheck %s --check-prefix=FIXED --implicit-check-not='#include <cufetch' < %t.cu
// RUN: %nvcc -ptx %t.cu -o - | FileCheck %s --check-prefix=PTX

#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_load.cuh>
#include <cuda_fp16.h>
// FIXED-DAG: #include <cufetch/load.cuh>
// FIXED-DAG: #include <cufetch/store.cuh>

template <class T, int N> __device__ void consume(T (&items)[N], T *out) {
  for (int i = 0; i < N; ++i)
    out[threadIdx.x + i * blockDim.x] = items[i];
}

// The include must not be lost with the first warning.
__global__ void silenced(const short *in, short *out) {
  short items[8];
  cub::WarpLoad<short, 8, cub::WARP_LOAD_VECTORIZE>().Load(in, items); /* NOLINT */
  // FIXED: cub::WarpLoad<short, 8, cub::WARP_LOAD_VECTORIZE>()
  consume(items, out);
}

extern "C" __global__ void halves(const __half *in, __half *out) {
  using Load = cub::WarpLoad<__half, 8, cub::WARP_LOAD_VECTORIZE>;
  __shared__ typename Load::TempStorage storage;
  __half items[8];
  Load(storage).Load(in, items);
  // CHECK: [[@LINE-1]]:17: warning: 'cub::WarpLoad' asks for WARP_LOAD_VECTORIZE but loads scalars: this CUB's overload for pointers can never be selected
  // CHECK: warp_load.cuh:{{.*}} note: this overload is dead
  // FIXED: using Load = cufetch::WarpLoad<__half, 8>;
  // PTX-LABEL: .entry halves
  // PTX: ld.global{{(.nc)?}}.{{v4.[bu]32|v2.[bu]64}}
  consume(items, out);
}

extern "C" __global__ void storeHalves(__half *out) {
  __shared__ cub::BlockStore<__half, 16, 8, cub::BLOCK_STORE_VECTORIZE, 4>::TempStorage storage;
  __half items[8];
  for (int i = 0; i < 8; ++i)
    items[i] = float(threadIdx.x + i);
  cub::BlockStore<__half, 16, 8, cub::BLOCK_STORE_VECTORIZE, 4>(storage).Store(out, items);
  // CHECK: [[@LINE-1]]:{{.*}} warning: {{.*}} stores scalars: CUB has no aligned vector of type '__half'
  // FIXED: __shared__ cufetch::BlockStore<__half, 16, 8, 4>::TempStorage storage;
  // FIXED: cufetch::BlockStore<__half, 16, 8, 4>(storage).Store(out, items);
  // PTX-LABEL: .entry storeHalves
  // PTX: st.global.{{v4.[bu]32|v2.[bu]64}}
}

template <class T> using Quarter = cub::WarpLoad<T, 4, cub::WARP_LOAD_VECTORIZE, 8>;
// FIXED: using Quarter = cufetch::WarpLoad<T, 4, 8>;
template <class T> __global__ void generic(T *in, T *out, int valid) {
  T items[4];
  if (valid < 32)
    Quarter<T>().Load(in, items, valid, 0);
  else
    Quarter<T>().Load(in, items);
  // CHECK: [[@LINE-1]]:{{.*}} warning: {{.*}} can never be selected
  consume(items, out);
}
template __global__ void generic(int *, int *, int);
template __global__ void generic(float *, float *, int);

#define ITEMS 6
__global__ void sixes(float *out) {
  using namespace cub;
  float items[ITEMS] = {};
  BlockStore<float, 64, ITEMS, BLOCK_STORE_VECTORIZE>().Store(out, items);
  // CHECK: [[@LINE-1]]:{{.*}} warning: {{.*}} CUB does not split 6 items into vectors
  // FIXED: cufetch::BlockStore<float, 64, ITEMS>().Store(out, items);
}

__global__ void alwaysGuarded(const float *in, float *out, int valid) {
  float items[4];
  cub::BlockLoad<float, 64, 4, cub::BLOCK_LOAD_VECTORIZE>().Load(in, items, valid, 0.f);
  // CHECK: [[@LINE-1]]:{{.*}} warning: {{.*}} CUB never vectorizes a guarded call
  // FIXED: cufetch::BlockLoad<float, 64, 4>().Load(in, items, valid, 0.f);
  consume(items, out);
}

// The runtime does no better with these.
struct Strided {
  const float *start;
  __device__ float operator[](int i) const { return start[2 * i]; }
};
__global__ void noBetter(Strided strided, const int *ints, const float *in, float *out) {
  float items[4], three[3];
  cub::BlockLoad<float, 32, 4, cub::BLOCK_LOAD_VECTORIZE>().Load(strided, items);
  // CHECK: [[@LINE-1]]:{{.*}} warning: {{.*}} the iterator 'Strided' is not a pointer
  cub::BlockLoad<float, 32, 4, cub::BLOCK_LOAD_VECTORIZE>().Load(ints, items);
  // CHECK: [[@LINE-1]]:{{.*}} warning: {{.*}} the pointer's type 'const int *' differs from the item type 'float'
  cub::BlockLoad<float, 32, 3, cub::BLOCK_LOAD_VECTORIZE>().Load(in, three);
  // CHECK: [[@LINE-1]]:{{.*}} warning: {{.*}} no vector divides 3 items of 'float'
  // FIXED-COUNT-3: cub::BlockLoad<float, 32, {{.}}, cub::BLOCK_LOAD_VECTORIZE>()
  consume(items, out);
}

// Another instantiation may ask for another arrangement.
template <cub::WarpLoadAlgorithm Algorithm> __global__ void chosen(const int *in, int *out) {
  int items[8];
  cub::WarpLoad<int, 8, Algorithm>().Load(in, items);
  // CHECK: [[@LINE-1]]:{{.*}} warning: {{.*}} can never be selected
  // CHECK: note: 'cufetch::WarpLoad' would use vectors here
  // FIXED: cub::WarpLoad<int, 8, Algorithm>()
  consume(items, out);
}
template __global__ void chosen<cub::WARP_LOAD_VECTORIZE>(const int *, int *);

// All that follows must stay quiet.
namespace mine {
enum Algorithm { BLOCK_LOAD_VECTORIZE };
template <class T, int, int N, Algorithm> struct BlockLoad {
  __device__ void Load(const T *in, T (&items)[N]) { items[0] = *in; }
};
} // namespace mine
__global__ void quiet(const float *in, const float4 *wide, float *out, int valid) {
  using Load = cub::BlockLoad<float, 64, 4, cub::BLOCK_LOAD_VECTORIZE>;
  // FIXED: using Load = cub::BlockLoad<float, 64, 4, cub::BLOCK_LOAD_VECTORIZE>;
  float items[4];
  float4 quads[1];
  Load().Load(in, items);
  Load().Load(out, items);
  Load().Load(in, items, valid);
  Load().Load(cub::CacheModifiedInputIterator<cub::LOAD_CG, float>(out), items);
  cub::WarpLoad<float, 4, cub::WARP_LOAD_DIRECT>().Load(in, items);
  cub::WarpLoad<float4, 1, cub::WARP_LOAD_VECTORIZE>().Load(wide, quads);
  mine::BlockLoad<float, 64, 4, mine::BLOCK_LOAD_VECTORIZE>().Load(in, items);
  cub::BlockStore<float, 64, 4, cub::BLOCK_STORE_VECTORIZE>().Store(out, items);
}
