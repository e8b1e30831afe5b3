// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Stream captures of kernels, and the calls that end them on a GPU. Each check
// returns the GPU's error, and invalidates the captures that it would.
#pragma once

#include "queue.h"

#include <thread>

namespace cufetch::sim {

using Graph = std::vector<std::function<void()>>;

struct Capture {
  const Stream *stream;
  cudaStreamCaptureMode mode;
  std::thread::id thread = std::this_thread::get_id();
  bool isInvalid = false;
  Graph graph = {};
};

/// The captures that have begun and not ended.
struct Captures : std::list<Capture> {};

/// Null if `stream` is not capturing.
Capture *findCapture(const Stream &stream);
bool hasBlockingCapture(int device);

/// What cudaThreadExchangeStreamCaptureMode set for the calling thread.
cudaStreamCaptureMode &captureModeOfThread();

/// For a call that allocates, frees or waits, which a relaxed thread may make.
cudaError_t checkUnsafeCall();
/// For a call that concerns all of a device's streams, which no thread may.
cudaError_t checkDeviceWideCall(int device);

} // namespace cufetch::sim
