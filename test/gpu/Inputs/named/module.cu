// Reads every texel type through every fetch function and surface access.
#include "cases.h"

template <class Value> __device__ void keep(uint4 *&out, Value value) {
  *reinterpret_cast<Value *>(out + threadIdx.x) = value;
  out += Threads;
}

#define TEXTURE(shape, name, texel, mode, ...)                                 \
  texture<texel, cudaTextureType##shape, cudaReadMode##mode> tex##shape##_##name;
TEXELS(TEXTURE, 1D)
TEXELS(TEXTURE, 2D)
TEXELS(TEXTURE, 3D)
TEXELS(TEXTURE, 1DLayered)
TEXELS(TEXTURE, 2DLayered)
TEXELS(TEXTURE, Cubemap)
TEXELS(TEXTURE, CubemapLayered)

#define PLACE                                                                  \
  const int i = threadIdx.x, layer = i % Layers;                               \
  const float x = i * 0.037f - 0.1f, y = i % 7 * 0.15f, z = i % 5 * 0.21f;     \
  const float level = i % 4 * 0.6f, slope = 0.05f + i % 6 * 0.08f;
#define AT_1D x
#define AT_2D x, y
#define AT_3D x, y, z
#define AT_1DLayered x, layer
#define AT_2DLayered x, y, layer
#define AT_Cubemap x - 0.5f, y - 0.4f, z - 0.45f
#define AT_CubemapLayered AT_Cubemap, layer
#define SLOPES_1D slope, slope / 4
#define SLOPES_2D make_float2(slope, 0.01f), make_float2(0.02f, slope / 4)
#define SLOPES_3D make_float4(slope, 0.01f, 0.03f, 0), make_float4(0.02f, slope / 4, 0.04f, 0)
#define SLOPES_1DLayered SLOPES_1D
#define SLOPES_2DLayered SLOPES_2D
#define SLOPES_Cubemap SLOPES_3D
#define SLOPES_CubemapLayered SLOPES_3D

#define PLAIN(shape, name, ...) keep(out, tex##shape(tex##shape##_##name, AT_##shape));
#define LOD(shape, name, ...) keep(out, tex##shape##Lod(tex##shape##_##name, AT_##shape, level));
#define GRAD(shape, name, ...) keep(out, tex##shape##Grad(tex##shape##_##name, AT_##shape, SLOPES_##shape));
#define LINEAR(shape, name, ...) keep(out, tex1Dfetch(tex1D_##name, i));
#define GATHER(shape, name, texel, mode, format, channels) keep(out, tex2Dgather(tex2D_##name, x, y, channels - 1));
#define HELPED(shape, name, ...) keep(out, helper(tex2D_##name, x, y));

template <class Texel, cudaTextureReadMode Mode>
__noinline__ __device__ auto helper(texture<Texel, 2, Mode> from, float x, float y) -> decltype(tex2D(from, x, y)) {
  return tex2D(from, x, y);
}

#define KERNEL(name, EACH, shape) extern "C" __global__ void name(uint4 *out) { PLACE TEXELS(EACH, shape) }
#define KERNELS(shape)                                                         \
  KERNEL(read##shape, PLAIN, shape)                                            \
  KERNEL(read##shape##Lod, LOD, shape)                                         \
  KERNEL(read##shape##Grad, GRAD, shape)
KERNELS(1D)
KERNELS(2D)
KERNELS(3D)
KERNELS(1DLayered)
KERNELS(2DLayered)
KERNELS(Cubemap)
KERNELS(CubemapLayered)
KERNEL(read1Dfetch, LINEAR, 1D)
KERNEL(read2Dgather, GATHER, 2D)
KERNEL(read2DInHelper, HELPED, 2D)

#define SURFACE(shape, name, ...) surface<void, cudaSurfaceType##shape> surf##shape##_##name;
#define CELL_1D(texel) int(i % Side * sizeof(texel))
#define CELL_2D(texel) CELL_1D(texel), i / Side
#define CELL_3D(texel) CELL_2D(texel), i % Layers
#define CELL_1DLayered(texel) CELL_1D(texel), i / Side % Layers
#define CELL_2DLayered CELL_3D
#define CELL_Cubemap(texel) CELL_2D(texel), i % 6
#define CELL_CubemapLayered(texel) CELL_2D(texel), i % (6 * Layers)
// Threads that share a cell write the same value, and half of the cells stay.
#define WRITE(shape, name, texel, ...) {                                       \
    const uint4 bits = make_uint4(0x01020304u * (i % Side + 1), 0x3f800000u + i % Side, 7, 9); \
    texel value;                                                               \
    memcpy(&value, &bits, sizeof value);                                       \
    if (i % 4 == 0) surf##shape##write(value, surf##shape##_##name, CELL_##shape(texel)); \
    if (i % 4 == 1) surf##shape##write(value, surf##shape##_##name, CELL_##shape(texel), int(sizeof value), cudaBoundaryModeZero); \
  }
#define READ(shape, name, texel, ...) {                                        \
    texel value;                                                               \
    if (i % 3) value = surf##shape##read<texel>(surf##shape##_##name, CELL_##shape(texel)); \
    else surf##shape##read(&value, surf##shape##_##name, CELL_##shape(texel), int(sizeof value), cudaBoundaryModeClamp); \
    keep(out, value);                                                          \
  }
#define ACCESSES(shape)                                                        \
  PIXELS(SURFACE, shape)                                                       \
  extern "C" __global__ void store##shape(uint4 *) { const int i = threadIdx.x; PIXELS(WRITE, shape) } \
  extern "C" __global__ void load##shape(uint4 *out) { const int i = threadIdx.x; PIXELS(READ, shape) }
ACCESSES(1D)
ACCESSES(2D)
ACCESSES(3D)
ACCESSES(1DLayered)
ACCESSES(2DLayered)
ACCESSES(Cubemap)
ACCESSES(CubemapLayered)

texture<float, 2> neverRead;
surface<void, 2> neverWritten;
