// The accesses that each toolkit's nvcc really emits.
// RUN: %nvcc -ptx %s -o - | FileCheck %s
// RUN: %if cuda-11 %{ %nvcc11 -ptx %s -o - | FileCheck %s %}
// RUN: %if cuda-12 %{ %nvcc12 -ptx %s -o - | FileCheck %s %}

#include <cufetch/load.cuh>
#include <cufetch/store.cuh>
#include <cufetch/texture_iterator.cuh>

#include <cuda/barrier>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

using namespace cufetch;

/// Changes the items one by one, so that they cannot pass through as a vector.
template <typename T, int Items> __device__ void reverse(T (&items)[Items]) {
#pragma unroll
  for (int i = 0; i < Items / 2; ++i) {
    const T first = items[i];
    items[i] = items[Items - 1 - i];
    items[Items - 1 - i] = first;
  }
}

template <typename T, int Items, typename In, typename Out, typename... Valid>
__device__ void byWarp(In in, Out out, Valid... valid) {
  __shared__ typename WarpLoad<T, Items>::TempStorage storage;
  T items[Items] = {};
  WarpLoad<T, Items>(storage).Load(in, items, valid...);
  reverse(items);
  WarpStore<T, Items>().Store(out, items, valid...);
}

extern "C" {

// The branch for aligned pointers is labelled 0, and holds one access.
// CHECK-LABEL: .entry eightHalves
// CHECK: // branch 0
// CHECK-NOT: ld.
// CHECK: ld.global.v4.{{[ub]}}32
// CHECK-NOT: ld.
// CHECK: // branch 0
// CHECK: // branch 0
// CHECK-NOT: st.
// CHECK: st.global.v4.{{[ub]}}32
// CHECK-NOT: st.
// CHECK: // branch 0
__global__ void eightHalves(const __half *in, __half *out) {
  byWarp<__half, 8>(in, out);
}

// CHECK-LABEL: .entry sixteenChars
// CHECK-NOT: .local
// CHECK-DAG: ld.global.v4.{{[ub]}}32
// CHECK-DAG: st.global.v4.{{[ub]}}32
__global__ void sixteenChars(const char *in, char *out) {
  byWarp<char, 16>(in, out);
}

// CHECK-LABEL: .entry guardedBfloats
// CHECK-DAG: ld.global.v4.{{[ub]}}32
// CHECK-DAG: st.global.v4.{{[ub]}}32
__global__ void guardedBfloats(__nv_bfloat16 *in, __nv_bfloat16 *out,
                               int valid) {
  byWarp<__nv_bfloat16, 8>(in, out, valid);
}

// A promise leaves no test and no other access, also for a type that is not
// trivially copyable on paper.
// CHECK-LABEL: .entry promisedPairs
// CHECK-NOT: {{bra |ld.global}}
// CHECK: ld.global.v4.{{[ub]}}32
// CHECK-NOT: {{bra |ld.global|st.global}}
// CHECK: st.global.v4.{{[ub]}}32
// CHECK-NOT: {{bra |st.global}}
// CHECK: ret;
__global__ void promisedPairs(const __half2 *in, __half2 *out) {
  byWarp<__half2, 4>(assumeAligned<16>(in), assumeAligned<256>(out));
}

// CHECK-LABEL: .entry alignedSize
// CHECK-NOT: // branch
// CHECK: ld.global.v4.{{[ubf]}}32
// CHECK-NOT: // branch
// CHECK: st.global.v4.{{[ubf]}}32
// CHECK-NOT: // branch
// CHECK: ret;
__global__ void alignedSize(const float *in, float *out, size_t bytes) {
  byWarp<float, 4>(in, out, cuda::aligned_size_t<16>(bytes));
}

// The scalar stores of the partial tile must not tempt nvcc to cut this one up.
// CHECK-LABEL: .entry computedPair
// CHECK: st.global.{{v2.[ub]64|v4.[ub]32}}
__global__ void computedPair(unsigned long long *out, int valid) {
  unsigned long long items[] = {threadIdx.x, threadIdx.x + 1};
  BlockStore<unsigned long long, 64, 2>().Store(assumeAligned<16>(out), items,
                                                valid);
}

// Lanes work together only after asking who is there.
// CHECK-LABEL: .entry sixteenDoubles
// CHECK-NOT: {{\.local|\.shared|shfl|bar\.}}
// CHECK: activemask
// CHECK-NOT: {{\.local|\.shared|bar\.sync}}
// CHECK: ret;
__global__ void sixteenDoubles(const double *in, double *out) {
  double items[16];
  BlockLoad<double, 64, 16>().Load(in, items);
  reverse(items);
  BlockStore<double, 64, 16>().Store(out, items);
}

// CHECK-LABEL: .entry modifiers
// CHECK: ld.ca.u8
// CHECK: st.wb.u8
// CHECK: ld.cg.u16
// CHECK: st.cg.u16
// CHECK: ld.cs.u32
// CHECK: st.cs.u32
// CHECK: ld.cv.v2.u32
// CHECK: st.wt.v2.u32
// CHECK: ld.global.nc.v4.u32
// CHECK: st.volatile.v4.u32
// CHECK: ld.volatile.u32
// CHECK: st.global.{{[ub]}}32
__global__ void modifiers(char *c, __half *h, float *f, double *d, float4 *v,
                          const int *in, int *out) {
  threadStore<STORE_WB>(c, threadLoad<LOAD_CA>(c + 1));
  threadStore<STORE_CG>(h, threadLoad<LOAD_CG>(h + 1));
  threadStore<STORE_CS>(f, threadLoad<LOAD_CS>(f + 1));
  threadStore<STORE_WT>(d, threadLoad<LOAD_CV>(d + 1));
  threadStore<STORE_VOLATILE>(v, threadLoad<LOAD_LDG>(v + 1));
  threadStore<STORE_DEFAULT>(out, threadLoad<LOAD_VOLATILE>(in));
}

// A branch here would keep a loop's fetches from overlapping.
// CHECK-LABEL: .entry fetchComplex
// CHECK-NOT: {{bra }}
// CHECK: tex.1d.v4.u32.s32
// CHECK-NOT: {{bra |tex\.}}
// CHECK: ret;
__global__ void fetchComplex(TextureIterator<double2> in, double2 *out) {
  *out = in[threadIdx.x];
}

} // extern "C"
