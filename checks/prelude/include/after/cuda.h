/* The driver API's old signatures. Each name is a macro for its newest version.
 */
#pragma once
#pragma clang system_header

#include "../declare.h"

/* The guard tells NVIDIA's cuda.h from a project's own. */
#if defined(__cuda_cuda_h__) && CUDA_VERSION >= 12000
__OLD_SIGNATURE CUresult(cuGraphInstantiate)(CUgraphExec *__CALL_ONLY, CUgraph,
                                             CUgraphNode *, char *, size_t);
__OLD_SIGNATURE CUresult(cuGraphExecUpdate)(CUgraphExec __CALL_ONLY, CUgraph,
                                            CUgraphNode *,
                                            CUgraphExecUpdateResult *);
__OLD_SIGNATURE CUresult(cuGetProcAddress)(const char *__CALL_ONLY, void **,
                                           int, cuuint64_t);
#if CUDA_VERSION >= 13000
__OLD_SIGNATURE CUresult(cuCtxCreate)(CUcontext *__CALL_ONLY, unsigned,
                                      CUdevice);
__OLD_SIGNATURE CUresult(cuMemPrefetchAsync)(CUdeviceptr, size_t, CUdevice,
                                             CUstream __CALL_ONLY);
#endif
#endif
