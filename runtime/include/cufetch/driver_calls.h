/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
/* Calls of the driver API in the forms that CUDA 12 and 13 dropped, for C and
   C++. Each `cufetch_NAME` takes what NAME took, on CUDA 11.8, 12 and 13. */

#ifndef CUFETCH_DRIVER_CALLS_H
#define CUFETCH_DRIVER_CALLS_H

#include "detail/c_functions.h"

#include <cuda.h>

#if CUDA_VERSION >= 13000
#define CUFETCH_NEW_POINTER NULL,
#else
#define CUFETCH_NEW_POINTER
#endif

CUFETCH_C_FUNCTION CUresult cufetch_cuCtxCreate(CUcontext *context,
                                                unsigned flags,
                                                CUdevice device) {
  return cuCtxCreate(context, CUFETCH_NEW_POINTER flags, device);
}

CUFETCH_C_FUNCTION CUresult
cufetch_cuCtxCreate_v3(CUcontext *context, CUexecAffinityParam *affinities,
                       int count, unsigned flags, CUdevice device) {
#if CUDA_VERSION >= 13000
  static CUctxCreateParams zeroed;
  CUctxCreateParams parameters = zeroed;
  parameters.execAffinityParams = affinities;
  parameters.numExecAffinityParams = count;
  return cuCtxCreate(context, affinities && count != 0 ? &parameters : NULL,
                     flags, device);
#else
  return cuCtxCreate_v3(context, affinities, count, flags, device);
#endif
}

CUFETCH_C_FUNCTION CUresult cufetch_cuGraphGetEdges(CUgraph graph,
                                                    CUgraphNode *from,
                                                    CUgraphNode *to,
                                                    size_t *count) {
  return cuGraphGetEdges(graph, from, to, CUFETCH_NEW_POINTER count);
}

CUFETCH_C_FUNCTION CUresult
cufetch_cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from,
                               const CUgraphNode *to, size_t count) {
  return cuGraphAddDependencies(graph, from, to, CUFETCH_NEW_POINTER count);
}

CUFETCH_C_FUNCTION CUresult
cufetch_cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from,
                                  const CUgraphNode *to, size_t count) {
  return cuGraphRemoveDependencies(graph, from, to, CUFETCH_NEW_POINTER count);
}

CUFETCH_C_FUNCTION CUresult cufetch_cuGraphNodeGetDependencies(
    CUgraphNode node, CUgraphNode *nodes, size_t *count) {
  return cuGraphNodeGetDependencies(node, nodes, CUFETCH_NEW_POINTER count);
}

CUFETCH_C_FUNCTION CUresult cufetch_cuGraphNodeGetDependentNodes(
    CUgraphNode node, CUgraphNode *nodes, size_t *count) {
  return cuGraphNodeGetDependentNodes(node, nodes, CUFETCH_NEW_POINTER count);
}

CUFETCH_C_FUNCTION CUresult cufetch_cuStreamUpdateCaptureDependencies(
    CUstream stream, CUgraphNode *nodes, size_t count, unsigned flags) {
  return cuStreamUpdateCaptureDependencies(stream, nodes,
                                           CUFETCH_NEW_POINTER count, flags);
}

CUFETCH_C_FUNCTION CUresult cufetch_cuStreamGetCaptureInfo_v2(
    CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
    CUgraph *graph, const CUgraphNode **nodes, size_t *count) {
#if CUDA_VERSION >= 12000
  return cuStreamGetCaptureInfo(stream, status, id, graph, nodes,
                                CUFETCH_NEW_POINTER count);
#else
  return cuStreamGetCaptureInfo_v2(stream, status, id, graph, nodes, count);
#endif
}

CUFETCH_C_FUNCTION CUresult cufetch_cuStreamGetCaptureInfo(
    CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id) {
  return cufetch_cuStreamGetCaptureInfo_v2(stream, status, id, NULL, NULL,
                                           NULL);
}

/* Before this version there is no structure to pass. */
#if CUDA_VERSION >= 12020
CUFETCH_C_FUNCTION
CUresult cufetch_cuGraphAddNode(CUgraphNode *node, CUgraph graph,
                                const CUgraphNode *nodes, size_t count,
                                CUgraphNodeParams *parameters) {
  return cuGraphAddNode(node, graph, nodes, CUFETCH_NEW_POINTER count,
                        parameters);
}
#endif

#undef CUFETCH_NEW_POINTER

/* From CUDA 12 on, a failure names no node and leaves the log empty. */
CUFETCH_C_FUNCTION CUresult cufetch_cuGraphInstantiate(CUgraphExec *executable,
                                                       CUgraph graph,
                                                       CUgraphNode *culprit,
                                                       char *message,
                                                       size_t bytes) {
#if CUDA_VERSION >= 12000
  if (culprit)
    *culprit = NULL;
  if (message && bytes > 0)
    *message = 0;
  return cuGraphInstantiateWithFlags(executable, graph, 0);
#else
  return cuGraphInstantiate(executable, graph, culprit, message, bytes);
#endif
}

CUFETCH_C_FUNCTION CUresult cufetch_cuGraphExecUpdate(
    CUgraphExec executable, CUgraph graph, CUgraphNode *culprit,
    CUgraphExecUpdateResult *result) {
#if CUDA_VERSION >= 12000
  CUgraphExecUpdateResultInfo info = {CU_GRAPH_EXEC_UPDATE_ERROR, NULL, NULL};
  const CUresult error = cuGraphExecUpdate(executable, graph, &info);
  if (culprit)
    *culprit = info.errorNode;
  if (result)
    *result = info.result;
  return error;
#else
  return cuGraphExecUpdate(executable, graph, culprit, result);
#endif
}

#endif
