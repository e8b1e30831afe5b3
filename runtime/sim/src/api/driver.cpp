// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The driver functions that cufetch looks up at run time.

#include "../machine.h"
#include "../memory.h"
#include "../object.h"

#include <cuda.h>

#include <cstring>

using namespace cufetch::sim;

namespace {

constexpr int deepestPush = 16;
thread_local HostThread pushed[deepestPush];
thread_local int pushCount = 0;

Device *currentContext() {
  return thisThread().hasContext ? findDevice(thisThread().device) : nullptr;
}

/// A context's handle is the address of its device. Null is the current one.
template <class Body> CUresult contextCall(Device *context, Body body) {
  const MachineLock lock;
  context = context ? context : currentContext();
  if (!context)
    return CUDA_ERROR_INVALID_CONTEXT;
  return context->contextId ? body(*context) : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

template <class Result, class Value>
CUresult give(Result *result, const Value &value) {
  return answer(result, value) ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

CUresult getCurrentContext(Device **context) {
  const MachineLock lock;
  return give(context, currentContext());
}

CUresult getContextId(Device *context, unsigned long long *id) {
  return contextCall(
      context, [&](Device &device) { return give(id, device.contextId); });
}

CUresult pushContext(Device *context) {
  if (!context || pushCount == deepestPush)
    return CUDA_ERROR_INVALID_VALUE;
  const MachineLock lock;
  pushed[pushCount++] = thisThread();
  thisThread().device = context->index;
  thisThread().hasContext = true;
  return CUDA_SUCCESS;
}

CUresult popContext(Device **context) {
  if (pushCount == 0)
    return CUDA_ERROR_INVALID_CONTEXT;
  getCurrentContext(context);
  const HostThread &before = pushed[--pushCount];
  thisThread().device = before.device;
  thisThread().hasContext = before.hasContext;
  return CUDA_SUCCESS;
}

CUresult recordContextEvent(Device *context, cudaEvent_t event) {
  return contextCall(context, [&](Device &device) {
    if (checkDeviceWideCall(device.index))
      return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    if (!device.events.count(event))
      return CUDA_ERROR_INVALID_HANDLE;
    device.events[event]->work = device.queue.fence();
    return CUDA_SUCCESS;
  });
}

CUresult waitContextEvent(Device *context, cudaEvent_t handle) {
  return contextCall(context, [&](Device &device) {
    if (checkDeviceWideCall(device.index))
      return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    const Event *event = findEvent(handle);
    if (!event)
      return CUDA_ERROR_INVALID_HANDLE;
    device.queue.precedeLaterWork(event->work);
    return CUDA_SUCCESS;
  });
}

/// The driver's form of a runtime call, which leaves the last error alone.
template <auto RuntimeCall, class... Arguments>
CUresult quietly(Arguments... arguments) {
  const cudaError_t before = thisThread().lastError;
  const cudaError_t error = RuntimeCall(arguments...);
  thisThread().lastError = before;
  return static_cast<CUresult>(error);
}

// A CUdeviceptr is passed and stored as a pointer is.
CUresult getAddressRange(void **base, size_t *size, const void *address) {
  return contextCall(nullptr, [&](Device &) {
    const Allocation *allocation = findAllocation(address);
    if (!allocation)
      return CUDA_ERROR_NOT_FOUND;
    give(base, allocation->start);
    give(size, allocation->size);
    return CUDA_SUCCESS;
  });
}

CUresult getPointerAttribute(unsigned long long *value,
                             CUpointer_attribute attribute,
                             const void *address) {
  if (attribute != CU_POINTER_ATTRIBUTE_BUFFER_ID)
    return CUDA_ERROR_NOT_SUPPORTED;
  const MachineLock lock;
  const Allocation *allocation = findAllocation(address);
  return allocation ? give(value, allocation->id) : CUDA_ERROR_INVALID_VALUE;
}

/// Gives the kind of resource, and its handle or address.
CUresult getTextureResource(CUDA_RESOURCE_DESC *result, CUtexObject handle) {
  return contextCall(nullptr, [&](Device &device) {
    const Object *object = findObject(handle);
    if (!object || object->isSurface || object->device != device.index)
      return CUDA_ERROR_INVALID_VALUE;
    CUDA_RESOURCE_DESC resource = {};
    resource.resType = static_cast<CUresourcetype>(object->resource.resType);
    if (!object->lostItsArray())
      std::memcpy(&resource.res, &object->resource.res, sizeof(void *));
    return give(result, resource);
  });
}

#if CUDART_VERSION >= 12000
CUresult getProcAddress(const char *name, void **function, int version,
                        cuuint64_t, int *status);
#else
CUresult getProcAddress(const char *name, void **function, int version,
                        cuuint64_t);
#endif

struct EntryPoint {
  template <class Function>
  EntryPoint(const char *symbol, int firstDriver, Function *function)
      : name(symbol), since(firstDriver),
        address(reinterpret_cast<void *>(function)) {}
  const char *name;
  int since;
  void *address;
};

void *lookUp(const char *name) {
  const MachineLock lock;
  const EntryPoint entries[] = {
      {"cuGetProcAddress", 0, getProcAddress},
      {"cuCtxGetCurrent", 0, getCurrentContext},
      {"cuCtxPushCurrent", 0, pushContext},
      {"cuCtxPopCurrent", 0, popContext},
      {"cuMemAlloc", 0, quietly<cudaMalloc, void **, size_t>},
      {"cuMemFree", 0, quietly<cudaFree, void *>},
      {"cuStreamIsCapturing", 0,
       quietly<cudaStreamIsCapturing, cudaStream_t, cudaStreamCaptureStatus *>},
      {"cuMemGetAddressRange", 0, getAddressRange},
      {"cuPointerGetAttribute", 0, getPointerAttribute},
      {"cuTexObjectGetResourceDesc", 0, getTextureResource},
      {"cuCtxGetId", 12000, getContextId},
      {"cuCtxRecordEvent", 12050, recordContextEvent},
      {"cuCtxWaitEvent", 12050, waitContextEvent}};
  for (const EntryPoint &entry : entries)
    if (std::strcmp(entry.name, name) == 0 && entry.since <= driverVersion())
      return entry.address;
  return nullptr;
}

#if CUDART_VERSION >= 12000
CUresult getProcAddress(const char *name, void **function, int, cuuint64_t,
                        int *status) {
  if (!name || !function)
    return CUDA_ERROR_INVALID_VALUE;
  *function = lookUp(name);
  give(status, *function ? CU_GET_PROC_ADDRESS_SUCCESS
                         : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  return CUDA_SUCCESS;
}

cudaError_t getEntryPoint(const char *name, void **function,
                          cudaDriverEntryPointQueryResult *status) {
  if (!name || !function)
    return apiCall([] { return cudaErrorInvalidValue; });
  *function = lookUp(name);
  answer(status, *function ? cudaDriverEntryPointSuccess
                           : cudaDriverEntryPointSymbolNotFound);
  return cudaSuccess;
}
#else
CUresult getProcAddress(const char *name, void **function, int, cuuint64_t) {
  if (!name || !function)
    return CUDA_ERROR_INVALID_VALUE;
  *function = lookUp(name);
  return *function ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}
#endif

} // namespace

#if CUDART_VERSION < 12000
cudaError_t cudaGetDriverEntryPoint(const char *symbol, void **funcPtr,
                                    unsigned long long flags) {
  const CUresult result = getProcAddress(symbol, funcPtr, 0, flags);
  return result == CUDA_SUCCESS
             ? cudaSuccess
             : apiCall([&] { return static_cast<cudaError_t>(result); });
}
#else
cudaError_t
cudaGetDriverEntryPoint(const char *symbol, void **funcPtr, unsigned long long,
                        cudaDriverEntryPointQueryResult *driverStatus) {
  return getEntryPoint(symbol, funcPtr, driverStatus);
}
#endif

#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion(
    const char *symbol, void **funcPtr, unsigned, unsigned long long,
    cudaDriverEntryPointQueryResult *driverStatus) {
  return getEntryPoint(symbol, funcPtr, driverStatus);
}
#endif
