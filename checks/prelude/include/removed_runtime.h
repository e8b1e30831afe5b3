/* What the runtime API lost, besides texture references. */
#pragma once
#pragma clang system_header

#include "declare.h"

__FALLBACKS_BEGIN
#if CUDART_VERSION >= 12000
typedef int __FALLBACK(cudaOutputMode_t);
__FALLBACK_CONSTANT(int, cudaKeyValuePair, 0)
__FALLBACK_CONSTANT(int, cudaCSV, 1)
cudaError_t __FALLBACK(cudaProfilerInitialize)(const char *, const char *, int);
#ifndef cudaDevicePropDontCare
extern const struct cudaDeviceProp __FALLBACK(cudaDevicePropDontCare);
#endif
#endif

#if CUDART_VERSION >= 13000
cudaError_t __FALLBACK(cudaThreadSynchronize)(void);
cudaError_t __FALLBACK(cudaThreadExit)(void);
cudaError_t __FALLBACK(cudaThreadSetLimit)(enum cudaLimit, size_t);
cudaError_t __FALLBACK(cudaThreadGetLimit)(size_t *, enum cudaLimit);
cudaError_t __FALLBACK(cudaThreadSetCacheConfig)(enum cudaFuncCache);
cudaError_t __FALLBACK(cudaThreadGetCacheConfig)(enum cudaFuncCache *);
cudaError_t __FALLBACK(cudaSetDoubleForDevice)(double *);
cudaError_t __FALLBACK(cudaSetDoubleForHost)(double *);

struct cudaLaunchParams {
  void *func;
  dim3 gridDim, blockDim;
  void **args;
  size_t sharedMem;
  cudaStream_t stream;
};
cudaError_t __FALLBACK(cudaLaunchCooperativeKernelMultiDevice)(
    struct cudaLaunchParams *, unsigned, unsigned __CUDA_TIDY_ZERO);
#ifndef cudaCooperativeLaunchMultiDeviceNoPreSync
__FALLBACK_CONSTANT(int, cudaCooperativeLaunchMultiDeviceNoPreSync, 1)
__FALLBACK_CONSTANT(int, cudaCooperativeLaunchMultiDeviceNoPostSync, 2)
#endif
#ifndef cudaDevAttrCooperativeMultiDeviceLaunch
__FALLBACK_CONSTANT(enum cudaDeviceAttr,
                    cudaDevAttrCooperativeMultiDeviceLaunch, 96)
#endif
#ifndef cudaDevAttrMaxTimelineSemaphoreInteropSupported
__FALLBACK_CONSTANT(enum cudaDeviceAttr,
                    cudaDevAttrMaxTimelineSemaphoreInteropSupported, 114)
#endif
#ifndef cudaStreamGetCaptureInfo_v2
cudaError_t __FALLBACK(cudaStreamGetCaptureInfo_v2)(
    cudaStream_t, enum cudaStreamCaptureStatus *,
    unsigned long long *__CUDA_TIDY_ZERO, cudaGraph_t *__CUDA_TIDY_ZERO,
    const cudaGraphNode_t **__CUDA_TIDY_ZERO, size_t *__CUDA_TIDY_ZERO);
#endif
#endif

#ifdef __cplusplus
/* Tells FallbackLookup.cpp that the names above exist. */
struct __is_complete;
#endif
__FALLBACKS_END

/* C++ keeps these forms as overloads in cuda_runtime.h. */
#if CUDART_VERSION >= 12000 && !defined(__cplusplus)
__OLD_SIGNATURE cudaError_t cudaGraphInstantiate(cudaGraphExec_t *__CALL_ONLY,
                                                 cudaGraph_t, cudaGraphNode_t *,
                                                 char *, size_t);
__OLD_SIGNATURE cudaError_t
cudaGraphExecUpdate(cudaGraphExec_t __CALL_ONLY, cudaGraph_t, cudaGraphNode_t *,
                    enum cudaGraphExecUpdateResult *);
#endif

#if CUDART_VERSION >= 13000
__OLD_SIGNATURE cudaError_t(cudaMemAdvise)(const void *__CALL_ONLY, size_t,
                                           enum cudaMemoryAdvise, int);
__OLD_SIGNATURE
cudaError_t(cudaMemPrefetchAsync)(const void *__CALL_ONLY, size_t, int,
                                  cudaStream_t __CUDA_TIDY_ZERO);
__OLD_SIGNATURE cudaError_t(cudaGraphGetEdges)(cudaGraph_t __CALL_ONLY,
                                               cudaGraphNode_t *,
                                               cudaGraphNode_t *, size_t *);
__OLD_SIGNATURE
cudaError_t(cudaGraphNodeGetDependencies)(cudaGraphNode_t __CALL_ONLY,
                                          cudaGraphNode_t *, size_t *);
__OLD_SIGNATURE
cudaError_t(cudaGraphNodeGetDependentNodes)(cudaGraphNode_t __CALL_ONLY,
                                            cudaGraphNode_t *, size_t *);
__OLD_SIGNATURE cudaError_t(cudaGraphAddDependencies)(cudaGraph_t __CALL_ONLY,
                                                      const cudaGraphNode_t *,
                                                      const cudaGraphNode_t *,
                                                      size_t);
__OLD_SIGNATURE
cudaError_t(cudaGraphRemoveDependencies)(cudaGraph_t __CALL_ONLY,
                                         const cudaGraphNode_t *,
                                         const cudaGraphNode_t *, size_t);
__OLD_SIGNATURE
cudaError_t(cudaGraphAddNode)(cudaGraphNode_t *__CALL_ONLY, cudaGraph_t,
                              const cudaGraphNode_t *, size_t,
                              struct cudaGraphNodeParams *);
__OLD_SIGNATURE
cudaError_t(cudaStreamUpdateCaptureDependencies)(cudaStream_t __CALL_ONLY,
                                                 cudaGraphNode_t *, size_t,
                                                 unsigned __CUDA_TIDY_ZERO);
#endif
