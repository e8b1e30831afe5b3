// What nvcc compiles, clang must parse: on both sides, and with each toolkit.

// RUN: %nvcc -w -rdc=true -c %s -o %t.o
// DEFINE: %{parse} = %tidy --checks=-*,cuda-removed-api %s -- -w
// RUN: %{parse} %cuda_flags 2>&1 | count 0
// RUN: %{parse} %cuda_flags --cuda-host-only 2>&1 | count 0
// RUN: %if cuda-12 %{ %{parse} %cuda12_flags 2>&1 | count 0 %}
// RUN: %if cuda-11 %{ %{parse} %cuda11_flags -std=c++03 2>&1 | count 0 %}

#include <omp.h>

#if !defined(__NVCC__) || __CUDACC_VER_MAJOR__ < 11
#error "nvcc's macros are missing"
#endif

extern const uint3 threadIdx;
template <class T> __device__ T copyOf(T value) { return value; }

__managed__ int counter;
int temper, curand;

__global__ void child(int) {}

__global__ void kernel(int *out) {
  register int lane = copyOf(threadIdx).x;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  __device__ __shared__ int both[4];
  extern __shared__ int sized[4];
#pragma unroll
  both[0] = sized[0] + counter;
  __stcg(out, __ldcv(out) + both[lane]);
  child<<<1, 1>>>(0);
}

#define ANYWHERE __host__ __device__
template <class T> struct Total {
  typedef T Item;
  Total();
  Total &operator+=(T);
  Total &operator+=(const Total &);
  Item operator()() const;
  void print();
};
template <class T> ANYWHERE Total<T>::Total() {}
template <class T> __device__ Total<T> &Total<T>::operator+=(T) { return *this; }
template <class T> __device__ Total<T> &Total<T>::operator+=(const Total &) { return *this; }
template <class T> __device__ typename Total<T>::Item Total<T>::operator()() const { return 0; }
template <class T> void Total<T>::print() {}
__device__ int total() { return (Total<int>() += 1)(); }

int onHost();
__host__ __device__ int anywhere() { return onHost(); }

template <class T> struct Wrap { T value; };
struct Stream {};
template <class T> Stream &operator<<(Stream &stream, Wrap<T>) { return stream; }

#define LAUNCH(k) k << <1, 1 >> > (0)

float host(int n, Stream stream) {
  kernel << <n >> 1, sizeof(Wrap<Wrap<Wrap<int>> >) >> >(0);
  kernel<<<1, 1 >>
      >(0);
  LAUNCH(child);
  operator<< <int>(stream, Wrap<int>());
  float2 narrowed = {n, 0.1};
  return min(n, 2u) + max(narrowed.x, 1.0) + umin(1, 2) + max(sizeof n, sizeof n) +
         omp_get_thread_num() + time(0) + rsqrtf(2);
}
