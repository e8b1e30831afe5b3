// Builds a scene on the device and reads it.
#pragma once

#include "scene.h"

#include <cstring>

template <class T>
__device__ T fetchPlain(Shape shape, cudaTextureObject_t texture,
                        const Probe &probe) {
  const float x = probe.position[0], y = probe.position[1],
              z = probe.position[2];
  switch (shape) {
  case Shape::Linear:
    return tex1Dfetch<T>(texture, probe.layer);
  case Shape::Line:
    return tex1D<T>(texture, x);
  case Shape::Volume:
    return tex3D<T>(texture, x, y, z);
  case Shape::Lines:
    return tex1DLayered<T>(texture, x, probe.layer);
  case Shape::Planes:
    return tex2DLayered<T>(texture, x, y, probe.layer);
  case Shape::Cube:
    return texCubemap<T>(texture, x, y, z);
  case Shape::Cubes:
    return texCubemapLayered<T>(texture, x, y, z, probe.layer);
  default:
    return tex2D<T>(texture, x, y);
  }
}

template <class T>
__device__ T fetchLod(Shape shape, cudaTextureObject_t texture,
                      const Probe &probe) {
  const float x = probe.position[0], y = probe.position[1],
              z = probe.position[2];
  switch (shape) {
  case Shape::Line:
    return tex1DLod<T>(texture, x, probe.lod);
  case Shape::Volume:
    return tex3DLod<T>(texture, x, y, z, probe.lod);
  case Shape::Lines:
    return tex1DLayeredLod<T>(texture, x, probe.layer, probe.lod);
  case Shape::Planes:
    return tex2DLayeredLod<T>(texture, x, y, probe.layer, probe.lod);
  case Shape::Cube:
    return texCubemapLod<T>(texture, x, y, z, probe.lod);
  case Shape::Cubes:
    return texCubemapLayeredLod<T>(texture, x, y, z, probe.layer, probe.lod);
  default:
    return tex2DLod<T>(texture, x, y, probe.lod);
  }
}

template <class T>
__device__ T fetchGrad(Shape shape, cudaTextureObject_t texture,
                       const Probe &probe) {
  const float x = probe.position[0], y = probe.position[1],
              z = probe.position[2];
  const float4 dx = {probe.alongX[0], probe.alongX[1], probe.alongX[2], 0};
  const float4 dy = {probe.alongY[0], probe.alongY[1], probe.alongY[2], 0};
  const float2 flatDx = {dx.x, dx.y}, flatDy = {dy.x, dy.y};
  switch (shape) {
  case Shape::Line:
    return tex1DGrad<T>(texture, x, dx.x, dy.x);
  case Shape::Volume:
    return tex3DGrad<T>(texture, x, y, z, dx, dy);
  case Shape::Lines:
    return tex1DLayeredGrad<T>(texture, x, probe.layer, dx.x, dy.x);
  case Shape::Planes:
    return tex2DLayeredGrad<T>(texture, x, y, probe.layer, flatDx, flatDy);
  case Shape::Cube:
    return texCubemapGrad<T>(texture, x, y, z, dx, dy);
  case Shape::Cubes:
    return texCubemapLayeredGrad<T>(texture, x, y, z, probe.layer, dx, dy);
  default:
    return tex2DGrad<T>(texture, x, y, flatDx, flatDy);
  }
}

template <class T>
__global__ void fetchAll(Scene scene, cudaTextureObject_t texture,
                         const Probe *probes, size_t count, T *results) {
  const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  const Probe probe = probes[i];
  if (scene.access == Access::Plain)
    results[i] = fetchPlain<T>(scene.shape, texture, probe);
  else if (scene.access == Access::Lod)
    results[i] = fetchLod<T>(scene.shape, texture, probe);
  else if (scene.access == Access::Grad)
    results[i] = fetchGrad<T>(scene.shape, texture, probe);
  else
    results[i] = tex2Dgather<T>(texture, probe.position[0], probe.position[1],
                                probe.component);
}

template <class T>
__device__ T readSurface(Shape shape, cudaSurfaceObject_t surface, int4 at,
                         cudaSurfaceBoundaryMode mode) {
  switch (shape) {
  case Shape::Line:
    return surf1Dread<T>(surface, at.x, mode);
  case Shape::Volume:
    return surf3Dread<T>(surface, at.x, at.y, at.z, mode);
  case Shape::Lines:
    return surf1DLayeredread<T>(surface, at.x, at.w, mode);
  case Shape::Planes:
    return surf2DLayeredread<T>(surface, at.x, at.y, at.w, mode);
  case Shape::Cube:
    return surfCubemapread<T>(surface, at.x, at.y, at.w, mode);
  case Shape::Cubes:
    return surfCubemapLayeredread<T>(surface, at.x, at.y, at.w, mode);
  default:
    return surf2Dread<T>(surface, at.x, at.y, mode);
  }
}

template <class T>
__device__ void writeSurface(Shape shape, cudaSurfaceObject_t surface, int4 at,
                             cudaSurfaceBoundaryMode mode, T value) {
  switch (shape) {
  case Shape::Line:
    return surf1Dwrite(value, surface, at.x, mode);
  case Shape::Volume:
    return surf3Dwrite(value, surface, at.x, at.y, at.z, mode);
  case Shape::Lines:
    return surf1DLayeredwrite(value, surface, at.x, at.w, mode);
  case Shape::Planes:
    return surf2DLayeredwrite(value, surface, at.x, at.y, at.w, mode);
  case Shape::Cube:
    return surfCubemapwrite(value, surface, at.x, at.y, at.w, mode);
  case Shape::Cubes:
    return surfCubemapLayeredwrite(value, surface, at.x, at.y, at.w, mode);
  default:
    return surf2Dwrite(value, surface, at.x, at.y, mode);
  }
}

template <class T>
__global__ void touchSurface(Scene scene, cudaSurfaceObject_t surface,
                             const Probe *probes, size_t count, bool write,
                             uint4 *results) {
  for (size_t i = 0; i < count; ++i) {
    const Probe probe = probes[i];
    const int4 at = {int(probe.position[0]) * int(sizeof(T)),
                     int(probe.position[1]), int(probe.position[2]),
                     probe.layer};
    T value;
    if (write) {
      memset(&value, int(i + 1), sizeof value);
      writeSurface(scene.shape, surface, at, scene.boundary, value);
      continue;
    }
    // A clamped read shows whether a write outside reached the edge.
    value = readSurface<T>(scene.shape, surface, at,
                           scene.access == Access::SurfaceWrite
                               ? cudaBoundaryModeClamp
                               : scene.boundary);
    for (size_t copy = 0; copy < sizeof(uint4); copy += sizeof value)
      memcpy(reinterpret_cast<char *>(results + i) + copy, &value,
             sizeof value);
  }
}

inline void fillArray(cudaArray_t array, const Scene &scene, int level,
                      const unsigned char *texels) {
  cudaMemcpy3DParms copy = {};
  copy.extent = scene.extent(level);
  copy.srcPtr = make_cudaPitchedPtr(const_cast<unsigned char *>(texels),
                                    copy.extent.width * scene.texelBytes(),
                                    copy.extent.width, copy.extent.height);
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
}

inline cudaResourceDesc makeResource(const Scene &scene,
                                     const unsigned char *texels) {
  cudaResourceDesc resource = {};
  const size_t row = size_t(scene.width) * scene.texelBytes();
  const cudaExtent extent =
      make_cudaExtent(scene.width, scene.height, scene.depth);
  const unsigned flags =
      (scene.isCube() ? cudaArrayCubemap : 0) |
      (scene.isLayered() ? cudaArrayLayered : 0) |
      (scene.isSurface() ? cudaArraySurfaceLoadStore : 0) |
      (scene.access == Access::Gather ? cudaArrayTextureGather : 0);
  if (scene.shape == Shape::Linear) {
    auto &linear = resource.res.linear;
    resource.resType = cudaResourceTypeLinear;
    linear.desc = scene.format;
    linear.sizeInBytes = row;
    cudaMalloc(&linear.devPtr, row);
    cudaMemcpy(linear.devPtr, texels, row, cudaMemcpyHostToDevice);
  } else if (scene.shape == Shape::Pitched) {
    auto &pitched = resource.res.pitch2D;
    resource.resType = cudaResourceTypePitch2D;
    pitched.desc = scene.format;
    pitched.width = scene.width;
    pitched.height = scene.height;
    cudaMallocPitch(&pitched.devPtr, &pitched.pitchInBytes, row, scene.height);
    cudaMemcpy2D(pitched.devPtr, pitched.pitchInBytes, texels, row, row,
                 scene.height, cudaMemcpyHostToDevice);
  } else if (scene.levels == 0) {
    resource.resType = cudaResourceTypeArray;
    cudaMalloc3DArray(&resource.res.array.array, &scene.format, extent, flags);
    fillArray(resource.res.array.array, scene, 0, texels);
  } else {
    resource.resType = cudaResourceTypeMipmappedArray;
    cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &scene.format, extent,
                             scene.levels, flags);
    for (int level = 0; level < scene.levels; ++level) {
      cudaArray_t array = nullptr;
      cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level);
      fillArray(array, scene, level, texels);
      texels += scene.bytes(level);
    }
  }
  return resource;
}

inline void freeResource(const cudaResourceDesc &resource) {
  if (resource.resType == cudaResourceTypeLinear)
    cudaFree(resource.res.linear.devPtr);
  else if (resource.resType == cudaResourceTypePitch2D)
    cudaFree(resource.res.pitch2D.devPtr);
  else if (resource.resType == cudaResourceTypeArray)
    cudaFreeArray(resource.res.array.array);
  else
    cudaFreeMipmappedArray(resource.res.mipmap.mipmap);
}

inline void readThroughSurface(const Scene &scene,
                               const cudaResourceDesc &resource,
                               const Probe *probes, size_t count,
                               uint4 *results) {
  cudaSurfaceObject_t surface;
  if (cudaCreateSurfaceObject(&surface, &resource) != cudaSuccess)
    return;
  const auto kernel = scene.surfaceBytes == 1   ? touchSurface<unsigned char>
                      : scene.surfaceBytes == 2 ? touchSurface<short>
                      : scene.surfaceBytes == 4 ? touchSurface<uchar4>
                      : scene.surfaceBytes == 8 ? touchSurface<int2>
                                                : touchSurface<uint4>;
  if (scene.access == Access::SurfaceWrite)
    kernel<<<1, 1>>>(scene, surface, probes, count, true, results);
  kernel<<<1, 1>>>(scene, surface, probes, count, false, results);
  cudaDeviceSynchronize();
  cudaDestroySurfaceObject(surface);
}

inline void readThroughTexture(const Scene &scene,
                               const cudaResourceDesc &resource,
                               const Probe *probes, size_t count,
                               uint4 *results) {
  cudaTextureObject_t texture;
  if (cudaCreateTextureObject(&texture, &resource, &scene.sampler, nullptr) !=
      cudaSuccess)
    return;
  const unsigned blocks = unsigned((count + 31) / 32);
  if (scene.readsFloats())
    fetchAll<<<blocks, 32>>>(scene, texture, probes, count,
                             reinterpret_cast<float4 *>(results));
  else if (scene.format.f == cudaChannelFormatKindSigned)
    fetchAll<<<blocks, 32>>>(scene, texture, probes, count,
                             reinterpret_cast<int4 *>(results));
  else
    fetchAll<<<blocks, 32>>>(scene, texture, probes, count, results);
  cudaDeviceSynchronize();
  cudaDestroyTextureObject(texture);
}

// `texels` holds all levels, one after another. Returns the last error.
inline cudaError_t readScene(const Scene &scene, const unsigned char *texels,
                             const Probe *probes, size_t count,
                             uint4 *results) {
  Probe *deviceProbes = nullptr;
  uint4 *deviceResults = nullptr;
  cudaMalloc(&deviceProbes, count * sizeof(Probe));
  cudaMalloc(&deviceResults, count * sizeof(uint4));
  cudaMemcpy(deviceProbes, probes, count * sizeof(Probe),
             cudaMemcpyHostToDevice);
  const cudaResourceDesc resource = makeResource(scene, texels);
  if (cudaPeekAtLastError() == cudaSuccess) {
    (scene.isSurface() ? readThroughSurface : readThroughTexture)(
        scene, resource, deviceProbes, count, deviceResults);
    cudaMemcpy(results, deviceResults, count * sizeof(uint4),
               cudaMemcpyDeviceToHost);
    freeResource(resource);
  }
  cudaFree(deviceProbes);
  cudaFree(deviceResults);
  return cudaGetLastError();
}
