// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The bind functions. Their arguments, results and errors are those of the
// removed ones: see docs/runtime.md.
#pragma once

#include "surface_types.cuh"
#include "texture_types.cuh"

CUFETCH_BEGIN_DETAIL

template <class Request>
cudaError_t bindTexture(const TextureReference *reference,
                        const Request &request) {
  return reference ? detail::report(Untyped::of(reference).bind(request))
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
cudaError_t giveReference(const Reference **found, const Reference *reference) {
  if (!found)
    return detail::refuse(cudaErrorInvalidValue);
  *found = reference;
  return cudaSuccess;
}

CUFETCH_END_DETAIL

namespace cufetch {
namespace detail {

// These are public as `cufetch::bind` and so on. Argument-dependent lookup does
// not look here, so a program's own `unbind` keeps its calls.
namespace functions {

CUFETCH_LOCAL inline cudaError_t
bind(size_t *offset, const TextureReference *reference, const void *pointer,
     const cudaChannelFormatDesc *format, size_t size = UINT_MAX) {
  return detail::bindWithFormat(
      reference, detail::LinearRequest{offset, pointer, format, size});
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
CUFETCH_LOCAL cudaError_t bind(size_t *offset,
                               const Texture<Texel, Shape, Mode> &reference,
                               const void *pointer,
                               const cudaChannelFormatDesc &format,
                               size_t size = UINT_MAX) {
  return functions::bind(offset, &reference, pointer, &format, size);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
CUFETCH_LOCAL cudaError_t bind(size_t *offset,
                               const Texture<Texel, Shape, Mode> &reference,
                               const void *pointer, size_t size = UINT_MAX) {
  return functions::bind(offset, &reference, pointer, &reference.channelDesc,
                         size);
}

CUFETCH_LOCAL inline cudaError_t
bind2D(size_t *offset, const TextureReference *reference, const void *pointer,
       const cudaChannelFormatDesc *format, size_t width, size_t height,
       size_t pitch) {
  return detail::bindWithFormat(
      reference,
      detail::PitchedRequest{offset, pointer, format, width, height, pitch});
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
CUFETCH_LOCAL cudaError_t bind2D(size_t *offset,
                                 const Texture<Texel, Shape, Mode> &reference,
                                 const void *pointer,
                                 const cudaChannelFormatDesc &format,
                                 size_t width, size_t height, size_t pitch) {
  return functions::bind2D(offset, &reference, pointer, &format, width, height,
                           pitch);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
CUFETCH_LOCAL cudaError_t bind2D(size_t *offset,
                                 const Texture<Texel, Shape, Mode> &reference,
                                 const void *pointer, size_t width,
                                 size_t height, size_t pitch) {
  return functions::bind2D(offset, &reference, pointer, &reference.channelDesc,
                           width, height, pitch);
}

CUFETCH_LOCAL inline cudaError_t
bindToArray(const TextureReference *reference, cudaArray_const_t array,
            const cudaChannelFormatDesc *format) {
  return detail::bindWithFormat(reference, detail::ArrayRequest{array, format});
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
CUFETCH_LOCAL cudaError_t
bindToArray(const Texture<Texel, Shape, Mode> &reference,
            cudaArray_const_t array, const cudaChannelFormatDesc &format) {
  return functions::bindToArray(&reference, array, &format);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
CUFETCH_LOCAL cudaError_t bindToArray(
    const Texture<Texel, Shape, Mode> &reference, cudaArray_const_t array) {
  return detail::bindTexture(&reference, detail::ArrayRequest{array, nullptr});
}

CUFETCH_LOCAL inline cudaError_t
bindToMipmappedArray(const TextureReference *reference,
                     cudaMipmappedArray_const_t levels,
                     const cudaChannelFormatDesc *format) {
  return detail::bindWithFormat(reference,
                                detail::MipmappedRequest{levels, format});
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
CUFETCH_LOCAL cudaError_t bindToMipmappedArray(
    const Texture<Texel, Shape, Mode> &reference,
    cudaMipmappedArray_const_t levels, const cudaChannelFormatDesc &format) {
  return functions::bindToMipmappedArray(&reference, levels, &format);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
CUFETCH_LOCAL cudaError_t
bindToMipmappedArray(const Texture<Texel, Shape, Mode> &reference,
                     cudaMipmappedArray_const_t levels) {
  return detail::bindTexture(&reference,
                             detail::MipmappedRequest{levels, nullptr});
}

CUFETCH_LOCAL inline cudaError_t
bindSurfaceToArray(const SurfaceReference *reference, cudaArray_const_t array,
                   const cudaChannelFormatDesc *) {
  // A surface is read as bytes, so the format never mattered.
  return reference ? detail::report(detail::Untyped::of(reference).bind(
                         detail::SurfaceRequest{array}))
                   : detail::refuse(cudaErrorInvalidSurface);
}

template <class Texel, int Shape>
CUFETCH_LOCAL cudaError_t bindSurfaceToArray(
    const Surface<Texel, Shape> &reference, cudaArray_const_t array,
    const cudaChannelFormatDesc &format = cudaChannelFormatDesc()) {
  return functions::bindSurfaceToArray(&reference, array, &format);
}

CUFETCH_LOCAL inline cudaError_t unbind(const TextureReference *reference) {
  return reference ? detail::report(detail::Untyped::of(reference).unbind())
                   : detail::refuse(cudaErrorInvalidTexture);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
CUFETCH_LOCAL cudaError_t unbind(const Texture<Texel, Shape, Mode> &reference) {
  return functions::unbind(&reference);
}

CUFETCH_LOCAL inline cudaError_t
alignmentOffset(size_t *offset, const TextureReference *reference) {
  return reference ? detail::report(
                         detail::Untyped::of(reference).alignmentOffset(offset))
                   : detail::refuse(cudaErrorInvalidTexture);
}

template <class Texel, int Shape, cudaTextureReadMode Mode>
CUFETCH_LOCAL cudaError_t
alignmentOffset(size_t *offset, const Texture<Texel, Shape, Mode> &reference) {
  return functions::alignmentOffset(offset, &reference);
}

CUFETCH_LOCAL inline cudaError_t
getTextureReference(const TextureReference **found, const void *symbol) {
  return detail::StateRegistry::knows(symbol, false)
             ? detail::giveReference(
                   found, static_cast<const TextureReference *>(symbol))
             : cudaErrorInvalidTexture;
}

/// With its type, the variable may be another library's too.
template <class Variable>
CUFETCH_LOCAL auto getTextureReference(const TextureReference **found,
                                       const Variable *symbol)
    -> decltype(detail::giveReference<TextureReference>(found, symbol)) {
  return symbol ? detail::giveReference<TextureReference>(found, symbol)
                : cudaErrorInvalidTexture;
}

CUFETCH_LOCAL inline cudaError_t
getSurfaceReference(const SurfaceReference **found, const void *symbol) {
  return detail::StateRegistry::knows(symbol, true)
             ? detail::giveReference(
                   found, static_cast<const SurfaceReference *>(symbol))
             : cudaErrorInvalidSurface;
}

template <class Variable>
CUFETCH_LOCAL auto getSurfaceReference(const SurfaceReference **found,
                                       const Variable *symbol)
    -> decltype(detail::giveReference<SurfaceReference>(found, symbol)) {
  return symbol ? detail::giveReference<SurfaceReference>(found, symbol)
                : cudaErrorInvalidSurface;
}

} // namespace functions
} // namespace detail

using namespace detail::functions;

} // namespace cufetch
