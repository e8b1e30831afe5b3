// <cufetch/device.cuh> in a plain C++11 file, against a runtime of three cards.

// DEFINE: %{build} = clang++ -std=c++11 -Wall -Wextra -Werror -I%runtime %s
// RUN: %{build} -isystem %cuda_path/include -o %t && %t
// RUN: %if cuda-11 %{ %{build} -isystem %cuda11_path/include -o %t && %t %}

#include <cufetch/device.cuh>

#include <cassert>

namespace {
// The last two are partitions of one card.
const int buses[] = {7, 9, 9};
const int onHost = -100;
int destination = 0, questions = 0;
cudaError_t lastError = cudaSuccess;

cudaDeviceProp propertiesOf(int device) {
  cudaDeviceProp properties = cudaDeviceProp();
  properties.pciBusID = buses[device];
  properties.uuid.bytes[15] = static_cast<char>(device + 1);
  return properties;
}
} // namespace

cudaError_t cudaGetDeviceCount(int *count) {
  *count = 3;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *prop, int device) {
  *prop = propertiesOf(device);
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attr,
                                   int device) {
  ++questions;
  if (device < 0)
    return lastError = cudaErrorInvalidDevice;
  *value = attr == cudaDevAttrPciBusId ? buses[device] : 0;
  if (attr == cudaDevAttrClockRate)
    *value = 1000 + device;
  return cudaSuccess;
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise,
                          cudaMemLocation location) {
  destination = location.type == cudaMemLocationTypeHost ? onHost : location.id;
  return cudaSuccess;
}
cudaError_t cudaMemPrefetchAsync(const void *, size_t, cudaMemLocation location,
                                 unsigned, cudaStream_t) {
  return cudaMemAdvise(nullptr, 0, cudaMemAdviseSetAccessedBy, location);
}
#else
cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, int device) {
  destination = device == cudaCpuDeviceId ? onHost : device;
  return cudaSuccess;
}
cudaError_t cudaMemPrefetchAsync(const void *, size_t, int dstDevice,
                                 cudaStream_t) {
  return cudaMemAdvise(nullptr, 0, cudaMemAdviseSetAccessedBy, dstDevice);
}
#endif

int main() {
  for (int device = 0; device < 3; ++device)
    assert(cufetch::deviceAttribute(propertiesOf(device),
                                    cudaDevAttrClockRate) == 1000 + device);
  assert(cufetch::deviceAttribute(cudaDeviceProp(), cudaDevAttrClockRate) == 0);
  assert(lastError == cudaSuccess);

  // A second read asks the driver nothing.
  questions = 0;
  for (int device = 0; device < 3; ++device)
    assert(cufetch::deviceAttribute(propertiesOf(device),
                                    cudaDevAttrClockRate) == 1000 + device);
  assert(questions == 0);
  assert(cufetch::deviceAttribute(propertiesOf(0), cudaDevAttrPciBusId) == 7);

  // The card of another machine gives no silent zero.
  cudaDeviceProp foreign = propertiesOf(0);
  foreign.pciBusID = 1;
  assert(cufetch::deviceAttribute(foreign, cudaDevAttrClockRate) == 0);
  assert(lastError == cudaErrorInvalidDevice);

  cufetch::memPrefetchAsync(nullptr, 0, 2);
  assert(destination == 2);
  cufetch::memPrefetchAsync(nullptr, 0, cudaCpuDeviceId);
  assert(destination == onHost);
  cufetch::memAdvise(nullptr, 0, cudaMemAdviseSetPreferredLocation, 1);
  assert(destination == 1);
}
