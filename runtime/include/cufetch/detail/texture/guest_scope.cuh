// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lets the runtime call CUDA without disturbing the program's stream captures.
#pragma once

#include "driver.cuh"

CUFETCH_BEGIN_DETAIL

/// While it lasts, this thread's calls are declared harmless to captures. If a
/// context is given, they go to that one.
class GuestScope {
public:
  explicit GuestScope(void *context = nullptr) {
    void *current = nullptr;
    hasPushed_ = context && driver().getCurrentContext(&current) == 0 &&
                 current != context && driver().pushContext(context) == 0;
    static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode_));
  }
  GuestScope(const GuestScope &) = delete;
  ~GuestScope() {
    static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode_));
    void *popped = nullptr;
    if (hasPushed_)
      driver().popContext(&popped);
  }

  /// Waits for all the work of the context. cudaDeviceSynchronize would end
  /// every capture; freeing memory waits as well, and ends none.
  cudaError_t waitForDevice() const {
    unsigned long long address = 0;
    if (driver().allocateMemory(&address, 1) != 0)
      return cudaDeviceSynchronize();
    // The driver and the runtime number their errors alike.
    return static_cast<cudaError_t>(driver().freeMemory(address));
  }

private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
  bool hasPushed_;
};

CUFETCH_END_DETAIL
