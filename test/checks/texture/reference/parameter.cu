// RUN: %migrate -- > report
// RUN: not grep 'object in slot' report
// RUN: FileCheck %s --strict-whitespace < main.cu
// RUN: %nvcc -Werror all-warnings -std=c++11 -c main.cu
// RUN: %again -- | grep 'No findings'
// CUDA 11's own declarations give the same result.
// RUN: mkdir old && grep -v '^ *//' %s > old/main.cu
// RUN: %if cuda-11 %{ cuda-tidy --root=old --cuda-path=%cuda11_path --checks=-*,cuda-texture-reference --fix old/main.cu -- && cmp main.cu old/main.cu %}

#include <cstdio>
// CHECK: #include <cstdio>
// CHECK-NEXT: #include <cufetch/texture.cuh>
// CHECK-NOT: #include

#define TRY(call) if (call) std::puts(#call)
typedef unsigned char Pixel;

texture<float, 2> heights; /* kept */
static texture<Pixel, 1> raw, spare;
const texture<Pixel, 2, cudaReadModeNormalizedFloat> shade(1);
namespace { texture<ushort2, 2> pairs; }
namespace outer { namespace inner { texture<int> counts; } }
surface<void, 2> canvas;
// CHECK: {{^}}static cufetch::Texture<float, 2> heights; /* kept */
// CHECK: {{^}}static cufetch::Texture<Pixel, 1> raw, spare;
// CHECK: {{^}}static const cufetch::Texture<Pixel, 2, cudaReadModeNormalizedFloat> shade(1);
// CHECK: namespace { cufetch::Texture<ushort2, 2> pairs; }
// CHECK: {{^}}static cufetch::Surface<void, 2> canvas;

__device__ float at(int x, int y = 0);
__device__ float at(int x, int y) { return tex2D(heights, x, y); }
__device__ float origin( void ) { return at(0); }
__device__ int depth(int n) { return n ? depth(n - 1) : tex1Dfetch(outer::inner::counts, 0); }
// CHECK: float at(cudaTextureObject_t heights, int x, int y = 0);
// CHECK: float at(cudaTextureObject_t heights, int x, int y) { return tex2D<float>(heights, x, y); }
// CHECK: float origin( cudaTextureObject_t heights ) { return at(heights, 0); }
// CHECK: depth(cudaTextureObject_t counts, int n) { return n ? depth(counts, n - 1) : tex1Dfetch<int>(counts, 0); }

__global__ void types(
    float *out) {
  out[0] = origin() + depth(2) + tex1Dfetch(raw, 0) + tex2D<Pixel>(shade, 0, 0);
  out[1] = tex2Dgather(pairs, 0, 0, 1).x + tex2Dgather(shade, 0, 0).x;
  surf2Dwrite(out[0], canvas, 0, 0);
}
// CHECK: types({{$}}
// CHECK-NEXT: {{^}}    cudaTextureObject_t heights, cudaTextureObject_t raw, {{.*}} cudaSurfaceObject_t canvas,{{$}}
// CHECK: origin(heights) + depth(counts, 2) + tex1Dfetch<Pixel>(raw, 0) + tex2D<float>(shade, 0, 0);
// CHECK: tex2Dgather<ushort4>(pairs, 0, 0, 1).x + tex2Dgather<float4>(shade, 0, 0).x;
// CHECK: surf2Dwrite(out[0], canvas, 0, 0);

texture<float> first, second;
struct Near { static __device__ float get(int i) { return tex1Dfetch(first, i); } };
struct Far { static __device__ float get(int i) { return tex1Dfetch(second, i); } };
template <int N> __device__ float sum() { return sum<N - 1>() + tex1Dfetch(first, N); }
template <> __device__ float sum<0>() { return 0; }
template <class Source> __global__ void policy(float *out) { *out = Source::get(1) + sum<2>(); }
// CHECK: Near { static __device__ float get(cudaTextureObject_t first, cudaTextureObject_t second, int i)
// CHECK: Far { static __device__ float get(cudaTextureObject_t first, cudaTextureObject_t second, int i)
// CHECK: float sum(cudaTextureObject_t first) { return sum<N - 1>(first) +
// CHECK: float sum<0>(cudaTextureObject_t first)
// CHECK: *out = Source::get(first, second, 1) + sum<2>(first);

template <class T> void attach(texture<T> &target, const T *data) {
  target.filterMode = cudaFilterModePoint;
  cudaBindTexture(NULL, target, data, sizeof(T));
}
void detach(const struct textureReference *target) { ::cudaUnbindTexture(target); }
// CHECK: void attach(cufetch::Texture<T> &target, const T *data) {
// CHECK: cufetch::bind(NULL, target, data, sizeof(T));
// CHECK: detach(const struct cufetch::TextureReference *target) { ::cufetch::unbind(target); }

static int twice(int n) { return 2 * n; }
template <class T> const T &larger(const T &a, const T &b) { return a < b ? b : a; }

void run(float *out, cudaArray_t array) {
  TRY(cudaBindTextureToArray(heights, array));
  attach(first, out);
  detach(&second);
  cudaFuncSetCacheConfig(policy<Near>, cudaFuncCachePreferL1);
  types<<<1, twice(1)>>>(out);
  [=] { policy<Near><<<1, 1>>>( out ); }();
  const int second = 1;
  policy<Far><<<1, 1>>>(out + second);
// CHECK: TRY(cufetch::bindToArray(heights, array));
// CHECK: types<<<1, twice(1)>>>(heights.object(), raw.object(), shade.object(), pairs.object(), ::outer::inner::counts.object(), canvas.object(), out);
// CHECK: policy<Near><<<1, 1>>>( first.object(), ::second.object(), out );
// CHECK: policy<Far><<<1, 1>>>(first.object(), ::second.object(), out + second);

  auto filter = heights.filterMode;
  heights.addressMode[0] = heights.addressMode[1] = cudaAddressModeWrap;
  heights.maxAnisotropy += larger(spare.maxAnisotropy, 4u);
  cudaMallocArray(&array, &heights.channelDesc, 1, 1);
  if (heights.normalized && filter == raw.filterMode)
    std::printf("%d %d %d", heights.sRGB, heights.addressMode[2], heights.channelDesc.x);
// CHECK: auto filter = heights.filterMode.get();
// CHECK: heights.addressMode[0] = heights.addressMode[1] = cudaAddressModeWrap;
// CHECK: heights.maxAnisotropy += larger(spare.maxAnisotropy.get(), 4u);
// CHECK: cudaMallocArray(&array, &heights.channelDesc, 1, 1);
// CHECK: if (heights.normalized && filter == raw.filterMode)
// CHECK: heights.sRGB.get(), heights.addressMode[2].get(), heights.channelDesc.x.get());
}

#ifdef OPTIONAL
#else
texture<float> optional;
__global__ void guarded(float *out) { *out = tex1Dfetch(optional, 0); }
void runGuarded(float *out) { guarded<<<1, 1>>>(out); }
#endif
// CHECK: guarded<<<1, 1>>>(optional.object(), out);

#if 0
void dead() { types<<<1, 1>>>(0); cudaUnbindTexture(heights); }
#endif
// CHECK: void dead() { types<<<1, 1>>>(0); cudaUnbindTexture(heights); }
