// RUN: sed 's| *//.*||' %s > %t.cu
// RUN: %tidy --checks=-*,cuda-const-unsafe-load --fix %t.cu -- %cuda_flags | FileCheck %s --implicit-check-not=warning:
// RUN: FileCheck %s --check-prefix=FIXED < %t.cu
// RUN: %nvcc -ptx %t.cu -o - | FileCheck %s --check-prefix=PTX

extern "C" __global__ void again(int *p, int *out) {
  *p = 7;
  __syncthreads();
  *out = __ldg(p);
  // CHECK: [[@LINE-1]]:10: warning: read-only load of memory that this kernel has written; it may return the old value
  // CHECK: [[@LINE-4]]:3: note: the memory is written here
  // FIXED: *out = *p;
  // PTX-LABEL: .entry again
  // PTX-NOT: ld.global.nc
  // PTX: ret;
}

template <class T> __global__ void neighbours(T *p, T *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  T *alias = p + 1;
  p[i] += 1;
  __syncthreads();
  out[i] = __ldg(&alias[i]);
  // CHECK: [[@LINE-1]]:{{.*}} warning: read-only load
  // FIXED: out[i] = alias[i];
  out[i] += 8/__ldg(p + n - 1 - i);
  // CHECK: [[@LINE-1]]:{{.*}} warning: read-only load
  // FIXED: out[i] += 8/(*(p + n - 1 - i));
  out[i] += __ldg(p + (i + 1) % n);
  // CHECK: [[@LINE-1]]:{{.*}} warning: read-only load
  // FIXED: out[i] += *(p + (i + 1) % n);
  out[i] += __ldg(p + n - 1) + __ldg(p + n);
  // CHECK: [[@LINE-1]]:13: warning: read-only load
  // FIXED: out[i] += *(p + n - 1) + __ldg(p + n);
}
template __global__ void neighbours(int *, int *, int);
template __global__ void neighbours(float *, float *, int);

struct Buffers { float2 *points; int *counts; };
__device__ void count(Buffers buffers) { atomicAdd(buffers.counts, 1); }
__device__ int total(const int *counts) { return __ldg(counts); }
// CHECK: [[@LINE-1]]:{{.*}} warning: read-only load
// FIXED: { return *counts; }
__global__ void throughCalls(Buffers buffers, float *out) {
  count(buffers);
  buffers.points[threadIdx.x] = make_float2(total(buffers.counts), 0);
  *out = __ldg(buffers.points + threadIdx.x).x;
  // CHECK: [[@LINE-1]]:{{.*}} warning: read-only load
  // FIXED: *out = (*(buffers.points + threadIdx.x)).x;
}

__device__ int fetch(const int *source) { return __ldg(source); }
// CHECK: [[@LINE-1]]:{{.*}} warning: read-only load
// CHECK: note: use a coherent load; it may slow the other callers
// FIXED: { return __ldg(source); }
__global__ void sharedHelper(const int *in, int *p) {
  p[0] = fetch(in);
  p[1] = fetch(p);
}

__global__ void loops(float *p, float *q, float *r, int n) {
  for (int step = 0; step < n; ++step)
    p[threadIdx.x] = __ldg(p + threadIdx.x) * 2;
  // CHECK: [[@LINE-1]]:{{.*}} warning: read-only load
  for (int i = 1; i < n; ++i)
    q[i] = __ldg(q + i - 1) + 1;
  // CHECK: [[@LINE-1]]:{{.*}} warning: read-only load
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    r[i] = 0;
  __syncthreads();
  p[n] = __ldg(r + threadIdx.x);
  // CHECK: [[@LINE-1]]:{{.*}} warning: read-only load
}

__global__ void pingPong(float *from, float *to, int steps) {
  for (int step = 0; step < steps; ++step) {
    to[threadIdx.x] = __ldg(from + threadIdx.x + 1);
    // CHECK: [[@LINE-1]]:{{.*}} warning: read-only load
    __syncthreads();
    float *spare = from;
    from = to;
    to = spare;
  }
}

// All that follows must stay quiet.
__global__ void readThenWrite(float *p, const float *in, int n) {
  p[threadIdx.x] = __ldg(p + threadIdx.x) + __ldg(in);
}
__global__ void gridStride(float *p, float *q, float *r, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    p[i] = __ldg(p + i) * 2;
  for (int i = 0; i < n; ++i)
    q[i] = __ldg(q + i) + __ldg(q + i + 1);
  for (float *end = r + n; r != end; ++r)
    *r = __ldg(r) + 1;
}
__global__ void otherParts(float *halves, float2 *points, int *pairs, int *list, int n) {
  const int i = threadIdx.x;
  halves[n + i] = 1;
  points[i].x = __ldg(halves + i);
  pairs[2 * i] = __ldg(&points[i].y);
  list[1 + i] = __ldg(pairs + 2 * i + 1);
  pairs[0] = __ldg(list);
}
__global__ void unrolled(float *p) {
  const int i = blockIdx.x * 512 + threadIdx.x;
  p[i] = __ldg(p + i) + 1;
  p[i + 256] = __ldg(p + i + 256) + 1;
}
template <bool Clear> __global__ void otherBranches(int *p, int *q, int *r, int *s, int *out, int mode) {
  if (mode == 3)
    *p = 1;
  else
    out[0] = __ldg(p);
  if (mode == 0)
    *q = 1;
  if (mode == 1)
    out[1] = __ldg(q);
  switch (mode) {
  case 0:
    *r = 1;
    break;
  default:
    out[2] = __ldg(r);
  }
  if (Clear)
    *s = 0;
  if (out[3]) {
    *s = 1;
    return;
  }
  out[4] = __ldg(s);
}
template __global__ void otherBranches<false>(int *, int *, int *, int *, int *, int);
__global__ void repointed(int *p, int *q) {
  int *cursor = p;
  *cursor = 1;
  cursor = q;
  p[1] = __ldg(cursor);
}
namespace mine {
__device__ int __ldg(const int *source) { return *source; }
} // namespace mine
__global__ void ownFunction(int *p) {
  p[0] = 1;
  p[1] = mine::__ldg(p);
}

// A reference to the memory would follow the later write, where one to the
// load's result does not.
__device__ float clearThenRead(float *p, const float &old) {
  p[0] = 0;
  return old;
}
__global__ void referred(float *p) {
  p[0] = 1;
  __syncthreads();
  p[1] = clearThenRead(p, __ldg(&p[0]));
  // CHECK: [[@LINE-1]]:{{.*}} warning: read-only load
  // FIXED: p[1] = clearThenRead(p, __ldg(&p[0]));
}
