// REQUIRES: cuda-13
// RUN: sed 's| *//.*||' %s > %t.cu
// RUN: %tidy --checks=-*,cuda-const-unsafe-load --fix %t.cu -- %cuda_flags | FileCheck %s --implicit-check-not=warning:
// RUN: FileCheck %s --check-prefix=FIXED < %t.cu
// RUN: %nvcc -DFIXED -ptx %t.cu -o %t.ptx

#include <cub/block/block_load.cuh>

__device__ float loadOne(float *source, int i);
__device__ float loadOne(float *source, int i) { return source[i]; }
// CHECK: [[@LINE-1]]:33: warning: 'loadOne' only reads through 'source', but takes a pointer to non-const
// FIXED-COUNT-2: float loadOne(const float *source, int i)

template <class T> __device__ T loadFresh(T *source) { return *reinterpret_cast<volatile T *>(source); }
// CHECK: [[@LINE-1]]:{{.*}} warning: 'loadFresh' only reads
// FIXED: T loadFresh(const T *source) { return *reinterpret_cast<volatile const T *>(source); }

template <class T, int N> __device__ void load_quads(T *source, T (&items)[N], T *copy) {
  // CHECK: [[@LINE-1]]:{{.*}} warning: 'load_quads' only reads through 'source'
  // FIXED: load_quads(const T *source, T (&items)[N], T *copy)
  int4 *quads = reinterpret_cast<int4 *>(source) + threadIdx.x;
  // FIXED: const int4 *quads = reinterpret_cast<const int4 *>(source) + threadIdx.x;
  if ((size_t)source % 16 == 0)
    *reinterpret_cast<int4 *>(items) = quads[0];
  copy[0] = loadFresh(source + 1);
}

__device__ float cachedLoad(float *source) {
  // CHECK: [[@LINE-1]]:{{.*}} warning: 'cachedLoad' only reads
  // FIXED: cachedLoad(const float *source)
#if __CUDA_ARCH__ >= 350
  float value;
  asm("ld.global.cs.f32 %0, [%1];" : "=f"(value) : "l"(source));
  return value;
#else
  return *source;
#endif
}

// With const, callers that pass `float *` would get the other overload.
template <class Iterator> __device__ float loadAny(Iterator source) { return source[1]; }
__device__ float loadAny(float *source) { return source[0]; }
// CHECK: [[@LINE-1]]:{{.*}} warning: 'loadAny' only reads
// CHECK: note: add const; calls may then select another overload
// FIXED: float loadAny(float *source)
__device__ float loadVia(float *source) { return loadAny(source); }
// CHECK: [[@LINE-1]]:{{.*}} warning: 'loadVia' only reads
// CHECK: note: this parameter must take const first
// FIXED: float loadVia(float *source)

__device__ float loadByAddress(float *source) { return *source; }
// CHECK: [[@LINE-1]]:{{.*}} warning: 'loadByAddress' only reads
// FIXED: float loadByAddress(float *source)
__device__ float (*chosen)(float *) = loadByAddress;

typedef float *Floats;
__global__ void casts(const float *in, float *out) {
  float items[4];
  out[0] = __ldg(const_cast<float *>(in + 1));
  // CHECK: [[@LINE-1]]:18: warning: const is cast away to feed '__ldg', which only reads
  // FIXED: out[0] = __ldg(in + 1);
  out[1] = __ldg((float4 *)in).x;
  // CHECK: [[@LINE-1]]:{{.*}} warning: const is cast away
  // FIXED: out[1] = __ldg((const float4 *)in).x;
  out[2] = __ldg(Floats(in));
  // CHECK: [[@LINE-1]]:{{.*}} warning: const is cast away
  // FIXED: out[2] = __ldg(in);
  out[3] = __ldg((float *)(size_t)in);
  // CHECK: [[@LINE-1]]:{{.*}} warning: const is cast away
  // FIXED: out[3] = __ldg((const float *)(size_t)in);
  float *source = (float *)in;
  // CHECK: [[@LINE-1]]:{{.*}} warning: const is cast away to feed 'ThreadLoad'
  // FIXED: const float *source = in;
  out[4] = cub::ThreadLoad<cub::LOAD_DEFAULT>(&source[2]);
  // FIXED: out[4] = cub::ThreadLoad<cub::LOAD_DEFAULT>(&source[2]);
  cub::LoadDirectStriped<64>(threadIdx.x, const_cast<float *>(in), items);
  // CHECK: [[@LINE-1]]:{{.*}} warning: const is cast away to feed 'LoadDirectStriped'
  // FIXED: cub::LoadDirectStriped<64>(threadIdx.x, in, items);
}

template <class T> __global__ void generic(const T *in, T *out) {
  T items[4];
  cub::LoadDirectBlockedVectorized<T, 4>(threadIdx.x, const_cast<T *>(in + 4), items);
  // CHECK: [[@LINE-1]]:{{.*}} warning: const is cast away to feed 'LoadDirectBlockedVectorized'
  // FIXED: cufetch::loadBlocked(threadIdx.x, in + 4, items);
  cub::BlockLoad<T, 64, 4>().Load((T *)in, items);
  // CHECK: [[@LINE-1]]:{{.*}} warning: const is cast away to feed 'BlockLoad::Load'
  // FIXED: cub::BlockLoad<T, 64, 4>().Load(in, items);
  *out = items[0];
}
template __global__ void generic(const int *, int *);
template __global__ void generic(const float *, float *);

__global__ void stale(int *p, int *out) {
  int a = __ldg(p);
  *p = a + 1;
  out[0] = cub::ThreadLoad<cub::LOAD_LDG>(p) - a;
  // CHECK: [[@LINE-1]]:{{.*}} warning: read-only load
  // FIXED: out[0] = cub::ThreadLoad<cub::LOAD_DEFAULT>(p) - a;
}

// All that follows must stay quiet.
__device__ float sum(float *values) { return values[0] + values[1]; }
__device__ float uploaded(float *values) { return values[0]; }
float loadOnHost(float *values) { return values[0]; }
__device__ float loadAndClear(float *source) { float value = *source; *source = 0; return value; }
__device__ float &loadReference(float *source) { return *source; }
__device__ float *loadNext(float *source) { return *source > 0 ? source + 1 : source; }
__device__ int loadAtomically(int *source) { return atomicAdd(source, 0); }
template <class T> __device__ T loadAndCount(T *source) { return source->count++; }
template <class T> __device__ void bump(T &value) { ++value; }
template <class T> __device__ T loadAndBump(T *source) { bump(source[0]); return source[1]; }
template <class Iterator> __device__ float pick(Iterator source) { return source[0]; }
__device__ float pick(const float *source) { return source[1]; }
__device__ float loadPicked(float *source) { return pick(source); }
__device__ float loadEither(const float *source) { return *source; }
__device__ float loadEither(float *source) { return *source; }
__device__ float loadOrReset(float *source) {
#ifdef RESET
  source[0] = 0;
#endif
  return *source;
}
namespace mine {
template <int> __device__ float ThreadLoad(const float *source) { return *source; }
} // namespace mine
__global__ void quiet(const float *in, float *both, float *out) {
  float *scratch = const_cast<float *>(in);
  scratch[8] = __ldg(scratch);
  out[0] = mine::ThreadLoad<0>(const_cast<float *>(in));
  out[1] = __ldg((float2 *)both).x + __ldg((const float2 *)in).y;
}

#ifdef FIXED
__global__ void callWithConst(const float *in, float *out) {
  float items[4];
  load_quads(in, items, out);
  out[1] = loadOne(in, 1) + cachedLoad(in);
}
#endif
