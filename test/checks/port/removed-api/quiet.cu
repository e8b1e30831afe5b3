// Code that builds on every toolkit, and must get no warning under any.

// DEFINE: %{check} = %tidy --checks=-*,cuda-removed-api %s --
// RUN: %{check} %cuda_flags 2>&1 | count 0
// RUN: %if cuda-11 %{ %{check} %cuda11_flags --cuda-host-only 2>&1 | count 0 %}
// RUN: %nvcc -c %s -o %t.o

#include <any>
#include <cuda.h>

#if __has_include(<nvToolsExt.h>) && defined(PROFILE)
#include <nvToolsExt.h>
#endif
#if CUDART_VERSION < 12000
#include <cuda_texture_types.h>
#endif

// Guards by version.
#define TOOLKIT (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__)
#if CUDA_VERSION < 13000
#define HAS_CLOCK_FIELD
#endif

int guarded(cudaDeviceProp p) {
#if CUDART_VERSION >= 4000
  cudaDeviceSynchronize();
#else
  cudaThreadSynchronize();
#endif
#if defined(CUDART_VERSION) && CUDART_VERSION >= 13000
  return 0;
#elif defined(ANYTHING)
  return p.deviceOverlap;
#else
  return p.computeMode;
#endif
#if !(TOOLKIT >= 1300)
  return p.memoryClockRate;
#endif
#ifdef HAS_CLOCK_FIELD
  return p.clockRate;
#endif
#if defined(OLD_CUDA_VERSION)
  cudaThreadExit();
#endif
#ifdef CUFFT_PARSE_ERROR
  return CUFFT_PARSE_ERROR;
#endif
}

__device__ int shuffles(int v) {
#if __CUDA_ARCH__ < 700
  v = __shfl_xor(v, 1);
#endif
#ifdef __HIP_PLATFORM_AMD__
  v = __ballot(v);
#endif
#ifndef LOCKSTEP
  v = __shfl_down_sync(~0u, v, 1);
#else
  v = __shfl_down(v, 1);
#endif
  asm("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(v));
  return v;
}

// The project's own replacements.
#if CUDART_VERSION >= 13000
#define cudaThreadSetLimit cudaDeviceSetLimit
static cudaError_t cudaThreadGetLimit(size_t *value, cudaLimit limit) {
  return cudaDeviceGetLimit(value, limit);
}
#endif
#if __CUDA_ARCH__ >= 700
__device__ int __shfl(int v, int lane) { return __shfl_sync(~0u, v, lane); }
#endif
#define __any(p) __any_sync(~0u, p)
template <class T> __device__ T saturate(T v) { return v < 0 ? 0 : v; }

void replaced(size_t bytes) {
  cudaThreadSetLimit(cudaLimitStackSize, bytes);
  cudaThreadGetLimit(&bytes, cudaLimitStackSize);
}
__global__ void replacedOnDevice(int *i, float *f) {
  *i = __any(*i);
  *f = saturate(*f);
#if __CUDA_ARCH__ >= 700
  *i = __shfl(*i, 0);
#endif
}

// The same names, for other things.
struct Processor {
  int clockRate, computeMode;
  bool all() const;
  void cudaThreadExit();
};
struct Sum {};
#define RATE(p) p.clockRate
#if CUDART_VERSION >= 12000
int mul24, int2float;
#endif

int others(Processor p, std::any any) {
  int mulhi = p.clockRate, identity = p.all();
  p.cudaThreadExit();
#ifdef VERBOSE
  p.cudaThreadExit();
  return p.computeMode + ballot(1) + float_as_int(2);
#endif
  return mulhi + identity + sizeof "cudaThreadSynchronize shfl.up";
}

// Forms that are current.
__constant__ int table[4];
using CreateContext = decltype(cuCtxCreate) *;
void *const edges = (void *)&cudaGraphGetEdges;

void current(cudaGraphExec_t *executable, cudaGraph_t graph, int *data) {
  cudaMemcpyToSymbol(table, "text", 4);
  cudaGraphInstantiate(executable, graph, nullptr, nullptr, 0);
  cudaGraphExecUpdate(*executable, graph, nullptr, nullptr);
#if CUDART_VERSION >= 13000
  cudaMemPrefetchAsync(data, 4, cudaMemLocation(), 0);
  cudaMemAdvise(data, 4, cudaMemAdviseSetReadMostly, cudaMemLocation());
#endif
}
