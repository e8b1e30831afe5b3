// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Changes a slot between launches: work queued before the write reads the old
// handle and work queued after it the new one, on every stream.
#pragma once

#include "../threads.cuh"
#include "guest_scope.cuh"

CUFETCH_BEGIN_DETAIL

#if defined(__CUDACC_RDC__) && defined(__NVCC__) && defined(__GNUC__)
/// Where two files have one constant each, of the same bytes, nvlink gives them
/// two addresses but room for one. So no slot may be its file's only constant.
static __constant__ __attribute__((used)) char slotCompanion;
#endif

struct Symbol {
  const void *onHost;
  /// Null until it has been looked up.
  void *onDevice;
};

/// Queues the write of `handle` to the slot that `symbol` names.
typedef cudaError_t (*SlotStore)(Symbol &symbol, unsigned long long handle,
                                 cudaStream_t stream);

inline cudaError_t storeToSymbol(Symbol &symbol, unsigned long long handle,
                                 cudaStream_t stream) {
  if (!symbol.onDevice)
    if (const cudaError_t error =
            cudaGetSymbolAddress(&symbol.onDevice, symbol.onHost))
      return error;
  // A stream's own write is quicker than a copy, but not every card has it.
  if (driver().writeValue &&
      driver().writeValue(stream, reinterpret_cast<size_t>(symbol.onDevice),
                          handle, 0) == 0)
    return cudaSuccess;
  // A copy from pageable memory has read its source when the call returns.
  return cudaMemcpyToSymbolAsync(symbol.onHost, &handle, sizeof handle, 0,
                                 cudaMemcpyHostToDevice, stream);
}

/// Whether the host waits at each write, which no stream capture minds.
inline bool &protectsCaptures() {
  static bool isSet = false;
  return isSet;
}

#ifdef CUFETCH_PROTECT_CAPTURES
static const bool hasAskedToProtectCaptures =
    (detail::announce(protectsCaptures(), true), true);
#endif

class SlotWriter {
public:
  /// No earlier work has a use for a slot before its first write.
  cudaError_t write(void *context, SlotStore store, Symbol &symbol,
                    unsigned long long handle, bool isFirst) {
    const GuestScope scope(context);
    if (const cudaError_t error = open())
      return error;
    const bool usesEvents = !isFirst && mayUseContextEvents();
    const bool isQueued =
        usesEvents && succeeds(driver().recordContextEvent(context, event_));
    cudaError_t error = isQueued  ? cudaStreamWaitEvent(stream_, event_, 0)
                        : isFirst ? cudaSuccess
                                  : waitForEarlierWork(scope);
    if (!error)
      error = store(symbol, handle, stream_);
    if (!error && isQueued)
      error = cudaEventRecord(event_, stream_);
    if (!error &&
        !(isQueued && succeeds(driver().waitContextEvent(context, event_))))
      error = cudaStreamSynchronize(stream_);
    return error;
  }

  /// Whether a write has ended a capture since the last call.
  bool takeLostCapture() {
    const bool wasLost = hasEndedCapture_;
    hasEndedCapture_ = false;
    return wasLost;
  }

private:
  cudaError_t open() {
    if (event_)
      return cudaSuccess;
    const cudaError_t error =
        stream_ ? cudaSuccess
                : cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking);
    return error ? error
                 : cudaEventCreateWithFlags(&event_, cudaEventDisableTiming);
  }

  cudaError_t waitForEarlierWork(const GuestScope &scope) {
    // Else each wait may map and unmap a page, which takes far longer.
    if (!pageHolder_)
      driver().allocateMemory(&pageHolder_, 1);
    return scope.waitForDevice();
  }

  /// They came with driver 12.5, and end every capture in the context. The
  /// driver tells of a capture beforehand only if its stream is a blocking one.
  static bool mayUseContextEvents() {
    int status = 0;
    return driver().recordContextEvent && driver().waitContextEvent &&
           !detail::observe(protectsCaptures()) &&
           driver().isCapturing(cudaStreamLegacy, &status) == 0;
  }

  bool succeeds(int result) {
    if (result == cudaErrorStreamCaptureUnsupported) {
      hasEndedCapture_ = true;
      detail::announce(protectsCaptures(), true);
    }
    return result == 0;
  }

  cudaStream_t stream_ = nullptr;
  cudaEvent_t event_ = nullptr;
  unsigned long long pageHolder_ = 0;
  bool hasEndedCapture_ = false;
};

CUFETCH_END_DETAIL
