// The rows for functions that are still there, and take other arguments or have
// lost a suffix.

#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/cuda/removed/Rows.h"

namespace clang::tidy::cuda {
namespace {

bool isDriver(StringRef Name) { return !Name.starts_with("cuda"); }
StringRef resultOf(StringRef Name) {
  return isDriver(Name) ? "CUresult" : "cudaError_t";
}

/// The runtime has `Form` with a prefix.
Row wrapped(Row Call, const Twine &Form) {
  return Call.becomes("cufetch_" + Form)
      .from(isDriver(Call.Name) ? DriverCallsHeader : RuntimeCallsHeader);
}

/// `__CALL_ONLY` must mark one pointer among the parameters.
Row signature(unsigned In, StringRef Name, StringRef Parameters) {
  return Row(ApiKind::Signature, In, Name,
             {isDriver(Name) ? "driver" : "signatures",
              ("__OLD_SIGNATURE " + resultOf(Name) + "($)(" + Parameters + ");")
                  .str()})
      .taking(Parameters.count(',') + 1);
}

/// One whose number of arguments tells it from the current form.
Row counted(unsigned In, StringRef Name, StringRef Parameters) {
  return signature(In, Name, Parameters).with(&RemovedApi::IsToldByCount);
}

Row withoutEdgeData(StringRef Name, StringRef Parameters) {
  return wrapped(counted(13, Name, Parameters), Name)
      .advise("it takes a pointer to edge data now, which may be null");
}

Row shortCaptureInfo(StringRef Name, StringRef Parameters) {
  return wrapped(counted(12, Name, Parameters), Name)
      .advise("it takes more pointers now, which may be null");
}

Row withLog(const Row &Call) {
  return wrapped(Call, Call.Name)
      .advise("call its '...WithFlags' form, with 0 for the last three "
              "arguments")
      .confirm("from CUDA 12 on, a failure names no node and leaves the log "
               "empty");
}

Row withTwoResults(StringRef Name, StringRef Parameters) {
  return wrapped(counted(12, Name, Parameters), Name)
      .advise("it takes one result structure for the last two arguments now");
}

Row suffixed(StringRef Name, StringRef Form = {}, unsigned In = 13) {
  return wrapped({ApiKind::Name, In, Name,
                  anyFunction(isDriver(Name) ? "driver_names" : "runtime_names",
                              resultOf(Name))},
                 Form.empty() ? Name : Form)
      .with(&RemovedApi::IsFixedOnlyInCalls)
      .advise("from CUDA " + Twine(In) + " on, only '" + Name.drop_back(3) +
              "' is declared, in its newest form");
}

Row withFailureIndex(StringRef Name, StringRef Parameters) {
  return signature(13, Name, Parameters)
      .advise("from CUDA 13 on, leave out the pointer for the failure's index");
}

} // namespace

Rows callRows() {
  return {
      signature(13, "cudaMemAdvise",
                "const void *__CALL_ONLY, size_t, enum cudaMemoryAdvise, int")
          .becomes("cufetch::memAdvise")
          .from(DeviceHeader)
          .advise("it takes a 'cudaMemLocation' now"),
      signature(
          13, "cudaMemPrefetchAsync",
          "const void *__CALL_ONLY, size_t, int, cudaStream_t __CUDA_TIDY_ZERO")
          .becomes("cufetch::memPrefetchAsync")
          .from(DeviceHeader)
          .advise("it takes a 'cudaMemLocation' and flags now"),
      suffixed("cudaMemAdvise_v2"),
      suffixed("cudaMemPrefetchAsync_v2"),
      signature(13, "cuMemAdvise",
                "CUdeviceptr, size_t, CUmem_advise, CUdevice __THEN_CALL_ONLY")
          .advise("it takes a 'CUmemLocation' now"),
      signature(13, "cuMemPrefetchAsync",
                "CUdeviceptr, size_t, CUdevice, CUstream __CALL_ONLY")
          .advise("it takes a 'CUmemLocation' and flags now"),

      wrapped(counted(13, "cuCtxCreate",
                      "CUcontext *__CALL_ONLY, unsigned, CUdevice"),
              "cuCtxCreate")
          .advise("it takes a second pointer now, which may be null"),
      suffixed("cuCtxCreate_v2", "cuCtxCreate"),
      suffixed("cuCtxCreate_v3"),

      withoutEdgeData(
          "cudaGraphAddNode",
          "cudaGraphNode_t *__CALL_ONLY, cudaGraph_t, const cudaGraphNode_t *, "
          "size_t, struct cudaGraphNodeParams *"),
      withoutEdgeData("cudaGraphGetEdges",
                      "cudaGraph_t __CALL_ONLY, cudaGraphNode_t *, "
                      "cudaGraphNode_t *, size_t *"),
      withoutEdgeData("cudaGraphAddDependencies",
                      "cudaGraph_t __CALL_ONLY, const cudaGraphNode_t *, const "
                      "cudaGraphNode_t *, size_t"),
      withoutEdgeData("cudaGraphRemoveDependencies",
                      "cudaGraph_t __CALL_ONLY, const cudaGraphNode_t *, const "
                      "cudaGraphNode_t *, size_t"),
      withoutEdgeData(
          "cudaGraphNodeGetDependencies",
          "cudaGraphNode_t __CALL_ONLY, cudaGraphNode_t *, size_t *"),
      withoutEdgeData(
          "cudaGraphNodeGetDependentNodes",
          "cudaGraphNode_t __CALL_ONLY, cudaGraphNode_t *, size_t *"),
      wrapped(signature(13, "cudaStreamUpdateCaptureDependencies",
                        "cudaStream_t __CALL_ONLY, cudaGraphNode_t *, size_t, "
                        "unsigned __CUDA_TIDY_ZERO"),
              "cudaStreamUpdateCaptureDependencies")
          .with(&RemovedApi::HasAmbiguousZero)
          .advise("it takes a pointer to edge data now, which may be null"),
      wrapped(
          signature(13, "cudaStreamGetCaptureInfo",
                    "cudaStream_t __CALL_ONLY, enum cudaStreamCaptureStatus "
                    "*, unsigned long long *, cudaGraph_t *, const "
                    "cudaGraphNode_t **, size_t *"),
          "cudaStreamGetCaptureInfo_v2")
          .with(&RemovedApi::NeedsLastArgument)
          .with(&RemovedApi::IsFromTwelve)
          .advise("it takes a pointer to edge data now, which may be null"),
      shortCaptureInfo("cudaStreamGetCaptureInfo",
                       "cudaStream_t __CALL_ONLY, enum cudaStreamCaptureStatus "
                       "*, unsigned long long *")
          .onlyInC(),
      suffixed("cudaGraphAddNode_v2"),
      suffixed("cudaGraphGetEdges_v2"),
      suffixed("cudaGraphAddDependencies_v2"),
      suffixed("cudaGraphRemoveDependencies_v2"),
      suffixed("cudaGraphNodeGetDependencies_v2"),
      suffixed("cudaGraphNodeGetDependentNodes_v2"),
      suffixed("cudaStreamUpdateCaptureDependencies_v2"),
      suffixed("cudaStreamGetCaptureInfo_v2"),
      suffixed("cudaStreamGetCaptureInfo_v3"),

      withoutEdgeData("cuGraphAddNode",
                      "CUgraphNode *__CALL_ONLY, CUgraph, const CUgraphNode *, "
                      "size_t, CUgraphNodeParams *"),
      withoutEdgeData(
          "cuGraphGetEdges",
          "CUgraph __CALL_ONLY, CUgraphNode *, CUgraphNode *, size_t *"),
      withoutEdgeData("cuGraphAddDependencies",
                      "CUgraph __CALL_ONLY, const CUgraphNode *, const "
                      "CUgraphNode *, size_t"),
      withoutEdgeData("cuGraphRemoveDependencies",
                      "CUgraph __CALL_ONLY, const CUgraphNode *, const "
                      "CUgraphNode *, size_t"),
      withoutEdgeData("cuGraphNodeGetDependencies",
                      "CUgraphNode __CALL_ONLY, CUgraphNode *, size_t *"),
      withoutEdgeData("cuGraphNodeGetDependentNodes",
                      "CUgraphNode __CALL_ONLY, CUgraphNode *, size_t *"),
      withoutEdgeData("cuStreamUpdateCaptureDependencies",
                      "CUstream __CALL_ONLY, CUgraphNode *, size_t, unsigned"),
      wrapped(withoutEdgeData(
                  "cuStreamGetCaptureInfo",
                  "CUstream __CALL_ONLY, CUstreamCaptureStatus *, cuuint64_t "
                  "*, CUgraph *, const CUgraphNode **, size_t *"),
              "cuStreamGetCaptureInfo_v2")
          .with(&RemovedApi::IsFromTwelve),
      shortCaptureInfo(
          "cuStreamGetCaptureInfo",
          "CUstream __CALL_ONLY, CUstreamCaptureStatus *, cuuint64_t *"),
      suffixed("cuStreamGetCaptureInfo_v2"),

      withLog(counted(12, "cudaGraphInstantiate",
                      "cudaGraphExec_t *__CALL_ONLY, cudaGraph_t, "
                      "cudaGraphNode_t *, char *, size_t"))
          .keptUnder("__CUDA_RUNTIME_H__"),
      withLog(counted(
          12, "cuGraphInstantiate",
          "CUgraphExec *__CALL_ONLY, CUgraph, CUgraphNode *, char *, size_t")),
      wrapped(withLog(suffixed("cuGraphInstantiate_v2", {}, 12)),
              "cuGraphInstantiate"),
      withTwoResults(
          "cudaGraphExecUpdate",
          "cudaGraphExec_t __CALL_ONLY, cudaGraph_t, cudaGraphNode_t "
          "*, enum cudaGraphExecUpdateResult *")
          .keptUnder("__CUDACC__"),
      withTwoResults("cuGraphExecUpdate",
                     "CUgraphExec __CALL_ONLY, CUgraph, CUgraphNode *, "
                     "CUgraphExecUpdateResult *"),

      counted(12, "cuGetProcAddress",
              "const char *__CALL_ONLY, void **, int, cuuint64_t")
          .advise("from CUDA 12 on, add a null pointer as the last argument"),
      counted(12, "cudaGetDriverEntryPoint",
              "const char *__CALL_ONLY, void **, unsigned long long")
          .onlyInC()
          .advise("from CUDA 12 on, add a null pointer as the last argument"),
      withFailureIndex("cudaMemcpyBatchAsync",
                       "const void *__CALL_ONLY, const void *, size_t *, "
                       "size_t, void *, size_t *, size_t, size_t *, "
                       "cudaStream_t"),
      withFailureIndex("cudaMemcpy3DBatchAsync",
                       "size_t, void *__CALL_ONLY, size_t *, unsigned long "
                       "long, cudaStream_t"),
      withFailureIndex("cuMemcpyBatchAsync",
                       "CUdeviceptr *__CALL_ONLY, CUdeviceptr *, size_t *, "
                       "size_t, void *, size_t *, size_t, size_t *, CUstream"),
      withFailureIndex("cuMemcpy3DBatchAsync",
                       "size_t, void *__CALL_ONLY, size_t *, unsigned long "
                       "long, CUstream"),
  };
}

} // namespace clang::tidy::cuda
