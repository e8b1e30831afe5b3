// The corners of the texture-reference API. Built with CUDA 11.8 it records
// what references did; migrated, it must print the same. One group per run.
#include <cstdio>
#include <cstring>
#include <vector>

texture<float> line;
texture<float, 2> plane;
texture<float, 3> cube;
texture<int> counts;
texture<int, 2> countPlane;
texture<unsigned char, 2, cudaReadModeNormalizedFloat> bytes;
texture<uchar4, 2, cudaReadModeNormalizedFloat> colours;
surface<void, 2> canvas;

__device__ float symbolData[256];

__global__ void readLine(float *out, int i) { *out = tex1Dfetch(line, i); }
__global__ void sampleLine(float *out, float x) { *out = tex1D(line, x); }
__global__ void readPlane(float *out, float x, float y) { *out = tex2D(plane, x, y); }
__global__ void readLevel(float *out, float x, float level) { *out = tex2DLod(plane, x, x, level); }
__global__ void readSlope(float *out, float slope) {
  *out = tex2DGrad(plane, 0.3f, 0.6f, make_float2(slope, 0), make_float2(0, 0.01f));
}
__global__ void readCounts(float *out, int i) { *out = tex1Dfetch(counts, i); }
__global__ void readCountPlane(float *out) { *out = tex2D(countPlane, 1.2f, 0.5f); }
__global__ void readBytes(float *out, float x) { *out = tex2D(bytes, x, 0.5f); }
__global__ void readColours(float *out) { *out = tex2D(colours, 20.5f, 0.5f).x; }
__global__ void readCanvas(float *out) { *out = surf2Dread<float>(canvas, 4, 0); }

static float *out, *data;
static const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();

static void status(const char *label, cudaError_t error) {
  const bool shows = cudaGetLastError() != cudaSuccess;
  std::printf("%s: %s%s\n", label, cudaGetErrorName(error), shows ? ", shows" : "");
}

static void result(const char *label) {
  cudaError_t error = cudaGetLastError();
  float value = 0;
  if (error == cudaSuccess)
    error = cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost);
  if (error == cudaSuccess)
    std::printf("%s = %.9g\n", label, value);
  else
    std::printf("%s fails: %s\n", label, cudaGetErrorName(error));
}

static cudaArray_t array(cudaChannelFormatDesc format, size_t width, size_t height, unsigned flags = 0) {
  cudaArray_t made = 0;
  const size_t row = width * (format.x + format.y + format.z + format.w) / 8;
  cudaMallocArray(&made, &format, width, height, flags);
  cudaMemcpy2DToArray(made, 0, 0, data, row, row, height ? height : 1, cudaMemcpyDeviceToDevice);
  return made;
}

static void formats() {
  const cudaChannelFormatDesc all[] = {
      floats, cudaCreateChannelDesc<float2>(), cudaCreateChannelDescHalf(), cudaCreateChannelDescHalf2(),
      cudaCreateChannelDesc<int>(), cudaCreateChannelDesc<unsigned>(), cudaCreateChannelDesc<short>(),
      cudaCreateChannelDesc<unsigned char>(), cudaCreateChannelDesc<uchar4>(),
      cudaCreateChannelDesc<float3>(), cudaCreateChannelDesc<double>()};
  for (const cudaChannelFormatDesc &declared : all) {
    line.channelDesc = plane.channelDesc = declared;
    for (int way = 0; way < 4; ++way) {
      std::printf("%d,%d,%d kind %d, way %d:", declared.x, declared.y, declared.z, (int)declared.f, way);
      for (const cudaChannelFormatDesc &stored : all) {
        const cudaArray_t made = way < 2 ? 0 : array(stored, 4, 4);
        std::printf(" %d", way == 0   ? (int)cudaBindTexture(0, line, data, stored, 64)
                           : way == 1 ? (int)cudaBindTexture2D(0, plane, data, stored, 2, 2, 64)
                           : !made    ? -1
                           : way == 2 ? (int)cudaBindTextureToArray(plane, made)
                                      : (int)cudaBindTextureToArray(plane, made, declared));
      }
      std::printf("\n");
    }
  }
  plane.channelDesc = floats;
  for (const cudaChannelFormatDesc &given : all)
    status("float array, other format", cudaBindTextureToArray(plane, array(floats, 4, 4), given));
  status("half array as float", cudaBindTextureToArray(plane, array(all[2], 4, 4), floats));
  status("half array as half", cudaBindTextureToArray(plane, array(all[2], 4, 4), all[2]));
  std::printf("format after: %d\n", (int)plane.channelDesc.x);
}

static void linear() {
  size_t offset = 77;
  float onHost[4], *pinned, *managed, *symbol;
  status("null", cudaBindTexture(&offset, line, 0, 16));
  status("null, no bytes", cudaBindTexture(&offset, line, 0, (size_t)0));
  status("host", cudaBindTexture(&offset, line, onHost, 16));
  cudaMallocHost(&pinned, 64);
  cudaMallocManaged(&managed, 64);
  cudaGetSymbolAddress((void **)&symbol, symbolData);
  pinned[1] = 5, managed[1] = 6;
  cudaMemcpy(symbol, data, 64, cudaMemcpyDeviceToDevice);
  for (float *pointer : {pinned, managed, symbol}) {
    status("other memory", cudaBindTexture(&offset, line, pointer));
    readLine<<<1, 1>>>(out, 1 + offset / 4), result("value");
  }
  status("part of a texel", cudaBindTexture(0, line, data, 10));
  readLine<<<1, 1>>>(out, 1), result("last whole");
  readLine<<<1, 1>>>(out, 2), result("partial");
  status("between texels", cudaBindTexture(&offset, line, (char *)data + 6, 16));
  std::printf("offset %d\n", (int)offset);
  status("good", cudaBindTexture(0, line, data, 64));
  status("bad format", cudaBindTexture(0, line, data + 128, cudaCreateChannelDesc<int>(), 64));
  status("still bound", cudaGetTextureAlignmentOffset(&offset, line));
  readLine<<<1, 1>>>(out, 1), result("after a bad format");
  readLine<<<1, 1>>>(out, -1), result("before the start");
  line.filterMode = cudaFilterModeLinear;
  readLine<<<1, 1>>>(out, 3), result("filtered");
  line.normalized = 1;
  readLine<<<1, 1>>>(out, 3), result("normalized");
  line.addressMode[0] = cudaAddressModeWrap;
  readLine<<<1, 1>>>(out, 17), result("wrapped");
  status("no place for the offset", cudaGetTextureAlignmentOffset(0, line));
  status("null reference", cudaBindTexture(0, (const textureReference *)0, data, &floats, 16));
  status("unbind null", cudaUnbindTexture((const textureReference *)0));
  const textureReference *found;
  status("no texture", cudaGetTextureReference(&found, onHost));
}

static void pitched() {
  size_t offset = 77;
  status("no width", cudaBindTexture2D(0, plane, data, 0, 2, 64));
  status("no height", cudaBindTexture2D(0, plane, data, 2, 0, 64));
  status("null", cudaBindTexture2D(0, plane, 0, 2, 2, 64));
  status("offset not taken", cudaBindTexture2D(0, plane, data + 8, 2, 2, 64));
  status("wider than the pitch", cudaBindTexture2D(0, plane, data, 32, 2, 64));
  status("one row wider than the pitch", cudaBindTexture2D(0, plane, data, 32, 1, 64));
  status("one row, no pitch", cudaBindTexture2D(0, plane, data, 32, 1, 0));
  status("too wide", cudaBindTexture2D(0, plane, data, 1 << 18, 1, 1 << 20));
  status("past the allocation", cudaBindTexture2D(0, plane, data, 16, 60000, 64));
  status("unaligned", cudaBindTexture2D(&offset, plane, data + 3, 8, 2, 64));
  status("asked", cudaGetTextureAlignmentOffset(&offset, plane));
  std::printf("offset %d\n", (int)offset);
  status("one row, odd pitch", cudaBindTexture2D(0, plane, data, 5, 1, 20));
  readPlane<<<1, 1>>>(out, 9, 3), result("corner");
}

static void shapes() {
  size_t offset = 77;
  status("plane on linear memory", cudaBindTexture(0, plane, data, 64));
  status("line on pitched memory", cudaBindTexture2D(0, line, data, 4, 4, 64));
  status("cube on a 2D array", cudaBindTextureToArray(cube, array(floats, 4, 4)));
  status("line on a 2D array", cudaBindTextureToArray(line, array(floats, 4, 1)));
  sampleLine<<<1, 1>>>(out, 2.5f), result("value");
  status("plane on a 1D array", cudaBindTextureToArray(plane, array(floats, 4, 0)));
  readPlane<<<1, 1>>>(out, 2.5f, 0.5f), result("value");
  status("offset of an array", cudaGetTextureAlignmentOffset(&offset, plane));
  std::printf("offset %d\n", (int)offset);
  status("null array", cudaBindTextureToArray(plane, (cudaArray_t)0));
  status("surface without the flag", cudaBindSurfaceToArray(canvas, array(floats, 4, 4)));
  status("surface, other format", cudaBindSurfaceToArray(canvas, array(floats, 4, 4, cudaArraySurfaceLoadStore),
                                                         cudaCreateChannelDesc<uchar2>()));
  readCanvas<<<1, 1>>>(out), result("value");
}

static void samplers() {
  cudaBindTextureToArray(plane, array(floats, 4, 4));
  for (int normalized = 0; normalized < 2; ++normalized)
    for (int filter = 0; filter < 2; ++filter)
      for (int mode = 0; mode < 4; ++mode) {
        plane.normalized = normalized;
        plane.filterMode = (cudaTextureFilterMode)filter;
        plane.addressMode[0] = plane.addressMode[1] = (cudaTextureAddressMode)mode;
        readPlane<<<1, 1>>>(out, normalized ? 1.3f : 4.2f, 0.3f), result("sample");
      }
  cudaBindTextureToArray(colours, array(cudaCreateChannelDesc<uchar4>(), 64, 1));
  cudaBindTextureToArray(bytes, array(cudaCreateChannelDesc<unsigned char>(), 64, 1));
  readBytes<<<1, 1>>>(out, 3.5f), result("linear light");
  bytes.sRGB = 1;
  readBytes<<<1, 1>>>(out, 3.5f), result("sRGB");
  plane.sRGB = 1;
  readPlane<<<1, 1>>>(out, 0.3f, 0.3f), result("sRGB on floats");
}

static void mipmaps() {
  cudaMipmappedArray_t levels;
  cudaMallocMipmappedArray(&levels, &floats, make_cudaExtent(8, 8, 0), 3);
  for (unsigned level = 0; level < 3; ++level) {
    cudaArray_t one;
    const size_t side = 8 >> level;
    cudaGetMipmappedArrayLevel(&one, levels, level);
    cudaMemcpy2DToArray(one, 0, 0, data + 100 * level, side * 4, side * 4, side, cudaMemcpyDeviceToDevice);
  }
  status("not normalized", cudaBindTextureToMipmappedArray(plane, levels));
  readLevel<<<1, 1>>>(out, 0.7f, 0), result("value");
  plane.normalized = 1;
  readLevel<<<1, 1>>>(out, 0.7f, 1.3f), result("clamped to 0");
  plane.maxMipmapLevelClamp = 2;
  readLevel<<<1, 1>>>(out, 0.7f, 1.3f), result("nearest level");
  plane.filterMode = plane.mipmapFilterMode = cudaFilterModeLinear;
  readLevel<<<1, 1>>>(out, 0.7f, 1.1f), result("between levels");
  plane.disableTrilinearOptimization = 1;
  readLevel<<<1, 1>>>(out, 0.7f, 1.1f), result("unoptimised");
  plane.mipmapLevelBias = 0.5f;
  readLevel<<<1, 1>>>(out, 0.7f, 1.1f), result("biased");
  plane.minMipmapLevelClamp = 0.75f;
  readLevel<<<1, 1>>>(out, 0.7f, 0), result("floor");
  readSlope<<<1, 1>>>(out, 0.3f), result("slope");
  plane.maxAnisotropy = 8;
  readSlope<<<1, 1>>>(out, 0.3f), result("anisotropic");
}

static void corrected() {
  countPlane.filterMode = counts.filterMode = cudaFilterModeLinear;
  status("bind", cudaBindTextureToArray(countPlane, array(cudaCreateChannelDesc<int>(), 4, 4)));
  status("bind", cudaBindTexture(0, counts, data, 64));
  countPlane.filterMode = counts.filterMode = cudaFilterModePoint;
  readCountPlane<<<1, 1>>>(out), result("corrected");
  readCounts<<<1, 1>>>(out, 1), result("corrected");
}

static void freed() {
  for (int i = 0; i < 50; ++i) {
    const cudaArray_t first = array(floats, 4, 4);
    cudaBindTextureToArray(plane, first);
    cudaFreeArray(first);
    plane.filterMode = (cudaTextureFilterMode)(i % 2);
    cudaBindTextureToArray(plane, array(floats, 4 + i, 4));
    readPlane<<<1, 1>>>(out, 1, 1), result("value");
  }
}

static void filteredIntegers() {
  counts.filterMode = cudaFilterModeLinear;
  status("bind", cudaBindTexture(0, counts, data, 64));
  readCounts<<<1, 1>>>(out, 1), result("linear memory");
  cudaUnbindTexture(counts);
  countPlane.filterMode = cudaFilterModeLinear;
  status("bind", cudaBindTextureToArray(countPlane, array(cudaCreateChannelDesc<int>(), 4, 4)));
  readCountPlane<<<1, 1>>>(out), result("array");
}

static void unbound() {
  cudaBindTexture(0, line, data, 64);
  readLine<<<1, 1>>>(out, 1), result("bound");
  cudaUnbindTexture(line);
  readLine<<<1, 1>>>(out, 2), result("unbound");
}

int main(int count, char **arguments) {
  std::vector<float> values(4096);
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = 1.25f + i;
  cudaMalloc(&out, sizeof(float));
  cudaMalloc(&data, values.size() * sizeof(float));
  cudaMemcpy(data, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
  std::setvbuf(stdout, 0, _IONBF, 0);
#define GROUP(name) \
  if (count > 1 && !std::strcmp(arguments[1], #name)) \
    std::printf("# %s\n", #name), name();
  GROUP(formats) GROUP(linear) GROUP(pitched) GROUP(shapes) GROUP(samplers) GROUP(mipmaps)
  GROUP(corrected) GROUP(freed) GROUP(filteredIntegers) GROUP(unbound)
}
