// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The bind functions. Their arguments, results and errors are those of the
// removed ones: see docs/runtime.md.
#pragma once

#include "surface_types.cuh"
#include "texture_types.cuh"

namespace cufetch {
namespace detail {

template <class Request>
cudaError_t bindTexture(const TextureReference *reference,
                        const Request &request) {
  return reference ? Untyped::of(reference).bind(request)
                   : detail::refuse(cudaErrorInvalidTexture);
}

/// The C forms pass their format by pointer.
template <class Request>
cudaError_t bindWithFormat(const TextureReference *reference,
                           const Request &request) {
  return request.format ? bindTexture(reference, request)
                        : detail::refuse(cudaErrorInvalidChannelDescriptor);
}

template <class Reference>
cudaError_t findReference(const Reference **found, const void *symbol,
                          cudaError_t ifUnknown) {
  if (!StateRegistry::instance().knows(symbol))
    return ifUnknown;
  if (!found)
    return detail::refuse(cudaErrorInvalidValue);
  *found = static_cast<const Reference *>(symbol);
  return cudaSuccess;
}

} // namespace detail

// Argument-dependent lookup does not look here, so a program's own `unbind`
// keeps its calls.
namespace functions {

inline cudaError_t bind(size_t *offset, const TextureReference *reference,
                        const void *pointer,
                        const cudaChannelFormatDesc *format,
                        size_t size = UINT_MAX) {
  return detail::bindWithFormat(
      reference, detail::LinearRequest{offset, pointer, format, size});
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
cudaError_t bind(size_t *offset, const Texture<Texel, Shape, Mode> &reference,
                 const void *pointer, const cudaChannelFormatDesc &format,
                 size_t size = UINT_MAX) {
  return functions::bind(offset, &reference, pointer, &format, size);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
cudaError_t bind(size_t *offset, const Texture<Texel, Shape, Mode> &reference,
                 const void *pointer, size_t size = UINT_MAX) {
  return functions::bind(offset, &reference, pointer, &reference.channelDesc,
                         size);
}

inline cudaError_t bind2D(size_t *offset, const TextureReference *reference,
                          const void *pointer,
                          const cudaChannelFormatDesc *format, size_t width,
                          size_t height, size_t pitch) {
  return detail::bindWithFormat(
      reference,
      detail::PitchedRequest{offset, pointer, format, width, height, pitch});
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
cudaError_t bind2D(size_t *offset, const Texture<Texel, Shape, Mode> &reference,
                   const void *pointer, const cudaChannelFormatDesc &format,
                   size_t width, size_t height, size_t pitch) {
  return functions::bind2D(offset, &reference, pointer, &format, width, height,
                           pitch);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
cudaError_t bind2D(size_t *offset, const Texture<Texel, Shape, Mode> &reference,
                   const void *pointer, size_t width, size_t height,
                   size_t pitch) {
  return functions::bind2D(offset, &reference, pointer, &reference.channelDesc,
                           width, height, pitch);
}

inline cudaError_t bindToArray(const TextureReference *reference,
                               cudaArray_const_t array,
                               const cudaChannelFormatDesc *format) {
  return detail::bindWithFormat(reference, detail::ArrayRequest{array, format});
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
cudaError_t bindToArray(const Texture<Texel, Shape, Mode> &reference,
                        cudaArray_const_t array,
                        const cudaChannelFormatDesc &format) {
  return functions::bindToArray(&reference, array, &format);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
cudaError_t bindToArray(const Texture<Texel, Shape, Mode> &reference,
                        cudaArray_const_t array) {
  return detail::bindTexture(&reference, detail::ArrayRequest{array, nullptr});
}

inline cudaError_t bindToMipmappedArray(const TextureReference *reference,
                                        cudaMipmappedArray_const_t levels,
                                        const cudaChannelFormatDesc *format) {
  return detail::bindWithFormat(reference,
                                detail::MipmappedRequest{levels, format});
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
cudaError_t bindToMipmappedArray(const Texture<Texel, Shape, Mode> &reference,
                                 cudaMipmappedArray_const_t levels,
                                 const cudaChannelFormatDesc &format) {
  return functions::bindToMipmappedArray(&reference, levels, &format);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
cudaError_t bindToMipmappedArray(const Texture<Texel, Shape, Mode> &reference,
                                 cudaMipmappedArray_const_t levels) {
  return detail::bindTexture(&reference,
                             detail::MipmappedRequest{levels, nullptr});
}

inline cudaError_t bindSurfaceToArray(const SurfaceReference *reference,
                                      cudaArray_const_t array,
                                      const cudaChannelFormatDesc *) {
  // A surface is read as bytes, so the format never mattered.
  return reference ? detail::Untyped::of(reference).bind(
                         detail::SurfaceRequest{array})
                   : detail::refuse(cudaErrorInvalidSurface);
}

template <class Texel, int Shape>
cudaError_t bindSurfaceToArray(
    const Surface<Texel, Shape> &reference, cudaArray_const_t array,
    const cudaChannelFormatDesc &format = cudaChannelFormatDesc()) {
  return functions::bindSurfaceToArray(&reference, array, &format);
}

inline cudaError_t unbind(const TextureReference *reference) {
  return reference ? detail::Untyped::of(reference).unbind()
                   : detail::refuse(cudaErrorInvalidTexture);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
cudaError_t unbind(const Texture<Texel, Shape, Mode> &reference) {
  return functions::unbind(&reference);
}

inline cudaError_t alignmentOffset(size_t *offset,
                                   const TextureReference *reference) {
  return reference ? detail::Untyped::of(reference).alignmentOffset(offset)
                   : detail::refuse(cudaErrorInvalidTexture);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
cudaError_t alignmentOffset(size_t *offset,
                            const Texture<Texel, Shape, Mode> &reference) {
  return functions::alignmentOffset(offset, &reference);
}

inline cudaError_t getTextureReference(const TextureReference **found,
                                       const void *symbol) {
  return detail::findReference(found, symbol, cudaErrorInvalidTexture);
}

inline cudaError_t getSurfaceReference(const SurfaceReference **found,
                                       const void *symbol) {
  return detail::findReference(found, symbol, cudaErrorInvalidSurface);
}

} // namespace functions

using namespace functions;

} // namespace cufetch
