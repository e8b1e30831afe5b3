// Stand-ins for the device queries and calls that CUDA 13 removed or changed.
// They behave the same on CUDA 11.8, 12 and 13.

#ifndef CUFETCH_DEVICE_CUH
#define CUFETCH_DEVICE_CUH

// Old programs include their headers inside `extern "C"`.
extern "C++" {

#include <cuda_runtime_api.h>
#include <string.h>

namespace cufetch {
namespace detail {

inline int attributeOrZero(cudaDeviceAttr attribute, int device) {
  int value = 0;
  return cudaDeviceGetAttribute(&value, attribute, device) == cudaSuccess
             ? value
             : 0;
}

inline bool hasAddressOf(const cudaDeviceProp &properties, int device) {
  return attributeOrZero(cudaDevAttrPciBusId, device) == properties.pciBusID &&
         attributeOrZero(cudaDevAttrPciDeviceId, device) ==
             properties.pciDeviceID &&
         attributeOrZero(cudaDevAttrPciDomainId, device) ==
             properties.pciDomainID;
}

inline bool hasUuidOf(const cudaDeviceProp &properties, int device) {
  cudaDeviceProp actual;
  return cudaGetDeviceProperties(&actual, device) == cudaSuccess &&
         memcmp(&actual.uuid, &properties.uuid, sizeof actual.uuid) == 0;
}

// The PCI address is quick to read. Only partitions of one card share it.
inline int describedDevice(const cudaDeviceProp &properties) {
  int count = 0, found = -1;
  if (cudaGetDeviceCount(&count) != cudaSuccess)
    return -1;
  for (int device = 0; device < count; ++device)
    if (hasAddressOf(properties, device) &&
        (found < 0 || hasUuidOf(properties, device)))
      found = device;
  return found;
}

#if CUDART_VERSION >= 13000
inline cudaMemLocation locationOf(int device) {
  cudaMemLocation location = cudaMemLocation();
  location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost
                                            : cudaMemLocationTypeDevice;
  location.id = device == cudaCpuDeviceId ? 0 : device;
  return location;
}
#endif

} // namespace detail

/// An attribute of the device that filled `properties`, whichever device is
/// current. It is 0 if no device of this process did.
inline int deviceAttribute(const cudaDeviceProp &properties,
                           cudaDeviceAttr attribute) {
  const int device = detail::describedDevice(properties);
  return device < 0 ? 0 : detail::attributeOrZero(attribute, device);
}

/// `cudaMemAdvise` for a device's number, or `cudaCpuDeviceId`.
inline cudaError_t memAdvise(const void *pointer, size_t bytes,
                             cudaMemoryAdvise advice, int device) {
#if CUDART_VERSION >= 13000
  // These ignored the device, so programs pass anything for it.
  if (advice == cudaMemAdviseSetReadMostly ||
      advice == cudaMemAdviseUnsetReadMostly ||
      advice == cudaMemAdviseUnsetPreferredLocation)
    device = cudaCpuDeviceId;
  return cudaMemAdvise(pointer, bytes, advice, detail::locationOf(device));
#else
  return cudaMemAdvise(pointer, bytes, advice, device);
#endif
}

/// `cudaMemPrefetchAsync` to a device's number, or `cudaCpuDeviceId`.
inline cudaError_t memPrefetchAsync(const void *pointer, size_t bytes,
                                    int device, cudaStream_t stream = nullptr) {
#if CUDART_VERSION >= 13000
  return cudaMemPrefetchAsync(pointer, bytes, detail::locationOf(device), 0,
                              stream);
#else
  return cudaMemPrefetchAsync(pointer, bytes, device, stream);
#endif
}

} // namespace cufetch
}

#endif
