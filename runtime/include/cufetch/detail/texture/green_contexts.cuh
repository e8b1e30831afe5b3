// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A green context is a part of its device's primary context, with the same
// variables and objects. So it has the same bindings too.
#pragma once

#include "driver.cuh"
#include "list.cuh"

CUFETCH_BEGIN_DETAIL

class GreenContexts {
public:
  /// Any other handle comes back as it is.
  void *primaryOf(void *handle) const {
    unsigned long long id = 0;
    for (const Green &green : known_)
      if (green.handle == handle && driver().getContextId(handle, &id) == 0 &&
          id == green.id)
        return green.primary;
    return handle;
  }

  /// Remembers the current context, which is on `device`, if it is green.
  cudaError_t noteCurrent(int device) {
    if (!driver().getGreenContext)
      return cudaSuccess;
    // Asking the default stream would end a capture.
    cudaStream_t stream = nullptr;
    if (const cudaError_t error =
            cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking))
      return error;
    void *part = nullptr;
    if (driver().getGreenContext(stream, &part) == 0 && part)
      addCurrent(device);
    return cudaStreamDestroy(stream);
  }

private:
  struct Green {
    void *handle;
    unsigned long long id;
    void *primary;
  };

  void addCurrent(int device) {
    Green green = Green();
    if (driver().getCurrentContext(&green.handle) != 0 ||
        driver().getContextId(green.handle, &green.id) != 0 ||
        driver().retainPrimaryContext(&green.primary, device) != 0)
      return;
    // The green context keeps it alive.
    driver().releasePrimaryContext(device);
    for (size_t i = known_.size(); i-- > 0;)
      if (known_[i].handle == green.handle)
        known_.removeAt(i);
    known_.add(green);
  }

  List<Green> known_;
};

CUFETCH_END_DETAIL
