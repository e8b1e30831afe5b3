// Just enough of a CUDA runtime to bind linear memory. Like nvcc's static one,
// each library has its own, and it knows only that library's variables. An
// object's handle is the address that it reads.
#include <cuda_runtime_api.h>

#include <cstring>

extern const void *const ownSlot;
unsigned long long slotOnDevice;

namespace {
cudaError_t lastError;

int getContext(void **context) { return *context = &lastError, 0; }
int getId(void *, unsigned long long *id) { return *id = 1, 0; }
int getRange(size_t *base, size_t *size, size_t address) {
  return *base = address, *size = 512, address == 0;
}
int succeed() { return 0; }

int lookUp(const char *name, void **function) {
  const auto is = [&](const char *other) { return !std::strcmp(name, other); };
  *function = is("cuCtxGetCurrent")                 ? (void *)getContext
              : is("cuCtxGetId")                    ? (void *)getId
              : is("cuMemGetAddressRange")          ? (void *)getRange
              : is("cuMemAlloc") || is("cuMemFree") ? (void *)succeed
                                                    : nullptr;
  return 0;
}
} // namespace

#if CUDART_VERSION >= 13000
cudaError_t cudaGetDriverEntryPointByVersion(const char *, void **function, unsigned, unsigned long long,
                                             cudaDriverEntryPointQueryResult *) {
#elif CUDART_VERSION >= 12000
cudaError_t cudaGetDriverEntryPoint(const char *, void **function, unsigned long long,
                                    cudaDriverEntryPointQueryResult *) {
#else
cudaError_t cudaGetDriverEntryPoint(const char *, void **function, unsigned long long) {
#endif
  return *function = (void *)lookUp, cudaSuccess;
}

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind f) {
  return {x, y, z, w, f};
}
cudaError_t cudaPeekAtLastError() { return lastError; }
cudaError_t cudaGetDevice(int *device) {
  return device ? (*device = 0, cudaSuccess) : lastError = cudaErrorInvalidValue;
}
cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr, int) { return *value = 512, cudaSuccess; }
cudaError_t cudaCreateTextureObject(cudaTextureObject_t *object, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *sampler, const cudaResourceViewDesc *) {
  *object = (size_t)resource->res.linear.devPtr + sampler->normalizedCoords;
  return cudaSuccess;
}
cudaError_t cudaGetSymbolAddress(void **address, const void *symbol) {
  *address = &slotOnDevice;
  return symbol == ownSlot ? cudaSuccess : lastError = cudaErrorInvalidSymbol;
}
cudaError_t cudaMemcpyToSymbolAsync(const void *, const void *source, size_t size, size_t, cudaMemcpyKind,
                                    cudaStream_t) {
  return std::memcpy(&slotOnDevice, source, size), cudaSuccess;
}
cudaError_t cudaFree(void *) { return cudaSuccess; }
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *) { return cudaSuccess; }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *, unsigned) { return cudaSuccess; }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *, unsigned) { return cudaSuccess; }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaSuccess; }
