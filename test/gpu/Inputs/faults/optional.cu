// The kinds that only an option reports.

#include "dependent.h"
#include "trial.h"

__global__ void markRows(char *rows, unsigned width) { *(rows + EITHER(blockIdx.x, size_t(blockIdx.x)) * width) = 1; }
bool bareProduct() {
  const unsigned width = std::atoi("65536"), height = std::atoi("65537");
  const size_t bytes = size_t(width) * height;
  char *rows = nullptr, last = 0;
  cudaMalloc(&rows, bytes);
  cudaMemset(rows, 0, bytes);
  markRows<<<height, 1>>>(rows, width);
  cudaMemcpy(&last, rows + bytes - width, 1, cudaMemcpyDeviceToHost);
  return finished() && last == 1;
}

__global__ void consume(const int *in, int *out) {
  EITHER(, cudaGridDependencySynchronize());
  const int value = *in;
  EITHER(cudaGridDependencySynchronize(), );
  *out = value;
}
bool earlyRead() { return seesProduct(consume); }

__global__ void fetchAt(cudaTextureObject_t image, float x, float *out) { *out = tex2D<float>(image, x, 1.5f); }
static cudaResourceDesc twoRows(float *cells, size_t width, size_t pitch) {
  cudaResourceDesc where = {};
  where.resType = cudaResourceTypePitch2D;
  where.res.pitch2D = {cells, cudaCreateChannelDesc<float>(), width, 2, pitch};
  return where;
}
static float *numbered() {
  float *cells = nullptr, numbers[16];
  for (int i = 0; i < 16; ++i)
    numbers[i] = i;
  cudaMalloc(&cells, sizeof numbers);
  cudaMemcpy(cells, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  return cells;
}
static bool gives(const cudaResourceDesc &where, const cudaTextureDesc &how, float x, float wanted) {
  float *out = zeroed<float>(1);
  cudaTextureObject_t image = 0;
  cudaCreateTextureObject(&image, &where, &how, nullptr);
  fetchAt<<<1, 1>>>(image, x, out);
  const bool isRight = finished() && *out == wanted;
  cudaDestroyTextureObject(image);
  return isRight;
}

// Half a texel past the row's end is the row's first.
bool wrapIgnored() {
  cudaTextureDesc how = {};
  how.addressMode[0] = how.addressMode[1] = cudaAddressModeWrap;
  EITHER(, how.normalizedCoords = 1);
  return gives(twoRows(numbered(), 8, 32), how, EITHER(8.5f, 8.5f / 8), 8);
}

bool unpaddedPitch() {
  const size_t width = std::atoi("5");
  return gives(twoRows(numbered(), width, EITHER(width * sizeof(float), (width * sizeof(float) + 31) / 32 * 32)), {}, 0.5f,
               EITHER(5, 8));
}

int main(int count, char **arguments) {
  return run({{"cuda-index-overflow:bare-product", bareProduct},
              {"cuda-const-unsafe-load:early-read", earlyRead},
              {"cuda-texture-descriptor:wrap-ignored", wrapIgnored},
              {"cuda-texture-descriptor:unpadded-pitch", unpaddedPitch}},
             count, arguments);
}
