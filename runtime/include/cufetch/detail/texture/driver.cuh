// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The driver calls that the CUDA runtime has no equivalent of. They are looked
// up at run time, so nothing links to the driver, and they leave
// cudaGetLastError alone.
#pragma once

#include "system.cuh"

CUFETCH_BEGIN_DETAIL

/// Each call returns 0 on success, and is null if the driver is too old.
struct Driver {
  int (*getCurrentContext)(void **context);
  int (*getContextId)(void *context, unsigned long long *id);
  int (*pushContext)(void *context);
  int (*popContext)(void **context);
  int (*getGreenContext)(cudaStream_t stream, void **green);
  int (*retainPrimaryContext)(void **context, int device);
  int (*releasePrimaryContext)(int device);
  int (*isCapturing)(cudaStream_t stream, int *status);
  int (*allocateMemory)(unsigned long long *address, size_t size);
  int (*freeMemory)(unsigned long long address);
  int (*recordContextEvent)(void *context, cudaEvent_t event);
  int (*waitContextEvent)(void *context, cudaEvent_t event);
  int (*getAddressRange)(unsigned long long *base, size_t *size,
                         unsigned long long address);
  int (*getPointerAttribute)(void *value, int attribute,
                             unsigned long long address);
  int (*getTextureResource)(void *description, cudaTextureObject_t object);
  int (*writeValue)(cudaStream_t stream, unsigned long long address,
                    unsigned long long value, unsigned flags);
  /// Why the driver cannot be used at all.
  cudaError_t status;
};

class DriverLoader {
public:
  static Driver load() {
    Driver calls = Driver();
    DriverLoader loader;
    calls.status = loader.open();
    if (calls.status != cudaSuccess)
      return calls;
    loader.find(calls.getCurrentContext, "cuCtxGetCurrent", 11000);
    loader.find(calls.pushContext, "cuCtxPushCurrent", 11000);
    loader.find(calls.popContext, "cuCtxPopCurrent", 11000);
    loader.find(calls.retainPrimaryContext, "cuDevicePrimaryCtxRetain", 11000);
    loader.find(calls.releasePrimaryContext, "cuDevicePrimaryCtxRelease",
                11000);
    loader.find(calls.isCapturing, "cuStreamIsCapturing", 11000);
    loader.find(calls.allocateMemory, "cuMemAlloc", 11000);
    loader.find(calls.freeMemory, "cuMemFree", 11000);
    loader.find(calls.getAddressRange, "cuMemGetAddressRange", 11000);
    loader.find(calls.getPointerAttribute, "cuPointerGetAttribute", 11000);
    loader.find(calls.getTextureResource, "cuTexObjectGetResourceDesc", 11000);
    loader.find(calls.getContextId, "cuCtxGetId", 12000);
    loader.find(calls.writeValue, "cuStreamWriteValue64", 12000);
    loader.find(calls.getGreenContext, "cuStreamGetGreenCtx", 12040);
    loader.find(calls.recordContextEvent, "cuCtxRecordEvent", 12050);
    loader.find(calls.waitContextEvent, "cuCtxWaitEvent", 12050);
    return calls;
  }

private:
  // The runtime's own lookup offers nothing newer than its toolkit.
  cudaError_t open() {
#if CUDART_VERSION >= 13000
    return cudaGetDriverEntryPointByVersion("cuGetProcAddress", &lookUp_, 12000,
                                            cudaEnableDefault);
#else
    return cudaGetDriverEntryPoint("cuGetProcAddress", &lookUp_,
                                   cudaEnableDefault);
#endif
  }

  template <class Function>
  void find(Function *&function, const char *name, int version) const {
    void *address = nullptr;
#if CUDART_VERSION >= 12000
    int (*lookUp)(const char *, void **, int, unsigned long long, void *);
    std::memcpy(static_cast<void *>(&lookUp),
                static_cast<const void *>(&lookUp_), sizeof lookUp);
    const int error = lookUp(name, &address, version, 0, nullptr);
#else
    int (*lookUp)(const char *, void **, int, unsigned long long);
    std::memcpy(static_cast<void *>(&lookUp),
                static_cast<const void *>(&lookUp_), sizeof lookUp);
    const int error = lookUp(name, &address, version, 0);
#endif
    if (error == 0)
      std::memcpy(static_cast<void *>(&function),
                  static_cast<const void *>(&address), sizeof function);
  }

  void *lookUp_ = nullptr;
};

inline const Driver &driver() {
  static const Driver calls = DriverLoader::load();
  return calls;
}

CUFETCH_END_DETAIL
