#include "trial.h"
#include <climits>
#include <cufetch/texture.cuh>

static cufetch::Texture<int2> pairs;
static cufetch::Texture<char> letters;

__global__ void fetchLast(cudaTextureObject_t table, int *out) { *out = tex1Dfetch<int2>(table, 63).y; }
__global__ void fetchLetter(cudaTextureObject_t table, int *out) { *out = tex1Dfetch<char>(table, 63); }

static bool lastIsSet(void *cells) {
  int *out = zeroed<int>(1);
  cudaMemset(cells, 0xff, 64 * sizeof(int2));
  fetchLast<<<1, 1>>>(pairs.object(), out);
  return finished() && *out == -1;
}
static bool letterIsSet(cudaTextureObject_t table) {
  int *out = zeroed<int>(1);
  fetchLetter<<<1, 1>>>(table, out);
  return finished() && *out == 1;
}
// The start of a pool that is wider than any texture.
static char *fromPool() {
  char *pool = nullptr;
  cudaMalloc(&pool, size_t(3) << 30);
  cudaMemset(pool, 1, 64);
  return pool;
}

bool noSize() {
#ifdef CURED
  cufetch::bind(nullptr, letters, fromPool(), 64);
#else
  cufetch::bind(nullptr, letters, fromPool());
#endif
  return letterIsSet(letters.object());
}
bool sizeMeansNone() {
  cufetch::bind(nullptr, letters, fromPool(), EITHER(UINT_MAX, 64));
  return letterIsSet(letters.object());
}
bool tooWide() {
  cufetch::bind(nullptr, letters, fromPool(), EITHER(size_t(1) << 31, 64));
  return letterIsSet(letters.object());
}

cudaTextureObject_t view(char *cells, size_t bytes = size_t(-1)) {
  cudaResourceDesc where = {};
  where.resType = cudaResourceTypeLinear;
  where.res.linear.devPtr = cells;
  where.res.linear.desc = cudaCreateChannelDesc<char>();
  where.res.linear.sizeInBytes = bytes;
  const cudaTextureDesc how = {};
  cudaTextureObject_t made = 0;
  cudaCreateTextureObject(&made, &where, &how, nullptr);
  return made;
}
bool defaultedSize() {
  static const cudaTextureObject_t table = EITHER(view(fromPool()), view(fromPool(), 64));
  return letterIsSet(table);
}

bool otherType() {
  const int count = std::atoi("64");
  double *cells = nullptr;
  cudaMalloc(&cells, count * sizeof(double));
  cufetch::bind(nullptr, pairs, cells, count * EITHER(sizeof(int), sizeof(double)));
  return lastIsSet(cells);
}
bool elementCount() {
  const int count = std::atoi("64");
  int2 *cells = nullptr;
  cudaMalloc(&cells, count * sizeof(int2));
  cufetch::bind(nullptr, pairs, cells, EITHER(count, count * sizeof(int2)));
  return lastIsSet(cells);
}
bool sizeofPointer() {
  int2 *cells = nullptr;
  cudaMalloc(&cells, 64 * sizeof(int2));
  cufetch::bind(nullptr, pairs, cells, EITHER(sizeof(cells), 64 * sizeof(*cells)));
  return lastIsSet(cells);
}

int main(int count, char **arguments) {
  return run({{"cuda-bind-texture-size:no-size", noSize},
              {"cuda-bind-texture-size:size-means-none", sizeMeansNone},
              {"cuda-bind-texture-size:too-wide", tooWide},
              {"cuda-bind-texture-size:defaulted-size", defaultedSize},
              {"cuda-bind-texture-size:other-type", otherType},
              {"cuda-bind-texture-size:element-count", elementCount},
              {"cuda-bind-texture-size:sizeof-pointer", sizeofPointer}},
             count, arguments);
}
