#include "trial.h"

static cudaResourceDesc linear(float *cells) {
  cudaResourceDesc where = {};
  where.resType = cudaResourceTypeLinear;
  where.res.linear.devPtr = cells;
  where.res.linear.desc = cudaCreateChannelDesc<float>();
  where.res.linear.sizeInBytes = 64 * sizeof(float);
  return where;
}
static cudaTextureObject_t over(float *cells) {
  const cudaResourceDesc where = linear(cells);
  const cudaTextureDesc how = {};
  cudaTextureObject_t made = 0;
  cudaCreateTextureObject(&made, &where, &how, nullptr);
  return made;
}
static float *holding(float value) {
  float *cells = nullptr;
  cudaMalloc(&cells, 64 * sizeof(float));
  const std::vector<float> values(64, value);
  cudaMemcpy(cells, values.data(), 64 * sizeof(float), cudaMemcpyHostToDevice);
  return cells;
}
template <class Texel> static cudaResourceDesc twoRows(Texel upper, Texel lower) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
  cudaArray_t array;
  cudaMallocArray(&array, &format, 1, 2);
  const Texel texels[] = {upper, lower};
  cudaMemcpy2DToArray(array, 0, 0, texels, sizeof(Texel), sizeof(Texel), 2, cudaMemcpyHostToDevice);
  cudaResourceDesc where = {};
  where.resType = cudaResourceTypeArray;
  where.res.array.array = array;
  return where;
}
__global__ void fetchItem(cudaTextureObject_t image, float *out) { *out = tex1Dfetch<float>(image, 1); }
__global__ void fetchAt(cudaTextureObject_t image, float y, float *out) { *out = tex2D<float>(image, 0.5f, y); }
// Ends the object once the launch has.
static bool gives(cudaTextureObject_t image, const float *out, float wanted) {
  const bool isRight = finished() && *out == wanted;
  cudaDestroyTextureObject(image);
  return isRight;
}

bool createOne(float *cells) {
  const cudaTextureObject_t image = over(cells);
  const bool isMade = image != 0;
  EITHER(, cudaDestroyTextureObject(image));
  return isMade;
}
bool leak() {
  float *cells = holding(1);
  for (int call = 0; call < 1 << 21; ++call)
    if (!createOne(cells))
      return false;
  return true;
}

// The driver keeps an object's place free for the launches that it has queued, but not for captured ones.
bool inFlight() {
  float *out = zeroed<float>(1), *ones = holding(1), *twos = holding(2);
  cudaStream_t work;
  cudaStreamCreate(&work);
  const cudaTextureObject_t image = over(ones);
  cudaStreamBeginCapture(work, cudaStreamCaptureModeRelaxed);
  fetchItem<<<1, 1, 0, work>>>(image, out);
  EITHER(cudaDestroyTextureObject(image), );
  cudaGraph_t graph;
  cudaStreamEndCapture(work, &graph);
  cudaGraphExec_t steps;
  cudaGraphInstantiate(&steps, graph);
  const cudaTextureObject_t next = over(twos);
  cudaGraphLaunch(steps, work);
  const bool isRight = gives(next, out, 1);
  EITHER(, cudaDestroyTextureObject(image));
  return isRight;
}

struct Owner {
  cudaTextureObject_t image;
  explicit Owner(float *cells) : image(over(cells)) {}
  ~Owner() { cudaDestroyTextureObject(image); }
};
void look(EITHER(Owner, const Owner &)) {}
bool copiedOwner() {
  float *out = zeroed<float>(1), *twos = holding(2);
  const Owner ones(holding(1));
  look(ones);
  const Owner next(twos);
  fetchItem<<<1, 1>>>(ones.image, out);
  return finished() && *out == 1;
}

__noinline__ void soilStack() {
  volatile char junk[4096];
  for (volatile char &byte : junk)
    byte = 0x55;
}
__noinline__ bool describeInPart(float *cells, float *out) {
  const cudaResourceDesc where = linear(cells);
  cudaTextureDesc how EITHER(, = {});
  how.readMode = cudaReadModeElementType;
  cudaTextureObject_t image = 0;
  cudaCreateTextureObject(&image, &where, &how, nullptr);
  fetchItem<<<1, 1>>>(image, out);
  return gives(image, out, 1);
}
bool uninitialised() {
  float *out = zeroed<float>(1), *ones = holding(1);
  soilStack();
  return describeInPart(ones, out);
}

bool axisWraps() {
  float *out = zeroed<float>(1);
  const cudaResourceDesc where = twoRows(1.0f, 2.0f);
  cudaTextureDesc how = {};
  how.normalizedCoords = 1;
  how.addressMode[0] = cudaAddressModeClamp;
  EITHER(, how.addressMode[1] = cudaAddressModeClamp);
  cudaTextureObject_t image = 0;
  cudaCreateTextureObject(&image, &where, &how, nullptr);
  fetchAt<<<1, 1>>>(image, 1.25f, out);
  return gives(image, out, 2);
}

bool filter() {
  float *out = zeroed<float>(1);
  const cudaResourceDesc where = twoRows<unsigned char>(255, 255);
  cudaTextureDesc how = {};
  how.filterMode = cudaFilterModeLinear;
  how.readMode = EITHER(cudaReadModeElementType, cudaReadModeNormalizedFloat);
  cudaTextureObject_t image = 0;
  cudaCreateTextureObject(&image, &where, &how, nullptr);
  fetchAt<<<1, 1>>>(image, 0.5f, out);
  return gives(image, out, 1);
}

bool readMode() {
  float *out = zeroed<float>(1);
  const cudaResourceDesc where = twoRows(EITHER(~0u, (unsigned short)65535), EITHER(~0u, (unsigned short)65535));
  cudaTextureDesc how = {};
  how.readMode = cudaReadModeNormalizedFloat;
  cudaTextureObject_t image = 0;
  cudaCreateTextureObject(&image, &where, &how, nullptr);
  fetchAt<<<1, 1>>>(image, 0.5f, out);
  return gives(image, out, 1);
}

bool pitch() {
  float *out = zeroed<float>(1);
  cudaResourceDesc where = {};
  where.resType = cudaResourceTypePitch2D;
  where.res.pitch2D = {holding(1), cudaCreateChannelDesc<float>(), 5, 2, EITHER(20, 32)};
  const cudaTextureDesc how = {};
  cudaTextureObject_t image = 0;
  cudaCreateTextureObject(&image, &where, &how, nullptr);
  fetchAt<<<1, 1>>>(image, 1.5f, out);
  return gives(image, out, 1);
}

bool format() {
  float *out = zeroed<float>(1);
  const cudaResourceDesc where = twoRows<EITHER(int, float)>(3, 3);
  const cudaTextureDesc how = {};
  cudaTextureObject_t image = 0;
  cudaCreateTextureObject(&image, &where, &how, nullptr);
  fetchAt<<<1, 1>>>(image, 0.5f, out);
  return gives(image, out, 3);
}

bool shape() {
  float *out = zeroed<float>(1);
  const cudaResourceDesc where = twoRows(1.0f, 2.0f);
  const cudaTextureDesc how = {};
  cudaTextureObject_t image = 0;
  cudaCreateTextureObject(&image, &where, &how, nullptr);
#ifdef CURED
  fetchAt<<<1, 1>>>(image, 1.5f, out);
#else
  fetchItem<<<1, 1>>>(image, out);
#endif
  return gives(image, out, 2);
}

int main(int count, char **arguments) {
  return run({{"cuda-texture-lifetime:leak", leak},
              {"cuda-texture-lifetime:in-flight", inFlight},
              {"cuda-texture-lifetime:copied-owner", copiedOwner},
              {"cuda-texture-descriptor:uninitialised", uninitialised},
              {"cuda-texture-descriptor:axis-wraps", axisWraps},
              {"cuda-texture-descriptor:filter", filter},
              {"cuda-texture-descriptor:read-mode", readMode},
              {"cuda-texture-descriptor:pitch", pitch},
              {"cuda-texture-descriptor:format", format},
              {"cuda-texture-descriptor:shape", shape}},
             count, arguments);
}
