// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Copies, fills and symbols.

#include "../array.h"
#include "../module.h"
#include "../transfer.h"

using namespace cufetch::sim;

namespace {

/// The stream of an asynchronous call, or none.
using Timing = std::optional<cudaStream_t>;

/// `describe` gives the Transfer, and runs under the simulator's lock.
template <class Describe> cudaError_t run(Timing timing, Describe describe) {
  return streamCall(
      timing.value_or(nullptr), [&](Device &device, Stream &stream) {
        return copy(device, stream, describe(), timing.has_value());
      });
}

cudaExtent line(size_t bytes) { return {bytes, 1, 1}; }
Box inMemory(const void *start) { return boxInMemory(start, 0, {}); }

cudaError_t copy1D(void *to, const void *from, size_t bytes,
                   cudaMemcpyKind kind, Timing timing) {
  return run(timing, [&] {
    return Transfer{inMemory(to), inMemory(from), line(bytes), kind};
  });
}

cudaError_t copy2D(void *to, size_t toPitch, const void *from, size_t fromPitch,
                   cudaExtent extent, cudaMemcpyKind kind, Timing timing) {
  return run(timing, [&] {
    return Transfer{boxInMemory(to, toPitch, extent),
                    boxInMemory(from, fromPitch, extent), extent, kind};
  });
}

enum class Way { In, Out };

/// A transfer into or out of `inside`, which is an array or a symbol.
Transfer between(Way way, const Box &inside, const Box &outside,
                 cudaExtent extent, cudaMemcpyKind kind) {
  return way == Way::In ? Transfer{inside, outside, extent, kind}
                        : Transfer{outside, inside, extent, kind};
}

cudaError_t copyArray1D(Way way, cudaArray_const_t array, size_t x, size_t y,
                        const void *memory, size_t bytes, cudaMemcpyKind kind,
                        Timing timing) {
  return run(timing, [&] {
    return between(way, runInArray(array, x, y, bytes), inMemory(memory),
                   line(bytes), kind);
  });
}

cudaError_t copyArray2D(Way way, cudaArray_const_t array, cudaPos corner,
                        const void *memory, size_t pitch, cudaExtent extent,
                        cudaMemcpyKind kind, Timing timing) {
  return run(timing, [&] {
    return between(way, boxInArray(array, corner, extent),
                   boxInMemory(memory, pitch, extent), extent, kind);
  });
}

cudaError_t copySymbol(Way way, const void *symbol, size_t offset,
                       const void *memory, size_t bytes, cudaMemcpyKind kind,
                       Timing timing) {
  return run(timing, [&] {
    return between(way, runInSymbol(activeDevice(), symbol, offset, bytes),
                   inMemory(memory), line(bytes), kind);
  });
}

/// Arrays are measured in texels, and so is the extent if there is one.
Transfer describe3D(const cudaMemcpy3DParms &copy) {
  const Array *array = findArray(copy.srcArray ? copy.srcArray : copy.dstArray);
  const size_t unit = array ? array->format.texelBytes() : 1;
  cudaExtent extent = copy.extent;
  extent.width *= unit;
  const auto end = [&](cudaArray_t handle, const cudaPitchedPtr &memory,
                       cudaPos corner) {
    if (!handle)
      return boxInMemory(memory, corner, extent);
    Box box = boxInArray(handle, {corner.x * unit, corner.y, corner.z}, extent);
    if (memory.ptr || findArray(handle)->format.texelBytes() != unit)
      box.error = cudaErrorInvalidValue;
    return box;
  };
  return {end(copy.dstArray, copy.dstPtr, copy.dstPos),
          end(copy.srcArray, copy.srcPtr, copy.srcPos), extent, copy.kind};
}

cudaError_t copy3D(const cudaMemcpy3DParms *copy, Timing timing) {
  return copy ? run(timing, [&] { return describe3D(*copy); })
              : apiCall([] { return cudaErrorInvalidValue; });
}

} // namespace

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count,
                       cudaMemcpyKind kind) {
  return copy1D(dst, src, count, kind, {});
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count,
                            cudaMemcpyKind kind, cudaStream_t stream) {
  return copy1D(dst, src, count, kind, stream);
}

cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src,
                           int srcDevice, size_t count) {
  const cudaError_t error = apiCall([&] {
    for (const int index : {srcDevice, dstDevice}) {
      if (!findDevice(index))
        return cudaErrorInvalidDevice;
      findDevice(index)->queue.drain();
    }
    return cudaSuccess;
  });
  if (error || cudaMemcpy(dst, src, count, cudaMemcpyDeviceToDevice))
    return cudaPeekAtLastError();
  return cudaStreamSynchronize(nullptr);
}

cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src,
                         size_t spitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
  return copy2D(dst, dpitch, src, spitch, {width, height, 1}, kind, {});
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src,
                              size_t spitch, size_t width, size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  return copy2D(dst, dpitch, src, spitch, {width, height, 1}, kind, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *p) { return copy3D(p, {}); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *p, cudaStream_t stream) {
  return copy3D(p, stream);
}

cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t wOffset, size_t hOffset,
                              const void *src, size_t count,
                              cudaMemcpyKind kind) {
  return copyArray1D(Way::In, dst, wOffset, hOffset, src, count, kind, {});
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t dst, size_t wOffset,
                                   size_t hOffset, const void *src,
                                   size_t count, cudaMemcpyKind kind,
                                   cudaStream_t stream) {
  return copyArray1D(Way::In, dst, wOffset, hOffset, src, count, kind, stream);
}

cudaError_t cudaMemcpyFromArray(void *dst, cudaArray_const_t src,
                                size_t wOffset, size_t hOffset, size_t count,
                                cudaMemcpyKind kind) {
  return copyArray1D(Way::Out, src, wOffset, hOffset, dst, count, kind, {});
}

cudaError_t cudaMemcpyFromArrayAsync(void *dst, cudaArray_const_t src,
                                     size_t wOffset, size_t hOffset,
                                     size_t count, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return copyArray1D(Way::Out, src, wOffset, hOffset, dst, count, kind, stream);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t dst, size_t wOffsetDst,
                                   size_t hOffsetDst, cudaArray_const_t src,
                                   size_t wOffsetSrc, size_t hOffsetSrc,
                                   size_t count, cudaMemcpyKind kind) {
  return run({}, [&] {
    return Transfer{runInArray(dst, wOffsetDst, hOffsetDst, count),
                    runInArray(src, wOffsetSrc, hOffsetSrc, count), line(count),
                    kind};
  });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t wOffset, size_t hOffset,
                                const void *src, size_t spitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
  return copyArray2D(Way::In, dst, {wOffset, hOffset, 0}, src, spitch,
                     {width, height, 1}, kind, {});
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t wOffset,
                                     size_t hOffset, const void *src,
                                     size_t spitch, size_t width, size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  return copyArray2D(Way::In, dst, {wOffset, hOffset, 0}, src, spitch,
                     {width, height, 1}, kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void *dst, size_t dpitch,
                                  cudaArray_const_t src, size_t wOffset,
                                  size_t hOffset, size_t width, size_t height,
                                  cudaMemcpyKind kind) {
  return copyArray2D(Way::Out, src, {wOffset, hOffset, 0}, dst, dpitch,
                     {width, height, 1}, kind, {});
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *dst, size_t dpitch,
                                       cudaArray_const_t src, size_t wOffset,
                                       size_t hOffset, size_t width,
                                       size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return copyArray2D(Way::Out, src, {wOffset, hOffset, 0}, dst, dpitch,
                     {width, height, 1}, kind, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t wOffsetDst,
                                     size_t hOffsetDst, cudaArray_const_t src,
                                     size_t wOffsetSrc, size_t hOffsetSrc,
                                     size_t width, size_t height,
                                     cudaMemcpyKind kind) {
  const cudaExtent extent = {width, height, 1};
  return run({}, [&] {
    return Transfer{boxInArray(dst, {wOffsetDst, hOffsetDst, 0}, extent),
                    boxInArray(src, {wOffsetSrc, hOffsetSrc, 0}, extent),
                    extent, kind};
  });
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src,
                               size_t count, size_t offset,
                               cudaMemcpyKind kind) {
  return copySymbol(Way::In, symbol, offset, src, count, kind, {});
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src,
                                    size_t count, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return copySymbol(Way::In, symbol, offset, src, count, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count,
                                 size_t offset, cudaMemcpyKind kind) {
  return copySymbol(Way::Out, symbol, offset, dst, count, kind, {});
}

cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol,
                                      size_t count, size_t offset,
                                      cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return copySymbol(Way::Out, symbol, offset, dst, count, kind, stream);
}

cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol) {
  return deviceCall([&](Device &device) {
    const Box box = runInSymbol(device, symbol, 0, 0);
    return box.error ? box.error : answer(devPtr, box.start);
  });
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
  return deviceCall([&](Device &) {
    const VariableEntry *variable = findVariable(symbol);
    return variable ? answer(size, variable->size) : cudaErrorInvalidSymbol;
  });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pitchedDevPtr, int value,
                              cudaExtent extent, cudaStream_t handle) {
  return streamCall(handle, [&](Device &device, Stream &stream) {
    return fill(device, stream, boxInMemory(pitchedDevPtr, {}, extent), extent,
                value);
  });
}

cudaError_t cudaMemset3D(cudaPitchedPtr pitchedDevPtr, int value,
                         cudaExtent extent) {
  return cudaMemset3DAsync(pitchedDevPtr, value, extent, nullptr);
}

cudaError_t cudaMemset2DAsync(void *devPtr, size_t pitch, int value,
                              size_t width, size_t height,
                              cudaStream_t stream) {
  return cudaMemset3DAsync({devPtr, pitch, width, height}, value,
                           {width, height, 1}, stream);
}

cudaError_t cudaMemset2D(void *devPtr, size_t pitch, int value, size_t width,
                         size_t height) {
  return cudaMemset2DAsync(devPtr, pitch, value, width, height, nullptr);
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count,
                            cudaStream_t stream) {
  return cudaMemset2DAsync(devPtr, count, value, count, 1, stream);
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count) {
  return cudaMemsetAsync(devPtr, value, count, nullptr);
}
