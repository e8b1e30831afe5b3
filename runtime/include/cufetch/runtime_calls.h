/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
/* Calls of the runtime API in the forms that CUDA 12 and 13 dropped, for C and
   C++. Each `cufetch_NAME` takes what NAME took, on CUDA 11.8, 12 and 13. */

#ifndef CUFETCH_RUNTIME_CALLS_H
#define CUFETCH_RUNTIME_CALLS_H

#include "detail/c_functions.h"

#include <cuda_runtime_api.h>

#if CUDART_VERSION >= 13000
#define CUFETCH_NO_EDGE_DATA NULL,
#else
#define CUFETCH_NO_EDGE_DATA
#endif

CUFETCH_C_FUNCTION cudaError_t cufetch_cudaGraphGetEdges(cudaGraph_t graph,
                                                         cudaGraphNode_t *from,
                                                         cudaGraphNode_t *to,
                                                         size_t *count) {
  return cudaGraphGetEdges(graph, from, to, CUFETCH_NO_EDGE_DATA count);
}

CUFETCH_C_FUNCTION cudaError_t
cufetch_cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                 const cudaGraphNode_t *to, size_t count) {
  return cudaGraphAddDependencies(graph, from, to, CUFETCH_NO_EDGE_DATA count);
}

CUFETCH_C_FUNCTION cudaError_t cufetch_cudaGraphRemoveDependencies(
    cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
    size_t count) {
  return cudaGraphRemoveDependencies(graph, from, to,
                                     CUFETCH_NO_EDGE_DATA count);
}

CUFETCH_C_FUNCTION cudaError_t cufetch_cudaGraphNodeGetDependencies(
    cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count) {
  return cudaGraphNodeGetDependencies(node, nodes, CUFETCH_NO_EDGE_DATA count);
}

CUFETCH_C_FUNCTION cudaError_t cufetch_cudaGraphNodeGetDependentNodes(
    cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count) {
  return cudaGraphNodeGetDependentNodes(node, nodes,
                                        CUFETCH_NO_EDGE_DATA count);
}

CUFETCH_C_FUNCTION cudaError_t cufetch_cudaStreamUpdateCaptureDependencies(
    cudaStream_t stream, cudaGraphNode_t *nodes, size_t count,
    unsigned flags CUFETCH_ZERO_BY_DEFAULT) {
  return cudaStreamUpdateCaptureDependencies(stream, nodes,
                                             CUFETCH_NO_EDGE_DATA count, flags);
}

CUFETCH_C_FUNCTION cudaError_t cufetch_cudaStreamGetCaptureInfo_v2(
    cudaStream_t stream, enum cudaStreamCaptureStatus *status,
    unsigned long long *id CUFETCH_ZERO_BY_DEFAULT,
    cudaGraph_t *graph CUFETCH_ZERO_BY_DEFAULT,
    const cudaGraphNode_t **nodes CUFETCH_ZERO_BY_DEFAULT,
    size_t *count CUFETCH_ZERO_BY_DEFAULT) {
#if CUDART_VERSION >= 12000
  return cudaStreamGetCaptureInfo(stream, status, id, graph, nodes,
                                  CUFETCH_NO_EDGE_DATA count);
#else
  return cudaStreamGetCaptureInfo_v2(stream, status, id, graph, nodes, count);
#endif
}

CUFETCH_C_FUNCTION cudaError_t cufetch_cudaStreamGetCaptureInfo(
    cudaStream_t stream, enum cudaStreamCaptureStatus *status,
    unsigned long long *id) {
  return cufetch_cudaStreamGetCaptureInfo_v2(stream, status, id, NULL, NULL,
                                             NULL);
}

/* Before this version there is no structure to pass. */
#if CUDART_VERSION >= 12020
CUFETCH_C_FUNCTION cudaError_t cufetch_cudaGraphAddNode(
    cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *nodes,
    size_t count, struct cudaGraphNodeParams *parameters) {
  return cudaGraphAddNode(node, graph, nodes, CUFETCH_NO_EDGE_DATA count,
                          parameters);
}
#endif

#undef CUFETCH_NO_EDGE_DATA

/* From CUDA 12 on, a failure names no node and leaves the log empty. */
CUFETCH_C_FUNCTION cudaError_t cufetch_cudaGraphInstantiate(
    cudaGraphExec_t *executable, cudaGraph_t graph, cudaGraphNode_t *culprit,
    char *message, size_t bytes) {
#if CUDART_VERSION >= 12000
  if (culprit)
    *culprit = NULL;
  if (message && bytes > 0)
    *message = 0;
  return cudaGraphInstantiateWithFlags(executable, graph, 0);
#else
  return cudaGraphInstantiate(executable, graph, culprit, message, bytes);
#endif
}

CUFETCH_C_FUNCTION cudaError_t cufetch_cudaGraphExecUpdate(
    cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphNode_t *culprit,
    enum cudaGraphExecUpdateResult *result) {
#if CUDART_VERSION >= 12000
  cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, NULL, NULL};
  const cudaError_t error = cudaGraphExecUpdate(executable, graph, &info);
  if (culprit)
    *culprit = info.errorNode;
  if (result)
    *result = info.result;
  return error;
#else
  return cudaGraphExecUpdate(executable, graph, culprit, result);
#endif
}

/* The forms that CUDA 12 added under a suffix, and 13 has without it. */
#if CUDART_VERSION >= 13000
#define cufetch_cudaGraphGetEdges_v2 cudaGraphGetEdges
#define cufetch_cudaGraphAddDependencies_v2 cudaGraphAddDependencies
#define cufetch_cudaGraphRemoveDependencies_v2 cudaGraphRemoveDependencies
#define cufetch_cudaGraphNodeGetDependencies_v2 cudaGraphNodeGetDependencies
#define cufetch_cudaGraphNodeGetDependentNodes_v2 cudaGraphNodeGetDependentNodes
#define cufetch_cudaStreamUpdateCaptureDependencies_v2                         \
  cudaStreamUpdateCaptureDependencies
#define cufetch_cudaStreamGetCaptureInfo_v3 cudaStreamGetCaptureInfo
#define cufetch_cudaGraphAddNode_v2 cudaGraphAddNode
#elif CUDART_VERSION >= 12030
#define cufetch_cudaGraphGetEdges_v2 cudaGraphGetEdges_v2
#define cufetch_cudaGraphAddDependencies_v2 cudaGraphAddDependencies_v2
#define cufetch_cudaGraphRemoveDependencies_v2 cudaGraphRemoveDependencies_v2
#define cufetch_cudaGraphNodeGetDependencies_v2 cudaGraphNodeGetDependencies_v2
#define cufetch_cudaGraphNodeGetDependentNodes_v2                              \
  cudaGraphNodeGetDependentNodes_v2
#define cufetch_cudaStreamUpdateCaptureDependencies_v2                         \
  cudaStreamUpdateCaptureDependencies_v2
#define cufetch_cudaStreamGetCaptureInfo_v3 cudaStreamGetCaptureInfo_v3
#define cufetch_cudaGraphAddNode_v2 cudaGraphAddNode_v2
#else
#include "detail/before_edge_data.h"
#endif

#if CUDART_VERSION >= 13000
#define cufetch_cudaMemAdvise_v2 cudaMemAdvise
#define cufetch_cudaMemPrefetchAsync_v2 cudaMemPrefetchAsync
#elif CUDART_VERSION >= 12020
#define cufetch_cudaMemAdvise_v2 cudaMemAdvise_v2
#define cufetch_cudaMemPrefetchAsync_v2 cudaMemPrefetchAsync_v2
#else
/* These toolkits know no location but a device. */
CUFETCH_C_FUNCTION cudaError_t cufetch_cudaMemAdvise_v2(
    const void *pointer, size_t bytes, enum cudaMemoryAdvise advice,
    struct cudaMemLocation location) {
  return cudaMemAdvise(pointer, bytes, advice, location.id);
}

CUFETCH_C_FUNCTION cudaError_t cufetch_cudaMemPrefetchAsync_v2(
    const void *pointer, size_t bytes, struct cudaMemLocation location,
    unsigned flags, cudaStream_t stream CUFETCH_ZERO_BY_DEFAULT) {
  return flags ? cudaErrorInvalidValue
               : cudaMemPrefetchAsync(pointer, bytes, location.id, stream);
}
#endif

#endif
