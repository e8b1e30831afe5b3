// RUN: sed 's| *//.*||' %s > %t.cu && cp %t.cu %t.original.cu
// RUN: %tidy --checks=-*,cuda-texture-offset --fix %t.cu -- %cuda_flags | FileCheck %s --implicit-check-not=warning:
// RUN: diff %t.original.cu %t.cu
// RUN: %tidy --checks=-*,cuda-texture-offset --fix-notes %t.cu -- %cuda_flags --cuda-host-only > /dev/null
// RUN: FileCheck %s --check-prefix=FIXED < %t.cu
// RUN: %if cuda-11 %{ %nvcc11 -w -c %t.cu -o %t.o %}

#include <cstdlib>

texture<float> floats;
texture<float> others;
texture<float, 2> image;
texture<char> letters;
#define CHECKED(call) do { if (call) exit(1); } while (0)
#define DISABLED_ASSERT(condition)

struct Record { int count; float values[256]; };
void nullOffsets(float *p, int first, Record *record) {
  CHECKED(cudaBindTexture(0, floats, p + first, 64));
  // CHECK: [[@LINE-1]]:27: warning: the offset is null, so this bind fails unless its interior pointer is a multiple of 512 bytes
  // FIXED: {{^}}  size_t floatsOffset;
  // FIXED-NEXT: {{^}}  CHECKED(cudaBindTexture(&floatsOffset, floats, p + first, 64));
  if (first)
    cudaBindTexture(NULL, floats, &p[3], 64);
  // CHECK: [[@LINE-1]]:{{.*}} warning: the offset is null
  // FIXED: size_t floatsOffset2;
  // FIXED-NEXT: if (first)
  const float *row = p + first * 64;
  cudaBindTexture2D(nullptr, image, row, 16, 16, 64);
  // CHECK: [[@LINE-1]]:{{.*}} warning: the offset is null
  // CHECK: [[@LINE-3]]:{{.*}} note: the pointer moves into its buffer here
  cudaBindTexture(0, floats, record->values, 64);
  // CHECK: [[@LINE-1]]:{{.*}} warning: the offset is null
  p += first;
  cudaBindTexture(0, floats, p, 64);
  // CHECK: [[@LINE-1]]:{{.*}} warning: the offset is null
}

template <class T> void dropped(T *p) {
  size_t offset;
  cudaBindTexture(&offset, floats, p, 64);
  // CHECK: [[@LINE-1]]:{{.*}} warning: 'offset' receives the bind's offset and is never read
  // FIXED: cudaBindTexture(nullptr, floats, p, 64);
  (void)offset;
}
template void dropped(float *);
template void dropped(int *);

size_t overwritten(float *p, float *q) {
  size_t offset;
  cudaBindTexture(&offset, floats, p, 64);
  // CHECK: [[@LINE-1]]:{{.*}} warning: 'offset' receives
  cudaBindTexture(&offset, others, q, 64);
  return offset / sizeof(float);
}

__device__ float at(int index) { return tex1Dfetch(floats, index); }
__global__ void shifted(float *out, int skip) { out[threadIdx.x] = at(threadIdx.x + skip); }
__global__ void divided(float *out, int skip) { *out = tex1Dfetch(floats, threadIdx.x + skip / 4); }
__global__ void bytes(char *out, int skip) { *out = tex1Dfetch(letters, skip); }
__constant__ size_t constantSkip;
__global__ void fromConstant(float *out) { *out = tex1Dfetch(others, constantSkip); }

void asIndex(float *p, float *out) {
  size_t offset;
  cudaBindTexture(&offset, floats, p, 64);
  shifted<<<1, 1>>>(out, offset);
  // CHECK: [[@LINE-1]]:26: warning: 'offset' is an offset in bytes, but is used as an index of texels
  // CHECK: note: it reaches this fetch
  // FIXED: shifted<<<1, 1>>>(out, offset / sizeof(float));
  shifted<<<1, 1>>>(out, (int)offset);
  // CHECK: [[@LINE-1]]:{{.*}} warning: 'offset' is an offset in bytes
  // FIXED: shifted<<<1, 1>>>(out, (int)(offset / sizeof(float)));
}

void attach(float *p, size_t &offset) { cudaBindTexture(&offset, others, p, 64); }
void throughSymbol(float *p) {
  size_t skip;
  attach(p, skip);
  cudaMemcpyToSymbol(constantSkip, &skip, sizeof skip);
  // CHECK: [[@LINE-1]]:{{.*}} warning: 'skip' is an offset in bytes
}

// All that follows must stay quiet.
constexpr int roundUp(int value, int unit) { return (value + unit - 1) / unit * unit; }
static void bindAt(float *p, int first) { cudaBindTexture(0, floats, p + first, 64); }
void aligned(float *p, char *text, int i, int j, const cudaDeviceProp &device) {
  cudaBindTexture(0, floats, p, 64);
  cudaBindTexture(0, floats, &p[0], 64);
  cudaBindTexture(0, floats, p + 128, 64);
  cudaBindTexture(0, floats, p + 100 + 28, 64);
  cudaBindTexture(0, floats, p + i * 256, 64);
  cudaBindTexture(0, floats, p + (i << 7), 64);
  cudaBindTexture(0, floats, p + (i & ~127), 64);
  cudaBindTexture(0, floats, p + (i - i % 128), 64);
  cudaBindTexture(0, floats, p + roundUp(i, 128), 64);
  cudaBindTexture(0, letters, text + i * device.textureAlignment, 64);
  for (int first = 0; first < i; first += 1024)
    cudaBindTexture(0, floats, p + first, 64);
  bindAt(p, 256);
  float *cursor = p + 1;
  cursor = p;
  cudaBindTexture(0, floats, cursor, 64);
  size_t step;
  cudaMallocPitch(&text, &step, 100, 100);
  cudaBindTexture(0, letters, text + i * step, 64);
  j = j / 128 * 128;
  cudaBindTexture(0, floats, p + j, 64);
}
void tested(float *p, int first) {
  if (first % 128 != 0)
    exit(1);
  cudaBindTexture(0, floats, p + first, 64);
}
void handled(float *p, char *text, float *out) {
  size_t refused, scaled, inPlace, inKernel, oneByte, asserted, whole, either;
  cudaBindTexture(&refused, floats, p, 64);
  if (refused != 0)
    exit(1);
  shifted<<<1, 1>>>(out, refused);
  cudaBindTexture(&scaled, floats, p, 64);
  shifted<<<1, 1>>>(out, scaled >> 2);
  cudaBindTexture(&inPlace, floats, p, 64);
  inPlace /= sizeof(float);
  shifted<<<1, 1>>>(out, inPlace);
  cudaBindTexture(&inKernel, floats, p, 64);
  divided<<<1, 1>>>(out, inKernel);
  cudaBindTexture(&oneByte, letters, text, 64);
  bytes<<<1, 1>>>(text, oneByte);
  cudaBindTexture(&asserted, floats, p, 64);
  DISABLED_ASSERT(asserted == 0);
  float *fresh;
  cudaMalloc(&fresh, 64);
  cudaBindTexture(&whole, floats, fresh, 64);
  if (text)
    cudaBindTexture(&either, floats, p, 64);
  else
    cudaBindTexture(&either, floats, out, 64);
  divided<<<1, 1>>>(out, either);
}
