// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The simulated devices, and the frame around every call of the API.
#pragma once

#include "capture.h"

#include <map>

namespace cufetch::sim {

struct Event {
  unsigned flags = 0;
  /// Null until the event is recorded.
  WorkPointer work;
};

/// A device with its primary context, which is the only kind there is.
struct Device {
  explicit Device(int number) : index(number), queue(number) {}

  /// Queues `action`, which is skipped if the context has failed by then.
  WorkPointer submit(Stream &stream, std::function<void()> action,
                     const WorkPointer &after = nullptr);
  cudaError_t synchronize();
  void reset();

  int index;
  /// 0 until the context starts, and after a reset.
  unsigned long long contextId = 0;
  /// The error of a kernel that failed. It stays until a reset.
  cudaError_t fault = cudaSuccess;
  Queue queue;
  std::map<const void *, std::unique_ptr<Event>> events;
};

struct HostThread {
  int device = 0;
  bool hasContext = false;
  cudaError_t lastError = cudaSuccess;
};

HostThread &thisThread();
int deviceCount();
int driverVersion();
/// Whether a mistaken fetch that gives zeros on a GPU does so, and does not
/// stop.
bool allowsZeros();
/// Null if there is no such device.
Device *findDevice(int index);
/// The calling thread's device, with its context started.
Device &activeDevice();
/// These give null for a handle that is not live.
Stream *findStream(cudaStream_t handle);
Event *findEvent(cudaEvent_t handle);

/// Serialises the simulator. ThreadSanitizer is kept from seeing it, or every
/// CUDA call would order the program's threads and hide their races.
class MachineLock {
public:
  MachineLock();
  ~MachineLock();
  MachineLock(const MachineLock &) = delete;
  MachineLock &operator=(const MachineLock &) = delete;
};

/// Runs `body`, and keeps its error for cudaGetLastError.
template <class Body> cudaError_t apiCall(Body body) {
  const MachineLock lock;
  const cudaError_t error = body();
  if (error != cudaSuccess && error != cudaErrorNotReady)
    thisThread().lastError = error;
  return error;
}

/// The same for a `body` that takes the current device.
template <class Body> cudaError_t deviceCall(Body body) {
  return apiCall([&]() -> cudaError_t {
    Device &device = activeDevice();
    return device.fault ? device.fault : body(device);
  });
}

/// The same for a call that a stream capture may forbid.
template <class Body> cudaError_t unsafeCall(Body body) {
  return deviceCall([&](Device &device) -> cudaError_t {
    const cudaError_t error = checkUnsafeCall();
    return error ? error : body(device);
  });
}

/// The same for a `body` that takes a stream and that stream's device.
template <class Body> cudaError_t streamCall(cudaStream_t handle, Body body) {
  return deviceCall([&](Device &) -> cudaError_t {
    Stream *stream = findStream(handle);
    return stream ? body(*findDevice(stream->device), *stream)
                  : cudaErrorInvalidResourceHandle;
  });
}

/// Passes `value` back through a pointer that the caller may have left null.
template <class Result, class Value>
cudaError_t answer(Result *result, const Value &value) {
  if (!result)
    return cudaErrorInvalidValue;
  *result = value;
  return cudaSuccess;
}

} // namespace cufetch::sim
