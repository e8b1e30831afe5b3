// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Changes a slot between launches: work queued before the write reads the old
// handle and work queued after it the new one, on every stream.
#pragma once

#include "driver.cuh"

namespace cufetch {
namespace detail {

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

class SlotWriter {
public:
  cudaError_t write(void *context, SlotStore store, Symbol &symbol,
                    unsigned long long handle) {
    cudaError_t error = open();
    if (!error)
      error = followEarlierWork(context);
    if (!error)
      error = store(symbol, handle, stream_);
    return error ? error : precedeLaterWork(context);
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

  // Drivers before 12.5 have no context events, so there the host waits.
  cudaError_t followEarlierWork(void *context) {
    if (driver().recordContextEvent &&
        driver().recordContextEvent(context, event_) == 0)
      return cudaStreamWaitEvent(stream_, event_, 0);
    return cudaDeviceSynchronize();
  }

  cudaError_t precedeLaterWork(void *context) {
    if (driver().waitContextEvent) {
      if (const cudaError_t error = cudaEventRecord(event_, stream_))
        return error;
      if (driver().waitContextEvent(context, event_) == 0)
        return cudaSuccess;
    }
    return cudaStreamSynchronize(stream_);
  }

  cudaStream_t stream_ = nullptr;
  cudaEvent_t event_ = nullptr;
};

} // namespace detail
} // namespace cufetch
