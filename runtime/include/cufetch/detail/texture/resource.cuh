// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Turns the arguments of a bind into a resource, and refuses what the
// texture-reference API refused.
#pragma once

#include "context.cuh"
#include "format.cuh"

CUFETCH_BEGIN_DETAIL

struct Resource {
  Resource() { detail::zero(description); }
  cudaResourceDesc description;
  /// The format of the texels in memory.
  cudaChannelFormatDesc format = cudaChannelFormatDesc();
  /// How far the caller's pointer lies past the address that is bound.
  size_t offset = 0;
};

/// Device memory from a caller's pointer on.
struct Extent {
  /// The aligned address at or below the pointer.
  void *start;
  /// From the pointer to the end of its allocation.
  size_t bytesLeft;
};

/// Also passes back how far `pointer` lies past the aligned address.
inline cudaError_t findExtent(const Context &context, const void *pointer,
                              size_t *offset, Resource &resource,
                              Extent &extent) {
  const unsigned long long address = reinterpret_cast<size_t>(pointer);
  unsigned long long base = 0;
  size_t allocated = 0;
  if (driver().getAddressRange(&base, &allocated, address) != 0)
    return cudaErrorSymbolNotFound;
  resource.offset = static_cast<size_t>(address % context.alignment);
  if (offset)
    *offset = resource.offset;
  extent.start =
      const_cast<char *>(static_cast<const char *>(pointer)) - resource.offset;
  extent.bytesLeft = static_cast<size_t>(base + allocated - address);
  return resource.offset && !offset ? cudaErrorInvalidValue : cudaSuccess;
}

struct LinearRequest {
  size_t *offset;
  const void *pointer;
  const cudaChannelFormatDesc *format;
  size_t bytes;

  cudaError_t describe(const Context &context, Resource &resource) const {
    Extent extent;
    if (const cudaError_t error =
            findExtent(context, pointer, offset, resource, extent))
      return error;
    if (!detail::isValid(*format) || detail::isCompressed(*format))
      return cudaErrorInvalidChannelDescriptor;

    resource.description.resType = cudaResourceTypeLinear;
    auto &linear = resource.description.res.linear;
    linear.devPtr = extent.start;
    // An object, unlike a reference, would read on into the next allocation.
    linear.sizeInBytes =
        resource.offset + (bytes < extent.bytesLeft ? bytes : extent.bytesLeft);
    resource.format = *format;
    linear.desc = detail::inLinearMemory(*format);
    return checkWidth(context, linear.desc, linear.sizeInBytes);
  }

  static cudaError_t checkWidth(const Context &context,
                                const cudaChannelFormatDesc &texel,
                                size_t size) {
    const size_t texels = size / detail::texelBytes(texel);
    const size_t widthOfAnyCard = static_cast<size_t>(1) << 27;
    size_t widest = widthOfAnyCard;
    if (texels > widest)
      static_cast<void>(cudaDeviceGetTexture1DLinearMaxWidth(&widest, &texel,
                                                             context.device));
    return texels > widest ? cudaErrorInvalidValue : cudaSuccess;
  }
};

struct PitchedRequest {
  size_t *offset;
  const void *pointer;
  const cudaChannelFormatDesc *format;
  size_t width, height, pitch;

  cudaError_t describe(const Context &context, Resource &resource) const {
    if (width == 0 || height == 0)
      return cudaErrorInvalidValue;
    Extent extent;
    if (const cudaError_t error =
            findExtent(context, pointer, offset, resource, extent))
      return error;
    const size_t excess = pitch % context.pitchAlignment;
    const size_t padded =
        excess ? pitch - excess + context.pitchAlignment : pitch;
    if ((excess && height != 1) || width * detail::texelBytes(*format) > padded)
      return cudaErrorInvalidValue;

    resource.description.resType = cudaResourceTypePitch2D;
    auto &plane = resource.description.res.pitch2D;
    plane.devPtr = extent.start;
    resource.format = *format;
    plane.desc = detail::inLinearMemory(*format);
    plane.width = width;
    plane.height = height;
    plane.pitchInBytes = padded;
    return detail::isCompressed(*format) ? cudaErrorInvalidChannelDescriptor
                                         : cudaSuccess;
  }
};

/// A null `format` stands for the array's own.
inline cudaError_t readArrayFormat(cudaArray_const_t array,
                                   const cudaChannelFormatDesc *format,
                                   Resource &resource) {
  if (const cudaError_t error = cudaGetChannelDesc(&resource.format, array))
    return error;
  if (!format)
    return cudaSuccess;
  const cudaError_t error = detail::checkFit(*format, resource.format);
  return !error && format->x != resource.format.x ? cudaErrorInvalidValue
                                                  : error;
}

struct ArrayRequest {
  cudaArray_const_t array;
  const cudaChannelFormatDesc *format;

  cudaError_t describe(const Context &, Resource &resource) const {
    const GuestScope scope;
    resource.description.resType = cudaResourceTypeArray;
    resource.description.res.array.array = const_cast<cudaArray_t>(array);
    return detail::readArrayFormat(array, format, resource);
  }
};

struct SurfaceRequest {
  cudaArray_const_t array;

  cudaError_t describe(const Context &, Resource &resource) const {
    const GuestScope scope;
    resource.description.resType = cudaResourceTypeArray;
    resource.description.res.array.array = const_cast<cudaArray_t>(array);
    cudaExtent extent;
    unsigned flags = 0;
    if (const cudaError_t error = cudaArrayGetInfo(
            &resource.format, &extent, &flags, const_cast<cudaArray_t>(array)))
      return error;
    return flags & cudaArraySurfaceLoadStore ? cudaSuccess
                                             : cudaErrorInvalidValue;
  }
};

struct MipmappedRequest {
  cudaMipmappedArray_const_t levels;
  const cudaChannelFormatDesc *format;

  cudaError_t describe(const Context &, Resource &resource) const {
    const GuestScope scope;
    resource.description.resType = cudaResourceTypeMipmappedArray;
    resource.description.res.mipmap.mipmap =
        const_cast<cudaMipmappedArray_t>(levels);
    cudaArray_t first = nullptr;
    const cudaError_t error = cudaGetMipmappedArrayLevel(&first, levels, 0);
    return error ? error : detail::readArrayFormat(first, format, resource);
  }
};

CUFETCH_END_DETAIL
