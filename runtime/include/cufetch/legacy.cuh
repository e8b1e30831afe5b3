// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The removed functions' names as overloads on cufetch's types, for calls that
// cannot be renamed, such as `cuda##call`. The templates are static because GCC
// leaves CUFETCH_LOCAL out of the name of a global one.
#pragma once

#include "texture.cuh"

CUFETCH_LOCAL inline cudaError_t
cudaBindTexture(size_t *offset, const cufetch::TextureReference *reference,
                const void *pointer, const cudaChannelFormatDesc *format,
                size_t size = UINT_MAX) {
  return cufetch::bind(offset, reference, pointer, format, size);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
static cudaError_t
cudaBindTexture(size_t *offset,
                const cufetch::Texture<Texel, Shape, Mode> &reference,
                const void *pointer, const cudaChannelFormatDesc &format,
                size_t size = UINT_MAX) {
  return cufetch::bind(offset, reference, pointer, format, size);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
static cudaError_t
cudaBindTexture(size_t *offset,
                const cufetch::Texture<Texel, Shape, Mode> &reference,
                const void *pointer, size_t size = UINT_MAX) {
  return cufetch::bind(offset, reference, pointer, size);
}

CUFETCH_LOCAL inline cudaError_t
cudaBindTexture2D(size_t *offset, const cufetch::TextureReference *reference,
                  const void *pointer, const cudaChannelFormatDesc *format,
                  size_t width, size_t height, size_t pitch) {
  return cufetch::bind2D(offset, reference, pointer, format, width, height,
                         pitch);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
static cudaError_t
cudaBindTexture2D(size_t *offset,
                  const cufetch::Texture<Texel, Shape, Mode> &reference,
                  const void *pointer, const cudaChannelFormatDesc &format,
                  size_t width, size_t height, size_t pitch) {
  return cufetch::bind2D(offset, reference, pointer, format, width, height,
                         pitch);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
static cudaError_t cudaBindTexture2D(
    size_t *offset, const cufetch::Texture<Texel, Shape, Mode> &reference,
    const void *pointer, size_t width, size_t height, size_t pitch) {
  return cufetch::bind2D(offset, reference, pointer, width, height, pitch);
}

CUFETCH_LOCAL inline cudaError_t
cudaBindTextureToArray(const cufetch::TextureReference *reference,
                       cudaArray_const_t array,
                       const cudaChannelFormatDesc *format) {
  return cufetch::bindToArray(reference, array, format);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
static cudaError_t
cudaBindTextureToArray(const cufetch::Texture<Texel, Shape, Mode> &reference,
                       cudaArray_const_t array,
                       const cudaChannelFormatDesc &format) {
  return cufetch::bindToArray(reference, array, format);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
static cudaError_t
cudaBindTextureToArray(const cufetch::Texture<Texel, Shape, Mode> &reference,
                       cudaArray_const_t array) {
  return cufetch::bindToArray(reference, array);
}

CUFETCH_LOCAL inline cudaError_t
cudaBindTextureToMipmappedArray(const cufetch::TextureReference *reference,
                                cudaMipmappedArray_const_t levels,
                                const cudaChannelFormatDesc *format) {
  return cufetch::bindToMipmappedArray(reference, levels, format);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
static cudaError_t cudaBindTextureToMipmappedArray(
    const cufetch::Texture<Texel, Shape, Mode> &reference,
    cudaMipmappedArray_const_t levels, const cudaChannelFormatDesc &format) {
  return cufetch::bindToMipmappedArray(reference, levels, format);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
static cudaError_t cudaBindTextureToMipmappedArray(
    const cufetch::Texture<Texel, Shape, Mode> &reference,
    cudaMipmappedArray_const_t levels) {
  return cufetch::bindToMipmappedArray(reference, levels);
}

CUFETCH_LOCAL inline cudaError_t
cudaBindSurfaceToArray(const cufetch::SurfaceReference *reference,
                       cudaArray_const_t array,
                       const cudaChannelFormatDesc *format) {
  return cufetch::bindSurfaceToArray(reference, array, format);
}

template <class Texel, int Shape>
static cudaError_t
cudaBindSurfaceToArray(const cufetch::Surface<Texel, Shape> &reference,
                       cudaArray_const_t array,
                       const cudaChannelFormatDesc &format) {
  return cufetch::bindSurfaceToArray(reference, array, format);
}

template <class Texel, int Shape>
static cudaError_t
cudaBindSurfaceToArray(const cufetch::Surface<Texel, Shape> &reference,
                       cudaArray_const_t array) {
  return cufetch::bindSurfaceToArray(reference, array);
}

CUFETCH_LOCAL inline cudaError_t
cudaUnbindTexture(const cufetch::TextureReference *reference) {
  return cufetch::unbind(reference);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
static cudaError_t
cudaUnbindTexture(const cufetch::Texture<Texel, Shape, Mode> &reference) {
  return cufetch::unbind(reference);
}

CUFETCH_LOCAL inline cudaError_t
cudaGetTextureAlignmentOffset(size_t *offset,
                              const cufetch::TextureReference *reference) {
  return cufetch::alignmentOffset(offset, reference);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
static cudaError_t cudaGetTextureAlignmentOffset(
    size_t *offset, const cufetch::Texture<Texel, Shape, Mode> &reference) {
  return cufetch::alignmentOffset(offset, reference);
}

CUFETCH_LOCAL inline cudaError_t
cudaGetTextureReference(const cufetch::TextureReference **found,
                        const void *symbol) {
  return cufetch::getTextureReference(found, symbol);
}

CUFETCH_LOCAL inline cudaError_t
cudaGetSurfaceReference(const cufetch::SurfaceReference **found,
                        const void *symbol) {
  return cufetch::getSurfaceReference(found, symbol);
}
