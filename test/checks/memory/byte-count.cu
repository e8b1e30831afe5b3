// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %python %source_root/test/checks/Inputs/marks.py cuda-byte-count %s
// RUN: not cuda-tidy --root=. --only cuda-byte-count --fix --unsafe-fixes main.cu -- -arch=sm_90 -std=c++17
// RUN: FileCheck %s --check-prefix=FIXED < main.cu
// RUN: %nvcc -arch=sm_90 -std=c++17 -ptx main.cu

#include <cstdint>
#include <cuda_fp16.h>
#include <cstdlib>
#include <vector>
#define CHECKED(call) do { if (call) abort(); } while (0)
struct Particle { float place[3], mass; };
__constant__ double table[16];
__device__ float *slot;

void counts(const std::vector<float> &host, float *cells, double *sums, int n) {
  cudaMemcpy(cells, host.data(), host.size(), cudaMemcpyHostToDevice); // finds: element-count
  // FIXED: cudaMemcpy(cells, host.data(), host.size() * sizeof(*cells), cudaMemcpyHostToDevice);
  CHECKED(cudaMalloc((void **)&sums, n));                              // finds: element-count
}
void types(double *sums, float *cells, Particle *all, int4 *quads, int count) {
  cudaMalloc(&sums, count * sizeof(float)); // finds: other-type
  // FIXED: cudaMalloc(&sums, count * sizeof(*sums));
  const size_t bytes = sizeof(short) * count;
  cudaMemsetAsync(cells, 0, bytes);                       // finds: other-type
  cudaMemcpyToSymbol(table, sums, count * sizeof(int));   // finds: other-type
  cudaMemset(quads, 0, count * sizeof(int2));             // finds: other-type
  cudaMemset(all, 0, count * sizeof(Particle *));         // finds: sizeof-pointer
}
template <class Item> void clear(Item *cells, int count) {
  cudaMemset(cells, 0, count * sizeof(float)); // finds: other-type
}
template void clear(double *, int);
void fills(int *cells, float *reals, size_t bytes) {
  cudaMemset(cells, 1000, bytes); // finds: no-byte
  cudaMemset(reals, 1.0f, bytes); // finds: no-byte
  cudaMemset(cells, bytes, 0);    // finds: swapped
  // FIXED: cudaMemset(cells, 0, bytes);
}
void direction() {
  float results[8], *cells;
  cudaMalloc(&cells, sizeof results);
  cudaMemcpy(cells, results, sizeof results, cudaMemcpyDeviceToHost); // finds: swapped
  cudaMemcpy(results, cells, sizeof results, cudaMemcpyDeviceToHost);
  cudaMemcpy(cells, results, sizeof results, cudaMemcpyHostToDevice);
}
void range(cudaResourceDesc &where, float2 *points, int n) {
  where.res.linear.sizeInBytes = n; // finds: element-count
  where.res.linear.devPtr = points;
}
void noClearCure(float *cells, double *sums, int count) {
  float host[64];
  cudaMemcpy(cells, host, 64, cudaMemcpyHostToDevice); // finds: element-count
  cudaMemset(cells, 0, sizeof(cells));                 // finds: sizeof-pointer
  // FIXED: cudaMemset(cells, 0, sizeof(cells));
  const size_t bytes = count * sizeof(float);
  // FIXED: const size_t bytes = count * sizeof(float);
  cudaMemset(cells, 0, bytes);
  cudaMemset(sums, 0, bytes); // finds: other-type
}

// All that follows must stay quiet.
void parts(Particle *all, float4 *quads, float *cells, double *sums, int n, int axes) {
  cudaMemset(all, 0, n * axes * sizeof(float));
  cudaMemset(quads, 0, n * axes * sizeof(float));
  cudaMemset(cells, 0, n * sizeof(float4));
  cudaMemset(cells, 0, n * sizeof(int));
  cudaMemset(sums, 0, 2 * n * sizeof(int));
  cudaMemset((int *)sums, 0, n * sizeof(int));
  cudaMemset(sums, 0, n * sizeof(int) + axes * sizeof(float));
}
void pointers(float **rows, float *cells, float *const *hostRows, int n) {
  cudaMemcpy(rows, hostRows, n * sizeof(float *), cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(slot, &cells, sizeof cells);
  cudaMalloc(&rows, n * sizeof(cells));
}
void bytes(float *cells, void *raw, unsigned char *text, size_t n, int count, int numBytes, int length) {
  cudaMemset(cells, 0, n);
  cudaMemset(cells, 0, count);
  cudaMemset(cells, 0, numBytes);
  cudaMemset(cells, 0, 4096);
  cudaMemset(raw, 0, length * sizeof(int));
  cudaMemcpy(cells, text, length, cudaMemcpyDefault);
}
static void passedBytes(float *cells, int n) { cudaMemset(cells, 0, n); }
void passesBytes(float *cells, int count) { passedBytes(cells, count * sizeof(float)); }
void roomToSpare(float *cells, int count) {
  cudaMalloc(&cells, count * sizeof(double));
  cudaMemset(cells, 0, count * sizeof(double));
}
void patterns(int *cells, size_t bytes, int filler) {
  cudaMemset(cells, -1, bytes);
  cudaMemset(cells, 0xffffffff, bytes);
  cudaMemset(cells, 0x7f7f7f7f, bytes);
  cudaMemset(cells, filler, bytes);
  cudaMemset(cells, 0.0, bytes);
  cudaMemset(cells, 0, 0);
}
template <class Item> void chosen(Item *cells, int count) {
  if (sizeof(Item) == 8)
    cudaMemset(cells, 0, count * sizeof(double));
  else
    cudaMemset(cells, 0, count * sizeof(float));
}
template void chosen(double *, int);
void otherUnits(uint64_t *words, unsigned short *shorts, int count, size_t bytes) {
  constexpr int Halves = 2;
  cudaMemset(words, 0, count * Halves * sizeof(unsigned));
  cudaMemset(words, 0, bytes * sizeof(char));
  cudaMemset(shorts, 0xffff, bytes);
}
template <class Source> void untypedInitializer(Source source) {
  float *host(source), *cells;
  cudaMalloc(&cells, 64);
  cudaMemcpy(cells, host, 64, cudaMemcpyDeviceToHost);
}

// Helpers that hand their arguments on.
static void upload(size_t bytes, const void *from, void *to) { cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice); }
static void uploadChecked(void *to, const void *from, size_t bytes) { if (bytes > 0) upload(bytes, from, to); }
static void reserve(void **made, size_t bytes) { cudaMalloc(made, bytes); }
static void uploadDoubles(void *to, const void *from, size_t count) {
  count *= 8;
  cudaMemcpy(to, from, count, cudaMemcpyHostToDevice);
}
void throughHelpers(double *device, const double *host, int rows) {
  reserve((void **)&device, rows * sizeof(float)); // finds: other-type
  upload(rows * sizeof(double), host, device);
  uploadChecked(device, host, rows); // finds: element-count
  uploadDoubles(device, host, rows);
}
void consume(short *items);
void asWorkspace(float *workspace, int rows) {
  cudaMemset(workspace, 0, rows * sizeof(short));
  consume(reinterpret_cast<short *>(workspace));
}

void roomOnBothSides(size_t count) {
  const size_t bytes = count * sizeof(double);
  float *host = static_cast<float *>(malloc(bytes)), *device;
  cudaMalloc(&device, bytes);
  cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost);
}
void eitherPrecision(float *cells, size_t count, bool isHalf) {
  if (isHalf)
    cudaMemset(cells, 0, count * sizeof(__half));
  else
    cudaMemset(cells, 0, count * sizeof(float));
}
void packedInWords(const __half *values, size_t count) {
  uint32_t *pairs;
  cudaMalloc(&pairs, count * sizeof(__half));
  cudaMemcpy(pairs, values, count * sizeof(__half), cudaMemcpyHostToDevice);
}

void twoKindsOfItems(double *target, const float *source, size_t count) {
  cudaMemcpy(target, source, count * sizeof(int16_t), cudaMemcpyHostToDevice); // finds: other-type
  // FIXED: cudaMemcpy(target, source, count * sizeof(int16_t),
}
struct Weights {
  double *cells;
  size_t length, room;
  void reserve() { cudaMalloc(&cells, room = length * sizeof(double)); }
  void clear() { cudaMemset(cells, 0, length); } // finds: element-count
  void clearRoom() { cudaMemset(cells, 0, room); }
};
struct Tensor { int64_t numel() const; int64_t nbytes() const; };
void countsOfTensors(float *cells, const Tensor &tensor, int64_t num_elements, const std::vector<float> &host) {
  cudaMemset(cells, 0, tensor.numel()); // finds: element-count
  cudaMemset(cells, 0, num_elements);   // finds: element-count
  cudaMemcpy(cells, host.data(), sizeof(host), cudaMemcpyHostToDevice); // finds: other-type
  cudaMemset(cells, 0, tensor.nbytes());
}
void precisionByCase(float *cells, size_t count, int precision) {
  switch (precision) {
  case 16:
    cudaMemset(cells, 0, count * sizeof(__half));
    break;
  default:
    cudaMemset(cells, 0, count * sizeof(float));
  }
}
