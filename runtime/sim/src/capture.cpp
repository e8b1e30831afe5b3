// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "capture.h"
#include "lasting.h"

namespace cufetch::sim {
namespace {

template <class Predicate> cudaError_t invalidate(Predicate isAffected) {
  cudaError_t error = cudaSuccess;
  for (Capture &capture : lasting<Captures>())
    if (isAffected(capture)) {
      capture.isInvalid = true;
      error = cudaErrorStreamCaptureUnsupported;
    }
  return error;
}

} // namespace

Capture *findCapture(const Stream &stream) {
  for (Capture &capture : lasting<Captures>())
    if (capture.stream == &stream)
      return &capture;
  return nullptr;
}

bool hasBlockingCapture(int device) {
  for (const Capture &capture : lasting<Captures>())
    if (capture.stream->device == device &&
        !(capture.stream->flags & cudaStreamNonBlocking))
      return true;
  return false;
}

cudaStreamCaptureMode &captureModeOfThread() {
  static thread_local cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  return mode;
}

cudaError_t checkUnsafeCall() {
  const cudaStreamCaptureMode own = captureModeOfThread();
  return invalidate([&](const Capture &capture) {
    if (capture.thread == std::this_thread::get_id())
      return own != cudaStreamCaptureModeRelaxed &&
             capture.mode != cudaStreamCaptureModeRelaxed;
    return own == cudaStreamCaptureModeGlobal &&
           capture.mode == cudaStreamCaptureModeGlobal;
  });
}

cudaError_t checkDeviceWideCall(int device) {
  return invalidate(
      [&](const Capture &capture) { return capture.stream->device == device; });
}

} // namespace cufetch::sim
