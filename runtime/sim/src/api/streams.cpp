// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Streams and events.

#include "../machine.h"
#include "../stop.h"

using namespace cufetch::sim;

namespace {

template <class Body> cudaError_t eventCall(cudaEvent_t handle, Body body) {
  return deviceCall([&](Device &device) -> cudaError_t {
    Event *event = findEvent(handle);
    const cudaError_t error =
        event ? body(*event) : cudaErrorInvalidResourceHandle;
    return device.fault ? device.fault : error;
  });
}

bool isTimed(const Event *event) {
  return event && event->work && !(event->flags & cudaEventDisableTiming);
}

} // namespace

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags) {
  return deviceCall([&](Device &device) {
    if (!pStream || flags & ~cudaStreamNonBlocking)
      return cudaErrorInvalidValue;
    *pStream = reinterpret_cast<cudaStream_t>(&device.queue.addStream(flags));
    return cudaSuccess;
  });
}

cudaError_t cudaStreamCreate(cudaStream_t *pStream) {
  return cudaStreamCreateWithFlags(pStream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned flags,
                                         int) {
  return cudaStreamCreateWithFlags(pStream, flags);
}

cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  return streamCall(handle, [](Device &device, Stream &stream) {
    if (&stream == &device.queue.legacyStream())
      return cudaErrorInvalidResourceHandle;
    if (findCapture(stream))
      stop("a stream was destroyed while it captures");
    stream.isDestroyed = true;
    return cudaSuccess;
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned *flags) {
  return streamCall(handle, [&](Device &, Stream &stream) {
    return answer(flags, stream.flags);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
  return streamCall(handle, [](Device &device, Stream &stream) {
    if (const cudaError_t error = checkUnsafeCall())
      return error;
    complete(device.submit(stream, nullptr));
    return device.fault;
  });
}

cudaError_t cudaStreamQuery(cudaStream_t handle) {
  return streamCall(handle, [](Device &device, Stream &stream) {
    return poll(stream.last) ? device.fault : cudaErrorNotReady;
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t awaited,
                                unsigned) {
  return streamCall(handle, [&](Device &device, Stream &stream) {
    const Event *event = findEvent(awaited);
    if (!event)
      return cudaErrorInvalidResourceHandle;
    device.submit(stream, nullptr, event->work);
    return cudaSuccess;
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t fn,
                               void *userData) {
  return streamCall(handle, [&](Device &device, Stream &stream) {
    if (!fn)
      return cudaErrorInvalidValue;
    device.submit(stream, [=] { fn(userData); });
    return cudaSuccess;
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *handle, unsigned flags) {
  return deviceCall([&](Device &device) {
    if (!handle || flags & ~(cudaEventBlockingSync | cudaEventDisableTiming))
      return cudaErrorInvalidValue;
    auto event = std::make_unique<Event>(Event{flags, nullptr});
    *handle = reinterpret_cast<cudaEvent_t>(event.get());
    device.events[*handle] = std::move(event);
    return cudaSuccess;
  });
}

cudaError_t cudaEventCreate(cudaEvent_t *handle) {
  return cudaEventCreateWithFlags(handle, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t handle) {
  return eventCall(handle, [&](Event &) {
    for (int index = 0; index < deviceCount(); ++index)
      findDevice(index)->events.erase(handle);
    return cudaSuccess;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t handle) {
  return streamCall(handle, [&](Device &device, Stream &stream) {
    if (!device.events.count(event))
      return cudaErrorInvalidResourceHandle;
    device.events[event]->work = device.submit(stream, nullptr);
    return cudaSuccess;
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t handle) {
  return eventCall(handle, [](Event &event) {
    if (const cudaError_t error = checkUnsafeCall())
      return error;
    complete(event.work);
    return cudaSuccess;
  });
}

cudaError_t cudaEventQuery(cudaEvent_t handle) {
  return eventCall(handle, [](Event &event) {
    return poll(event.work) ? cudaSuccess : cudaErrorNotReady;
  });
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start,
                                 cudaEvent_t end) {
  return deviceCall([&](Device &) {
    const Event *first = findEvent(start), *second = findEvent(end);
    if (!isTimed(first) || !isTimed(second))
      return cudaErrorInvalidResourceHandle;
    if (!poll(first->work) || !poll(second->work))
      return cudaErrorNotReady;
    const std::chrono::duration<float, std::milli> elapsed =
        second->work->end - first->work->end;
    return answer(ms, elapsed.count());
  });
}
