// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %python %source_root/test/checks/Inputs/marks.py cuda-texture-descriptor %s IgnoredWrap UnpaddedPitch
// RUN: %python %source_root/test/checks/Inputs/marks.py cuda-texture-descriptor %s
// RUN: not cuda-tidy --root=. --only cuda-texture-descriptor --fix --unsafe-fixes main.cu -- -arch=sm_90 -std=c++17
// RUN: FileCheck %s --check-prefix=FIXED < main.cu
// RUN: %nvcc -arch=sm_90 -std=c++17 -ptx main.cu

#include <cstring>
template <class Texel> __global__ void line(cudaTextureObject_t t, Texel *out) { *out = tex1Dfetch<Texel>(t, 0); }
template <class Texel> __global__ void plane(cudaTextureObject_t t, Texel *out) { *out = tex2D<Texel>(t, 0, 0); }
struct Inputs { int n; cudaTextureObject_t t; };
__device__ float at(const Inputs &inputs) { return tex3D<float>(inputs.t, 0, 0, 0); }
__global__ void space(Inputs inputs, float *out) { *out = at(inputs); }

template <class Texel> cudaResourceDesc linear(Texel *cells) {
  cudaResourceDesc where{};
  where.resType = cudaResourceTypeLinear;
  where.res.linear.devPtr = cells;
  where.res.linear.desc = cudaCreateChannelDesc<Texel>();
  where.res.linear.sizeInBytes = 1024;
  return where;
}
static cudaResourceDesc over(cudaArray_t array) {
  cudaResourceDesc where;
  std::memset(&where, 0, sizeof where);
  where.resType = cudaResourceTypeArray;
  where.res.array.array = array;
  return where;
}
static cudaTextureObject_t make(cudaResourceDesc where, const cudaTextureDesc &how = {}) {
  cudaTextureObject_t made;
  cudaCreateTextureObject(&made, &where, &how, nullptr);
  return made;
}

void unset(cudaArray_t array, cudaTextureObject_t *made) {
  const cudaResourceDesc where = over(array);
  cudaTextureDesc how;
  // FIXED: cudaTextureDesc how = {};
  how.readMode = cudaReadModeElementType;
  cudaCreateTextureObject(made, &where, &how, nullptr); // finds: uninitialised
}
void axes(cudaArray_t array, float *out) {
  const cudaResourceDesc where = over(array);
  cudaTextureDesc how{};
  how.normalizedCoords = true;
  for (int axis = 0; axis < 2; ++axis)
    how.addressMode[axis] = cudaAddressModeBorder;
  Inputs inputs{};
  cudaCreateTextureObject(&inputs.t, &where, &how, nullptr); // finds: axis-wraps
  space<<<1, 1>>>(inputs, out);
}
void fetches(int *whole, float *reals, cudaArray_t array) {
  line<<<1, 1>>>(make(linear(whole)), reals);          // finds: format
  line<<<1, 1>>>(make(linear(reals)), whole);          // finds: format
  line<<<1, 1>>>(make(linear(whole)), (short *)whole); // finds: format
  plane<<<1, 1>>>(make(linear(reals)), reals);         // finds: shape
  line<<<1, 1>>>(make(over(array)), reals);            // finds: shape
}
void filtered() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
  cudaArray_t array;
  cudaMallocArray(&array, &format, 8, 8);
  cudaTextureDesc how{};
  how.filterMode = cudaFilterModeLinear; // finds: filter
  make(over(array), how);
}
void normalized(int *whole) {
  cudaTextureDesc how{};
  how.readMode = cudaReadModeNormalizedFloat; // finds: read-mode
  make(linear(whole), how);
}
void pitches(float *cells, int width, size_t pitch) {
  cudaResourceDesc where{};
  where.resType = cudaResourceTypePitch2D;
  where.res.pitch2D.devPtr = cells;
  where.res.pitch2D.desc = cudaCreateChannelDesc<float>();
  where.res.pitch2D.width = where.res.pitch2D.height = width;
  where.res.pitch2D.pitchInBytes = 25 * sizeof(float); // finds: pitch
  make(where);
  where.res.pitch2D.pitchInBytes = width * sizeof(float); // with UnpaddedPitch: unpadded-pitch
  make(where);
  where.res.pitch2D.pitchInBytes = pitch;
  plane<<<1, 1>>>(make(where), cells);
}
void wraps(cudaArray_t array) {
  cudaTextureDesc how{};
  how.addressMode[0] = cudaAddressModeMirror; // with IgnoredWrap: wrap-ignored
  make(over(array), how);
}

// All that follows must stay quiet.
void fill(cudaTextureDesc *how);
void filledElsewhere(cudaArray_t array, const cudaTextureDesc &given) {
  cudaTextureDesc how, copy;
  fill(&how);
  copy = given;
  make(over(array), how);
  make(over(array), copy);
}
void enoughAxes(cudaArray_t array, float *out) {
  cudaTextureDesc how{};
  space<<<1, 1>>>({0, make(over(array), how)}, out);
  how.addressMode[0] = how.addressMode[1] = cudaAddressModeClamp;
  space<<<1, 1>>>({0, make(over(array), how)}, out);
  how.normalizedCoords = 1;
  plane<<<1, 1>>>(make(over(array), how), out);
  how.addressMode[2] = cudaAddressModeWrap;
  space<<<1, 1>>>({0, make(over(array), how)}, out);
}
void fitting(unsigned char *bytes, float4 *quads, int2 *pairs, float *reals, int *whole) {
  cudaTextureDesc how{};
  how.readMode = cudaReadModeNormalizedFloat;
  line<<<1, 1>>>(make(linear(bytes), how), reals);
  line<<<1, 1>>>(make(linear(bytes)), whole);
  line<<<1, 1>>>(make(linear(quads)), quads);
  line<<<1, 1>>>(make(linear(quads)), reals);
  line<<<1, 1>>>(make(linear(pairs)), pairs);
}
void chosenAlike(float *reals, int *whole, bool isReal) {
  const cudaTextureObject_t t = isReal ? make(linear(reals)) : make(linear(whole));
  if (isReal)
    line<<<1, 1>>>(t, reals);
  else
    line<<<1, 1>>>(t, whole);
}
__global__ void either(cudaTextureObject_t t, float *out, bool isFlat) {
  *out = isFlat ? tex1Dfetch<float>(t, 0) : tex2D<float>(t, 0, 0);
}
void toldWhich(float *reals) { either<<<1, 1>>>(make(linear(reals)), reals, true); }
