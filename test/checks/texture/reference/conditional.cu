// A texture that only some configurations declare is passed under its `#if`.
//
// RUN: %migrate -- > report
// RUN: FileCheck %s --check-prefix=WHY --implicit-check-not='object in slot' < report
// RUN: FileCheck %s --strict-whitespace < main.cu
// RUN: %nvcc -ptx main.cu
// RUN: %nvcc -ptx main.cu -DCACHED -DLANES=8
// RUN: %again -- -DCACHED | grep 'No findings'
// So it is when the parse has the option on.
// RUN: mkdir on && grep -v '^ *//' %s > on/main.cu && echo 'BasedOnStyle: LLVM' > on/.clang-format
// RUN: cuda-tidy --root=on --checks=-*,cuda-texture-reference --fix on/main.cu -- -DCACHED | grep "'cache'.* in parameter form"
// RUN: not grep '^ \+#' on/main.cu
// A file with Windows' line ends gets the same.
// RUN: mkdir dos && cp .clang-format dos && grep -v '^ *//' %s | sed 's/$/\r/' > dos/main.cu
// RUN: cuda-tidy --root=dos --checks=-*,cuda-texture-reference --fix dos/main.cu --
// RUN: sed 's/$/\r/' main.cu | cmp - dos/main.cu

#ifdef CACHED
texture<float> cache;
#define LOAD(i) tex1Dfetch(cache, i)
#else
#define LOAD(i) in[i]
#endif

__global__ void copy(const float *in, float *out) { *out = LOAD(0); }
// CHECK:      {{^}}__global__ void copy({{$}}
// CHECK-NEXT: {{^}}#ifdef CACHED{{$}}
// CHECK-NEXT: {{^}}                     cudaTextureObject_t cache,{{$}}
// CHECK-NEXT: {{^}}#endif{{$}}
// CHECK-NEXT: {{^}}                     const float *in, float *out) {

// Between them, the branches always declare it.
#if LANES > 4
texture<float4> row;
#else
texture<float2> row;
#endif
__global__ void first(float *out) { *out = tex1Dfetch(row, 0).x; }
// CHECK: first(decltype(row)::Object row, float *out) { *out = tex1Dfetch(row, 0).x; }

// No `#if` can stand among a macro's arguments.
#if defined(CACHED) && LANES > 4
texture<int> extra;
#endif
// CHECK:      // Stand-ins
// CHECK-NEXT: #if !(defined(CACHED) && LANES > 4)
// CHECK-NEXT: static cufetch::Texture<float> extra;
// CHECK-NEXT: #endif
#define TWICE(statement) statement; statement
__global__ void add(float *out) {
#if defined(CACHED) && LANES > 4
  *out += tex1Dfetch(extra, 0);
#endif
}
// CHECK: add(cudaTextureObject_t extra, float *out) {

// The two sides of the compiler would disagree.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ < 1000
texture<float> forOldCards;
#endif
__global__ void sided(float *out) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ < 1000
  *out = tex1Dfetch(forOldCards, 0);
#endif
}
// WHY: 'forOldCards' {{.*}} object in slot form, because 'sided' is also compiled in configurations that do not declare it

// The test means something else by the time of the launch.
#define FLEETING 1
#if FLEETING
texture<float> early;
#endif
__global__ void before(float *out) {
#if FLEETING
  *out = tex1Dfetch(early, 0);
#endif
}
#undef FLEETING
// CHECK: before(cudaTextureObject_t early, float *out) {

void run(float *data) {
  copy<<<1, 1>>>(data, data);
  first<<<1, 1>>>(data);
  TWICE((add<<<1, 1>>>(data)));
  sided<<<1, 1>>>(data);
  before<<<1, 1>>>(data);
}
// CHECK:      copy<<<1, 1>>>({{$}}
// CHECK-NEXT: #ifdef CACHED
// CHECK-NEXT: cache.object(),{{$}}
// CHECK-NEXT: #endif
// CHECK:      first<<<1, 1>>>(row.object(), data);
// CHECK:      before<<<1, 1>>>(early.object(), data);
