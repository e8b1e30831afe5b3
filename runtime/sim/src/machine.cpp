// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "machine.h"
#include "array.h"
#include "lasting.h"
#include "memory.h"
#include "module.h"
#include "object.h"
#include "stop.h"

#include <cstdlib>
#include <mutex>
#include <utility>

// ThreadSanitizer defines these if it is linked in.
extern "C" {
[[gnu::weak]] void AnnotateIgnoreSyncBegin(const char *, int);
[[gnu::weak]] void AnnotateIgnoreSyncEnd(const char *, int);
[[gnu::weak]] void AnnotateIgnoreWritesBegin(const char *, int);
[[gnu::weak]] void AnnotateIgnoreWritesEnd(const char *, int);
}

namespace cufetch::sim {
namespace {

int readSetting(const char *name, int standard, int lowest, int highest) {
  const char *text = std::getenv(name);
  if (!text || !*text)
    return standard;
  char *end = nullptr;
  const long value = std::strtol(text, &end, 10);
  if (*end || value < lowest || value > highest)
    stop(std::string(name) + " must be a number from " +
         std::to_string(lowest) + " to " + std::to_string(highest) + ", not '" +
         text + "'");
  return static_cast<int>(value);
}

struct Machine {
  Machine() {
    const int count = readSetting("CUFETCH_SIM_DEVICES", 2, 1, 64);
    for (int index = 0; index < count; ++index)
      devices.emplace_back(index);
  }

  std::deque<Device> devices;
  int driverVersion = readSetting("CUFETCH_SIM_DRIVER", 13000, 11000, 99999);
  bool allowsZeros = readSetting("CUFETCH_SIM_ZEROS", 0, 0, 1);
  unsigned long long contextsStarted = 0;
};

std::mutex machineMutex;
thread_local bool holdsMachine = false;

} // namespace

WorkPointer Device::submit(Stream &stream, std::function<void()> action,
                           const WorkPointer &after) {
  if (findCapture(stream))
    stop("only kernels are modelled in a stream that captures");
  if (&stream == &queue.legacyStream() && hasBlockingCapture(index))
    stop("the default stream was used while a blocking stream captures");
  return queue.push(
      stream,
      [this, action = std::move(action)] {
        if (!fault && action)
          action();
      },
      after);
}

cudaError_t Device::synchronize() {
  queue.drain();
  return fault;
}

void Device::reset() {
  queue.drain();
  lasting<Captures>().remove_if(
      [&](const Capture &capture) { return capture.stream->device == index; });
  destroyObjectsOf(index);
  freeArraysOf(index);
  unloadVariablesOf(index);
  freeMemoryOf(index);
  *this = Device(index);
}

HostThread &thisThread() {
  static thread_local HostThread thread;
  return thread;
}

int deviceCount() {
  return static_cast<int>(lasting<Machine>().devices.size());
}

int driverVersion() { return lasting<Machine>().driverVersion; }

bool allowsZeros() { return lasting<Machine>().allowsZeros; }

Device *findDevice(int index) {
  return index >= 0 && index < deviceCount()
             ? &lasting<Machine>().devices[index]
             : nullptr;
}

Device &activeDevice() {
  Device &device = *findDevice(thisThread().device);
  thisThread().hasContext = true;
  if (!device.contextId)
    device.contextId = ++lasting<Machine>().contextsStarted;
  return device;
}

Stream *findStream(cudaStream_t handle) {
  if (!handle || handle == cudaStreamLegacy)
    return &activeDevice().queue.legacyStream();
  if (handle == cudaStreamPerThread)
    stop("cudaStreamPerThread is not modelled");
  for (Device &device : lasting<Machine>().devices)
    if (Stream *stream = device.queue.findStream(handle))
      return stream;
  return nullptr;
}

Event *findEvent(cudaEvent_t handle) {
  for (Device &device : lasting<Machine>().devices)
    if (const auto found = device.events.find(handle);
        found != device.events.end())
      return found->second.get();
  return nullptr;
}

MachineLock::MachineLock() {
  if (std::exchange(holdsMachine, true))
    stop("a host function on a stream called CUDA");
  if (AnnotateIgnoreSyncBegin) {
    AnnotateIgnoreSyncBegin(__FILE__, __LINE__);
    AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
  }
  machineMutex.lock();
}

MachineLock::~MachineLock() {
  machineMutex.unlock();
  if (AnnotateIgnoreSyncEnd) {
    AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
    AnnotateIgnoreSyncEnd(__FILE__, __LINE__);
  }
  holdsMachine = false;
}

} // namespace cufetch::sim
