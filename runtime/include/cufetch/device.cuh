// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Stand-ins for the device queries and calls that CUDA 13 removed or changed.
// They behave the same on CUDA 11.8, 12 and 13.

#ifndef CUFETCH_DEVICE_CUH
#define CUFETCH_DEVICE_CUH

// Old programs include their headers inside `extern "C"`.
extern "C++" {

#include "detail/attributes.cuh"

#if CUDART_VERSION >= 13000
CUFETCH_BEGIN_DETAIL
inline cudaMemLocation locationOf(int device) {
  cudaMemLocation location = cudaMemLocation();
  location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost
                                            : cudaMemLocationTypeDevice;
  location.id = device == cudaCpuDeviceId ? 0 : device;
  return location;
}
CUFETCH_END_DETAIL
#endif

namespace cufetch {

/// An attribute of the device that filled `properties`, whichever device is
/// current, as it stood at the first read. It is 0 if no device of this process
/// did; if another device did, cudaGetLastError reports that.
CUFETCH_LOCAL inline int deviceAttribute(const cudaDeviceProp &properties,
                                         cudaDeviceAttr attribute) {
  return detail::AttributeCache::read(properties, attribute);
}

/// `cudaMemAdvise` for a device's number, or `cudaCpuDeviceId`.
CUFETCH_LOCAL inline cudaError_t memAdvise(const void *pointer, size_t bytes,
                                           cudaMemoryAdvise advice,
                                           int device) {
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
CUFETCH_LOCAL inline cudaError_t
memPrefetchAsync(const void *pointer, size_t bytes, int device,
                 cudaStream_t stream = nullptr) {
#if CUDART_VERSION >= 13000
  return cudaMemPrefetchAsync(pointer, bytes, detail::locationOf(device), 0,
                              stream);
#else
  return cudaMemPrefetchAsync(pointer, bytes, device, stream);
#endif
}

#ifdef __CUDACC__

// The removed `mulhi` and `mul64hi`, for operands whose sign depends on the
// build or on a template's argument. One unsigned operand makes both so.
#define CUFETCH_HIGH_PRODUCT(name, Result, Left, Right, intrinsic)             \
  __device__ __forceinline__ Result name(Left left, Right right) {             \
    return intrinsic(static_cast<Result>(left), static_cast<Result>(right));   \
  }
#define CUFETCH_HIGH_PRODUCTS(name, Signed, Unsigned)                          \
  CUFETCH_HIGH_PRODUCT(name, Signed, Signed, Signed, __##name)                 \
  CUFETCH_HIGH_PRODUCT(name, Unsigned, Unsigned, Unsigned, __u##name)          \
  CUFETCH_HIGH_PRODUCT(name, Unsigned, Signed, Unsigned, __u##name)            \
  CUFETCH_HIGH_PRODUCT(name, Unsigned, Unsigned, Signed, __u##name)
CUFETCH_HIGH_PRODUCTS(mulhi, int, unsigned)
CUFETCH_HIGH_PRODUCTS(mul64hi, long long, unsigned long long)
#undef CUFETCH_HIGH_PRODUCTS
#undef CUFETCH_HIGH_PRODUCT

#endif

} // namespace cufetch
}

#endif
