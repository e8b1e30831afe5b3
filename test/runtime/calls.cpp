// The stand-ins for changed calls hand on each argument, and give back each
// result. This file plays the runtime and the driver of CUDA 13.
//
// REQUIRES: cuda-13
// DEFINE: %{build} = g++ -std=c++11 -Wall -Wextra -Werror -I%runtime %s
// RUN: %{build} -isystem %cuda_path/include -o %t && %t

#include <cufetch/driver_calls.h>
#include <cufetch/runtime_calls.h>

#include <cassert>

#if CUDA_VERSION >= 13000

namespace {
cudaGraphNode_t nodes[2];
CUexecAffinityParam affinity;
} // namespace

cudaError_t cudaGraphAddDependencies(cudaGraph_t, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to,
                                     const cudaGraphEdgeData *data,
                                     size_t count) {
  assert(from == nodes && to == nodes + 1 && !data && count == 1);
  return cudaErrorInvalidValue;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t, cudaGraph_t,
                                cudaGraphExecUpdateResultInfo *info) {
  info->result = cudaGraphExecUpdateErrorTopologyChanged;
  info->errorNode = reinterpret_cast<cudaGraphNode_t>(nodes);
  return cudaErrorGraphExecUpdateFailure;
}

CUresult cuCtxCreate(CUcontext *, CUctxCreateParams *parameters, unsigned flags,
                     CUdevice device) {
  assert(flags == CU_CTX_SCHED_YIELD && device == 3);
  if (!parameters)
    return CUDA_SUCCESS;
  assert(parameters->execAffinityParams == &affinity &&
         parameters->numExecAffinityParams == 1 && !parameters->cigParams);
  return CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY;
}

int main() {
  assert(cufetch_cudaGraphAddDependencies(nullptr, nodes, nodes + 1, 1) ==
         cudaErrorInvalidValue);

  cudaGraphNode_t culprit = nullptr;
  cudaGraphExecUpdateResult result = cudaGraphExecUpdateSuccess;
  assert(cufetch_cudaGraphExecUpdate(nullptr, nullptr, &culprit, &result) ==
         cudaErrorGraphExecUpdateFailure);
  assert(culprit && result == cudaGraphExecUpdateErrorTopologyChanged);

  CUcontext context;
  assert(cufetch_cuCtxCreate(&context, CU_CTX_SCHED_YIELD, 3) == CUDA_SUCCESS);
  assert(cufetch_cuCtxCreate_v3(&context, nullptr, 0, CU_CTX_SCHED_YIELD, 3) ==
         CUDA_SUCCESS);
  assert(cufetch_cuCtxCreate_v3(&context, &affinity, 1, CU_CTX_SCHED_YIELD,
                                3) == CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY);
}

#endif
