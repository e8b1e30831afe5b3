// Macros that fetch, call, launch and declare leave the parameter form open.
//
// RUN: %migrate -- > report
// RUN: FileCheck %s --check-prefix=WHY --implicit-check-not='object in slot' < report
// RUN: FileCheck %s --strict-whitespace < main.cu
// RUN: %nvcc -Werror all-warnings -std=c++11 -c main.cu
// RUN: %nvcc -c main.cu -DCOUNTED
// RUN: %again -- | grep 'No findings'

texture<float> weights;
#define WEIGHT(i) tex1Dfetch(weights, i)
__device__ float twice(int i) { return 2 * WEIGHT(i); }
#define TWICE(i) twice(i)
// CHECK: #define WEIGHT(i) tex1Dfetch<float>(weights, i)
// CHECK: float twice(cudaTextureObject_t weights, int i) { return 2 * WEIGHT(i); }
// CHECK: #define TWICE(i) twice(weights, i)

// Only another configuration expands the macro here, and no parse need show it.
__device__ float sometimes(int i) {
#ifdef COUNTED
  return TWICE(i) + WEIGHT(i);
#endif
  return 0;
}
// CHECK: float sometimes(cudaTextureObject_t weights, int i) {

// One fetch serves two types.
texture<int> cellTexture;
texture<float4> spotTexture;
#define FETCH(stem, i) tex1Dfetch(stem##Texture, i)
__global__ void pasted(float *out) { *out = FETCH(cell, 0) + FETCH(spot, 1).x + sometimes(2); }
// CHECK: #define FETCH(stem, i) tex1Dfetch(stem##Texture, i)
// CHECK: pasted(cudaTextureObject_t weights, decltype(cellTexture)::Object cellTexture, decltype(spotTexture)::Object spotTexture, float *out)

#ifdef COUNTED
#define KERNEL(name, ...) __global__ void name(__VA_ARGS__, int *count)
#define LAUNCH_ON(name, stream, ...) name<<<1, 1, 0, stream>>>(__VA_ARGS__, nullptr)
#else
#define KERNEL(name, ...) __global__ void name(__VA_ARGS__)
#define LAUNCH_ON(name, stream, ...) name<<<1, 1, 0, stream>>>(__VA_ARGS__)
#endif
#define LAUNCH(name, ...) LAUNCH_ON(name, 0, __VA_ARGS__)
KERNEL(forwarded, float *out) { *out = TWICE(0); }
// CHECK: KERNEL(forwarded, cudaTextureObject_t weights, float *out)

#define PER_TYPE(type)                                                         \
  texture<type> table_##type;                                                  \
  __global__ void copy_##type(type *out) { *out = tex1Dfetch(table_##type, 0); } \
  void run(type *out, int) { copy_##type<<<1, 1>>>(out); }
PER_TYPE(short)
PER_TYPE(char)
// CHECK: static cufetch::Texture<type> table_##type;
// CHECK: copy_##type(decltype(table_##type)::Object table_##type, type *out)
// CHECK: copy_##type<<<1, 1>>>(table_##type.object(), out);

// The same arguments also go elsewhere.
texture<float> logged;
void note(float *, ...);
#define LOG_AND_LAUNCH(name, ...) note(__VA_ARGS__), name<<<1, 1>>>(__VA_ARGS__)
__global__ void noisy(float *out) { *out = tex1Dfetch(logged, 0); }
// WHY: 'logged' {{.*}} object in slot form, because a macro calls 'noisy'

// One list serves a kernel that has no use for it.
texture<float> lone;
__global__ void reading(float *out) { *out = tex1Dfetch(lone, 0); }
__global__ void clearing(float *out) { *out = 0; }
#define START(name) name<<<1, 1>>>(out)
// WHY: 'lone' {{.*}} object in slot form, because this text also serves a function that does not read it

void run(float *out) {
  pasted<<<1, 1>>>(out);
  LAUNCH(forwarded, out);
  LOG_AND_LAUNCH(noisy, out);
  START(reading);
  START(clearing);
}
// CHECK: LAUNCH(forwarded, weights.object(), out);
