// Each texture here has one reason why the parameter form could be wrong.
//
// RUN: %migrate -- > report
// RUN: not grep 'object in parameter' report
// RUN: FileCheck %s --check-prefix=WHY < report
// RUN: FileCheck %s --strict-whitespace < main.cu
// RUN: %nvcc -std=c++11 -c main.cu
// RUN: %again -- | grep 'No findings'

#include <cstdio>
#define size 4
// CHECK: #include <cufetch/texture.cuh>
// CHECK-NEXT: #define size 4

static const texture<float> pointed;
__global__ void byPointer(float *out) { *out = tex1Dfetch(pointed, 0); }
void (*chosen)(float *) = byPointer;
// WHY: 'pointed' {{.*}} because the address of 'byPointer', which reads it, is taken
// CHECK: {{^}}static __constant__ cufetch::TextureSlot<float> pointed;
// CHECK: __global__ void byPointer(float *out) { *out = tex1Dfetch(pointed, 0); }

texture<float, 1> early(1, cudaFilterModeLinear), late(0 /* texels */, cudaFilterModePoint);
struct Sum { float value; __device__ Sum() : value(tex1D(early, 0) + tex1D(late, 0)) {} };
// WHY: 'early' {{.*}} because 'Sum' reads it
// CHECK: {{^}}__constant__ cufetch::TextureSlot<float, 1> early, late; CUFETCH_SLOT_DEFAULTS(early, 1, cudaFilterModeLinear); CUFETCH_SLOT_DEFAULTS(late, 0 /* texels */, cudaFilterModePoint);

texture<float> copied = texture<float>(1);
texture<float> assigned = 1;
__global__ void withLambda(float *out) { *out = [] { return tex1D(assigned, 0); }(); }
// WHY: 'assigned' {{.*}} because a lambda reads it
// CHECK: TextureSlot<float> copied; CUFETCH_SLOT_DEFAULTS(copied, 1);
// CHECK: TextureSlot<float> assigned; CUFETCH_SLOT_DEFAULTS(assigned, 1);

texture<float> passed;
typedef texture<float> Line;
__device__ float head(Line line) { return tex1Dfetch(line, 0); }
template <class T> __device__ T tail(const texture<T> &line) { return tex1Dfetch(line, 9); }
__global__ void byValue(float *out) { *out = head(passed) + tail(passed); }
// WHY: 'passed' {{.*}} because device code passes it on
// CHECK: typedef cufetch::TextureSlot<float> Line;
// CHECK: T tail(const cufetch::Texture<T> &line)

texture<float> rebound;
__global__ void racing(float *out) { *out = tex1Dfetch(rebound, 0); }
float *prepare(float *data) { cudaBindTexture(0, rebound, data, size); return data; }
// WHY: 'rebound' {{.*}} because an argument of the launch of 'racing' may bind it

texture<float> overloaded;
__global__ void ambiguous(float *out) { *out = tex1Dfetch(overloaded, 0); }
__global__ void ambiguous(int first, float *out) { *out = first; }
// WHY: 'overloaded' {{.*}} because 'ambiguous', which reads it, is overloaded

texture<float> hidden;
__device__ float inner() { return tex1Dfetch(hidden, 0); }
namespace other {
__device__ float hidden;
__global__ void shadowing(float *out) { *out = inner() + hidden; }
}
// WHY: 'hidden' {{.*}} because its name has another meaning in 'shadowing'

template <class T> __global__ void tooEarly(T *out);
void launchEarly(float *out) { tooEarly<<<1, 1>>>(out); }
texture<float> declaredLate;
template <class T> __global__ void tooEarly(T *out) { *out = tex1Dfetch(declaredLate, 0); }
// WHY: 'declaredLate' {{.*}} because 'tooEarly' is launched before it is declared

texture<float> shared;
__host__ __device__ float either() {
#ifdef __CUDA_ARCH__
  return tex1Dfetch(shared, 0);
#else
  return 0;
#endif
}
float onHost() { return either(); }
// WHY: 'shared' {{.*}} because 'either', which reads it, is called outside device code

texture<float> instantiated;
template <class T> __global__ void generic(T *out) { *out = tex1Dfetch(instantiated, 0); }
#define INSTANTIATE(T) template __global__ void generic<T>(T *)
INSTANTIATE(int);
// WHY: 'instantiated' {{.*}} 'generic', which reads it

texture<float> exported;
__global__ void neverLaunched(float *out) { *out = tex1Dfetch(exported, 0); }
const char *entry = "neverLaunched";
// WHY: 'exported' {{.*}} because 'neverLaunched', which reads it, may be used by a file

extern texture<float> announced;
// WHY: 'announced' {{.*}} because it is declared 'extern'
// CHECK: {{^}}extern __constant__ cufetch::TextureSlot<float> announced;

template <class T> struct Cache {
  static texture<T> front;
  static texture<T> back;
  __device__ T get() const { return tex1Dfetch(front, 0) + tex1Dfetch(Cache::back, 0); }
};
template <class T> texture<T> Cache<T>::front;
template <class T> texture<T> Cache<T>::back;
__global__ void member(float *out) { *out = Cache<float>().get(); }
// WHY: 'front' {{.*}} because it is a static member
// CHECK: static cufetch::MemberSlot<cufetch::TextureSlot<T>, Cache> front;
// CHECK: static cufetch::MemberSlot<cufetch::TextureSlot<T>, Cache, 1> back;
// CHECK: tex1Dfetch(decltype(front)::slot(), 0) + tex1Dfetch(decltype(Cache::back)::slot(), 0);
// CHECK: template <class T> cufetch::MemberSlot<cufetch::TextureSlot<T>, Cache<T>, 1> Cache<T>::back;

texture<float> unlisted;
__global__ void parallel(float *out) { *out = tex1Dfetch(unlisted, 0); }
void inRegion(float *out) {
#pragma omp parallel default(none) shared(out)
  parallel<<<1, 1>>>(out);
}
// WHY: 'unlisted' {{.*}} because an OpenMP region may not name it at the launch of 'parallel'

texture<float> behindMacro;
__global__ void parallelToo(float *out) { *out = tex1Dfetch(behindMacro, 0); }
#define STRICT_REGION _Pragma("omp parallel default(none) shared(out)")
void inMacroRegion(float *out) {
  STRICT_REGION
  parallelToo<<<1, 1>>>(out);
}
// WHY: 'behindMacro' {{.*}} because an OpenMP region may not name it at the launch of 'parallelToo'

texture<float> perDevice;
__global__ void onDevice(float *out) { *out = tex1Dfetch(perDevice, 0); }
float *outputOn(int device, float *out) { cudaSetDevice(device); return out; }
void onSecond(float *out) { onDevice<<<1, 1>>>(outputOn(1, out)); }
// WHY: 'perDevice' {{.*}} because an argument of the launch of 'onDevice' may bind it

void run(float *out) {
  withLambda<<<1, 1>>>(out);
  racing<<<1, 1>>>(prepare(out));
  ambiguous<<<1, 1>>>(out);
  other::shadowing<<<1, 1>>>(out);
  generic<<<1, 1>>>(out);
  cudaBindTexture(0, Cache<float>::back, out, size);
}
