// What current code asks of nvcc 13, and clang alone does not give.

// REQUIRES: cuda-13
// RUN: %nvcc -w -std=c++17 --extended-lambda -rdc=true -c %s -o %t.o
// RUN: %tidy --checks=-*,cuda-const-unsafe-load %s -- -w %cuda_flags --no-cuda-gpu-arch=sm_80 --cuda-gpu-arch=sm_90 \
// RUN:   -D__CUDACC_RDC__ 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: not cuda-tidy --only=bugs %s -- -arch=sm_90 --extended-lambda -rdc=true 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

#include <cooperative_groups.h>
#include <cuda/barrier>

#if !defined(__CUDACC_RDC__) || !defined(__NVCC_DIAG_PRAGMA_SUPPORT__)
#error "nvcc's macros are missing"
#endif

struct Tally {
  __device__ Tally() : sum(0) {}
  int sum;
};
__shared__ int everyones;

// The code around such an object is still read.
template <class Cell> __global__ void tallies(int *data) {
  __shared__ Cell cells[4];
  __shared__ cuda::barrier<cuda::thread_scope_block> ready;
  [] { cells[0].sum = everyones; }();
  ready.arrive_and_wait();
  data[0] = cells[1].sum;
  // CHECK: current.cu:[[@LINE+1]]:{{.*}} warning: read-only load
  cells[2].sum = __ldg(data);
}
template __global__ void tallies<Tally>(int *);

struct alignas(16) Span {
  long long first, last;
};

__global__ void __cluster_dims__(4) atomics(unsigned *count, Span *span, float *out) {
  unsigned seen = __nv_atomic_fetch_or(count, 2u, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_CLUSTER);
  __nv_atomic_compare_exchange_n(count, &seen, 1u, false, __NV_ATOMIC_SEQ_CST, __NV_ATOMIC_RELAXED);
  __nv_atomic_thread_fence(__NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK);
  *out = atomicCAS_block(span, Span{}, Span{3, 4}).last + __tanhf(*out) +
         cooperative_groups::this_cluster().block_rank();
}

constexpr char Rounding[] = ".rz";
__device__ float assembly(float a, float b) {
  asm("mul%3.f32 %0, %1, %2;" : "=f"(a) : "f"((a + 1)) "f"(b), "C"(Rounding));
  return a;
}

template <class T> struct Shift {
  template <int By> static __device__ T left(T value) { return value << By; }
  template <int By, int Then> __device__ T both(T value) const { return value << By >> Then; }
};
struct Bounds {
  int left, high;
};
__device__ int either(bool first, bool second) { return first || second; }
#define IS_LOW bounds.high < value
#define IS_HIGH value > (bounds.high)
__device__ bool isLow(Bounds bounds, int value) { return IS_LOW; }
template <class T, class Own> __device__ T shifted(T value, const Own *own, Bounds bounds) {
  return Shift<T>::left<2>(value) + Own::left<sizeof(T)>(value) + own->both<3, 1>(value) +
         either(bounds.high < value, value > (bounds.left));
}
template <> template <> __device__ char Shift<char>::left<9>(char) { return 0; }
__device__ int shifts(Shift<int> *own) { return shifted(1, own, {}); }

void logOnHost(int);
static inline __device__ void neverCalled() { logOnHost(1); }

void lambdas() {
  auto device = [] __device__ { return 1; };
  auto typed = [] __device__() -> int { return 1; };
  auto both = [] __host__ __device__ {};
  auto plain = [] {};
  static_assert(__nv_is_extended_device_lambda_closure_type(decltype(device)));
  static_assert(!__nv_is_extended_device_lambda_closure_type(decltype(both)));
  static_assert(__nv_is_extended_host_device_lambda_closure_type(decltype(both)));
  static_assert(!__nv_is_extended_host_device_lambda_closure_type(decltype(plain)));
  static_assert(__nv_is_extended_device_lambda_with_preserved_return_type(decltype(typed)));
  static_assert(!__nv_is_extended_device_lambda_with_preserved_return_type(decltype(device)));
  static_assert(!__nv_is_extended_device_lambda_closure_type(int));
}
