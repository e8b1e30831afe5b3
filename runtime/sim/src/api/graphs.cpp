// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Capturing the kernels of one stream as a graph, and launching that.

#include "../capture.h"
#include "../lasting.h"
#include "../machine.h"

#include <utility>

using namespace cufetch::sim;

namespace {

/// Graphs and their executable copies, by handle.
struct Graphs : std::map<const void *, std::unique_ptr<Graph>> {};

template <class Handle> cudaError_t addGraph(Handle *handle, Graph kernels) {
  auto graph = std::make_unique<Graph>(std::move(kernels));
  if (const cudaError_t error =
          answer(handle, reinterpret_cast<Handle>(graph.get())))
    return error;
  lasting<Graphs>()[*handle] = std::move(graph);
  return cudaSuccess;
}

const Graph *findGraph(const void *handle) {
  const auto found = lasting<Graphs>().find(handle);
  return found == lasting<Graphs>().end() ? nullptr : found->second.get();
}

cudaError_t destroyGraph(const void *handle) {
  return apiCall([&] {
    return lasting<Graphs>().erase(handle) ? cudaSuccess
                                           : cudaErrorInvalidValue;
  });
}

} // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t handle,
                                   cudaStreamCaptureMode mode) {
  return streamCall(handle, [&](Device &device, Stream &stream) {
    if (&stream == &device.queue.legacyStream())
      return cudaErrorStreamCaptureUnsupported;
    if (findCapture(stream))
      return cudaErrorIllegalState;
    lasting<Captures>().push_back({&stream, mode});
    return cudaSuccess;
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t *pGraph) {
  return streamCall(handle, [&](Device &, Stream &stream) {
    Capture *capture = findCapture(stream);
    if (!capture)
      return cudaErrorIllegalState;
    answer(pGraph, nullptr);
    const cudaError_t error = capture->isInvalid
                                  ? cudaErrorStreamCaptureInvalidated
                                  : addGraph(pGraph, std::move(capture->graph));
    lasting<Captures>().remove_if(
        [&](const Capture &other) { return &other == capture; });
    return error;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t handle,
                                  cudaStreamCaptureStatus *pCaptureStatus) {
  return streamCall(handle, [&](Device &device, Stream &stream) {
    if (&stream == &device.queue.legacyStream() &&
        hasBlockingCapture(device.index))
      return cudaErrorStreamCaptureImplicit;
    const Capture *capture = findCapture(stream);
    return answer(pCaptureStatus, !capture ? cudaStreamCaptureStatusNone
                                  : capture->isInvalid
                                      ? cudaStreamCaptureStatusInvalidated
                                      : cudaStreamCaptureStatusActive);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
  return apiCall([&] {
    return mode ? answer(mode, std::exchange(captureModeOfThread(), *mode))
                : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                 unsigned long long) {
  return deviceCall([&](Device &) {
    const Graph *kernels = findGraph(graph);
    return kernels ? addGraph(pGraphExec, *kernels) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *pGraphExec,
                                          cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(pGraphExec, graph, flags);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t handle) {
  return streamCall(handle, [&](Device &device, Stream &stream) {
    const Graph *kernels = findGraph(graphExec);
    if (!kernels)
      return cudaErrorInvalidValue;
    for (const std::function<void()> &kernel : *kernels)
      device.submit(stream, kernel);
    return cudaSuccess;
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return destroyGraph(graph); }

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
  return destroyGraph(graphExec);
}
