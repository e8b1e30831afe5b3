/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
/* The end of runtime_calls.h for toolkits that have no type for edge data, so
   that a program can only pass a null pointer. */
#pragma once

struct cufetch_NoEdgeData;

CUFETCH_C_FUNCTION cudaError_t cufetch_cudaGraphGetEdges_v2(
    cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
    struct cufetch_NoEdgeData *data, size_t *count) {
  return data ? cudaErrorNotSupported
              : cudaGraphGetEdges(graph, from, to, count);
}

CUFETCH_C_FUNCTION cudaError_t cufetch_cudaGraphAddDependencies_v2(
    cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
    struct cufetch_NoEdgeData *data, size_t count) {
  return data ? cudaErrorNotSupported
              : cudaGraphAddDependencies(graph, from, to, count);
}

CUFETCH_C_FUNCTION cudaError_t cufetch_cudaGraphRemoveDependencies_v2(
    cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
    struct cufetch_NoEdgeData *data, size_t count) {
  return data ? cudaErrorNotSupported
              : cudaGraphRemoveDependencies(graph, from, to, count);
}

CUFETCH_C_FUNCTION cudaError_t cufetch_cudaGraphNodeGetDependencies_v2(
    cudaGraphNode_t node, cudaGraphNode_t *nodes,
    struct cufetch_NoEdgeData *data, size_t *count) {
  return data ? cudaErrorNotSupported
              : cudaGraphNodeGetDependencies(node, nodes, count);
}

CUFETCH_C_FUNCTION cudaError_t cufetch_cudaGraphNodeGetDependentNodes_v2(
    cudaGraphNode_t node, cudaGraphNode_t *nodes,
    struct cufetch_NoEdgeData *data, size_t *count) {
  return data ? cudaErrorNotSupported
              : cudaGraphNodeGetDependentNodes(node, nodes, count);
}

CUFETCH_C_FUNCTION cudaError_t cufetch_cudaStreamUpdateCaptureDependencies_v2(
    cudaStream_t stream, cudaGraphNode_t *nodes,
    struct cufetch_NoEdgeData *data, size_t count,
    unsigned flags CUFETCH_ZERO_BY_DEFAULT) {
  return data
             ? cudaErrorNotSupported
             : cudaStreamUpdateCaptureDependencies(stream, nodes, count, flags);
}

CUFETCH_C_FUNCTION cudaError_t cufetch_cudaStreamGetCaptureInfo_v3(
    cudaStream_t stream, enum cudaStreamCaptureStatus *status,
    unsigned long long *id CUFETCH_ZERO_BY_DEFAULT,
    cudaGraph_t *graph CUFETCH_ZERO_BY_DEFAULT,
    const cudaGraphNode_t **nodes CUFETCH_ZERO_BY_DEFAULT,
    struct cufetch_NoEdgeData *data CUFETCH_ZERO_BY_DEFAULT,
    size_t *count CUFETCH_ZERO_BY_DEFAULT) {
  return data ? cudaErrorNotSupported
              : cudaStreamGetCaptureInfo_v2(stream, status, id, graph, nodes,
                                            count);
}
