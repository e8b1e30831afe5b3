// Valid code for CUDA 12 and 13, which only looks like references.
//
// REQUIRES: no-references
// RUN: %migrate -- | grep 'No findings'
// RUN: %tidy --checks=-*,cuda-texture-reference main.cu -- %cuda_flags 2>&1 | count 0
// RUN: %nvcc -c main.cu

#include <cufetch/legacy.cuh>
#include <vector>

cudaTextureObject_t texture;
struct surface { int width; };
enum Kind { textureReferenceKind, none };
const char *advice = "texture<float> t; cudaBindTexture(0, t, p);";
/* texture<float, 2> inAComment; */

__global__ void modern(cudaTextureObject_t texture, cudaSurfaceObject_t surface, float *out) {
  out[0] = tex1Dfetch<float>(texture, 0) + tex2D<float>(texture, 0, 0);
  surf2Dwrite(out[0], surface, 0, 0);
}

int compare(int surface, int limit) {
  for (int texture = 0; texture < limit && limit > 2; ++texture)
    if (surface < texture)
      return texture;
#ifdef OTHER
  if (surface < limit && limit > 0)
    return texture < 4;
#endif
  return 0;
}

namespace graphics {
template <class T> struct texture { int normalized; };
texture<float> albedo;
std::vector<texture<int>> atlas;
cudaError_t cudaBindTexture(texture<float> &t) { return t.normalized = 1, cudaSuccess; }
cudaError_t use() { return cudaBindTexture(albedo); }
#ifdef OTHER
texture<int> normals;
#endif
} // namespace graphics

struct Material {
  int texture;
  void cudaUnbindTexture(int) {}
  bool small() { return cudaUnbindTexture(0), texture < 3; }
};

static cufetch::Texture<float> migrated;
__constant__ cufetch::TextureSlot<float> slot;
template <class T> void attach(cufetch::Texture<T> &t, T *data) { cudaBindTexture(0, t, data, 4); }
__global__ void readSlot(float *out) { *out = tex1Dfetch(slot, 0); }
void bindBoth(float *data) {
  attach(migrated, data);
  cufetch::bind(0, slot, data, 4);
}

#if CUDART_VERSION < 12000
texture<float> forOldToolkits;
void bindOld(float *data) { cudaBindTexture(0, forOldToolkits, data, 4); }
#endif

#if 0
texture<float> abandoned;
#endif
