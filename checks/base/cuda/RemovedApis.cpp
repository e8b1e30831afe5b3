#include "checks/base/cuda/RemovedApis.h"
#include "checks/base/cuda/RuntimeFiles.h"

namespace clang::tidy::cuda {
namespace {

struct Row : RemovedApi {
  using RemovedApi::RemovedApi;
  Row becomes(StringRef Text) { return Replacement = Text, *this; }
  Row advise(StringRef Text) { return Advice = Text, *this; }
  Row confirm(StringRef Text) { return Judgement = Text, *this; }
  Row in(StringRef Namespace) { return Scope = Namespace, common(); }
  Row from(StringRef File) { return Header = File, *this; }
  Row orUnsigned(StringRef Text) { return UnsignedReplacement = Text, *this; }
  Row taking(unsigned Count) { return Arguments = Count, *this; }
  Row common() { return IsCommonWord = true, *this; }
  Row onlyInC() { return IsOnlyGoneInC = true, *this; }
};

constexpr llvm::StringLiteral FullMask =
    "the mask 0xffffffff is right only if every thread of the warp that has "
    "not exited gets here; otherwise name the threads that do";
constexpr llvm::StringLiteral NoMultiDevice =
    "launch on each device with 'cudaLaunchCooperativeKernel'; grids on "
    "several devices can no longer synchronize";
constexpr llvm::StringLiteral NoProfilerConfig =
    "delete it, and give the profiler its settings on its command line";
constexpr llvm::StringLiteral NoEdgeData =
    "from CUDA 13 on, pass a null pointer for the edge data";
constexpr llvm::StringLiteral ResultInfo =
    "from CUDA 12 on, pass one result structure for the last two arguments";
constexpr llvm::StringLiteral InstantiateFlags =
    "call its '...WithFlags' form, with 0 for the last three arguments";

Row runtime(unsigned In, StringRef Name, const Twine &Text) {
  return {ApiKind::Name, In, Name, {"runtime", Text.str()}};
}
Row runtimeFunction(unsigned In, StringRef Name, StringRef Parameters) {
  return runtime(In, Name, "cudaError_t __FALLBACK($)(" + Parameters + ");");
}
Row enumerator(unsigned In, StringRef Name, StringRef Type, int Value) {
  return runtime(In, Name,
                 "__FALLBACK_CONSTANT(" + Type + ", $, " + Twine(Value) + ")");
}
Row cufftCode(StringRef Name, StringRef Value) {
  return Row(ApiKind::Constant, 13, Name,
             {"cufft",
              ("__FALLBACK_CONSTANT(cufftResult, $, " + Value + ")").str()})
      .becomes(Value)
      .advise("use its value, which older versions may still return");
}
Row property(StringRef Name, StringRef Attribute) {
  return Row(ApiKind::DeviceProperty, 13, Name, {AsField, ""})
      .becomes(Attribute)
      .from(DeviceHeader);
}
/// `__CALL_ONLY` must mark one pointer among the parameters.
Row signature(unsigned In, StringRef Name, StringRef Parameters) {
  const bool IsDriver = !Name.starts_with("cuda");
  return Row(ApiKind::Signature, In, Name,
             {IsDriver ? "driver" : "signatures",
              (Twine("__OLD_SIGNATURE ") +
               (IsDriver ? "CUresult" : "cudaError_t") + "($)(" + Parameters +
               ");")
                  .str()})
      .taking(Parameters.count(',') + 1);
}
Row withoutEdgeData(StringRef Name, StringRef Parameters) {
  return signature(13, Name, Parameters).advise(NoEdgeData);
}
Row symbol(StringRef Name, unsigned Position) {
  return Row(ApiKind::SymbolByString, 5, Name, {StillDeclared, ""})
      .taking(Position)
      .advise("pass the variable itself")
      .confirm("the call fails as it stands, and will work without the quotes");
}
Row warp(StringRef Name, StringRef Replacement,
         Declaration Parsed = {StillDeclared, ""},
         ApiKind Kind = ApiKind::WarpFunction) {
  return Row(Kind, 12, Name, std::move(Parsed))
      .becomes(Replacement)
      .confirm(FullMask);
}
Row shuffle(StringRef Name, StringRef Replacement, StringRef Lane) {
  return warp(Name, Replacement,
              {"shuffles", ("__SHUFFLES($, " + Lane + ")").str()});
}
Row intrinsic(StringRef Name, StringRef Replacement, const Twine &Text) {
  return Row(ApiKind::Name, 12, Name,
             {"intrinsics", ("__INTRINSIC " + Text).str()})
      .becomes(Replacement)
      .common();
}
Row conversion(StringRef Name, StringRef Replacement, StringRef To,
               StringRef From) {
  return intrinsic(Name, Replacement,
                   To + "($)(" + From + ", cudaRoundMode = cudaRoundZero);")
      .taking(1)
      .advise("use the intrinsic with two leading underscores whose suffix "
              "names the rounding: '_rn', '_rz', '_ru' or '_rd'");
}
Row library(StringRef Scope, StringRef Part, StringRef Name, const Twine &Text,
            ApiKind Kind = ApiKind::Name) {
  return Row(Kind, 13, Name, {Part, Text.str()}).in(Scope);
}
Row functorBase(StringRef Name, unsigned Arguments, StringRef Text) {
  return library("thrust", "thrust", Name, Text, ApiKind::FunctorBase)
      .taking(Arguments)
      .advise("drop the base class, and declare any of its typedefs that you "
              "use");
}
Row cub(StringRef Name, StringRef Signature) {
  return library("cub", "cub", Name, "__device__ " + Signature + ";");
}
Row cubOperator(StringRef Name, StringRef Replacement,
                StringRef Result = "__COMMON") {
  return library("cub", "cub", Name, "__OPERATOR($, " + Result + ")")
      .becomes(Replacement)
      .from("thrust/functional.h")
      .confirm("CUB picks some faster paths, and so the order of a sum, by the "
               "operator's type");
}
Row cubIterator(StringRef Name, StringRef Parameters, const Twine &Type,
                ApiKind Kind = ApiKind::Name) {
  return library("cub", "iterators", Name,
                 "template <" + Parameters +
                     "class __Offset = ptrdiff_t> using $ = " + Type + ";",
                 Kind);
}
Row thrustIterator(StringRef Name, StringRef Replacement, StringRef Header) {
  return cubIterator(Name, "class __T, ", Replacement + "<__T>")
      .becomes(Replacement)
      .from(Header)
      .taking(1)
      .confirm("Thrust's iterator takes no offset type as its second template "
               "argument");
}
Row cubMacro(StringRef Name, StringRef Body) {
  return {ApiKind::Name,
          13,
          Name,
          {"macros", ("#define $(__a, __b) " + Body).str()}};
}
Row header(StringRef Name, const Twine &Text) {
  return {ApiKind::Header, 13, Name, {AsHeader, Text.str()}};
}
Row renamedHeader(StringRef Name, StringRef Replacement) {
  return header(Name, "#include <" + Replacement + ">").becomes(Replacement);
}
Row iteratorHeader(StringRef Name) {
  return header(Name, "#include \"../../../cub_iterators.h\"");
}

} // namespace

ArrayRef<RemovedApi> removedApis() {
  static const RemovedApi Table[] = {
      runtimeFunction(13, "cudaThreadSynchronize", "void")
          .becomes("cudaDeviceSynchronize"),
      runtimeFunction(13, "cudaThreadExit", "void").becomes("cudaDeviceReset"),
      runtimeFunction(13, "cudaThreadGetLimit", "size_t *, enum cudaLimit")
          .becomes("cudaDeviceGetLimit"),
      runtimeFunction(13, "cudaThreadSetLimit", "enum cudaLimit, size_t")
          .becomes("cudaDeviceSetLimit"),
      runtimeFunction(13, "cudaThreadGetCacheConfig", "enum cudaFuncCache *")
          .becomes("cudaDeviceGetCacheConfig"),
      runtimeFunction(13, "cudaThreadSetCacheConfig", "enum cudaFuncCache")
          .becomes("cudaDeviceSetCacheConfig"),
      enumerator(13, "cudaDevAttrMaxTimelineSemaphoreInteropSupported",
                 "enum cudaDeviceAttr", 114)
          .becomes("cudaDevAttrTimelineSemaphoreInteropSupported"),
      runtimeFunction(13, "cudaSetDoubleForDevice", "double *")
          .advise("delete the call"),
      runtimeFunction(13, "cudaSetDoubleForHost", "double *")
          .advise("delete the call"),
      runtime(13, "cudaLaunchParams",
              "struct $ { void *func; dim3 gridDim, blockDim; void **args; "
              "size_t sharedMem; cudaStream_t stream; };")
          .advise(NoMultiDevice),
      runtimeFunction(
          13, "cudaLaunchCooperativeKernelMultiDevice",
          "struct cudaLaunchParams *, unsigned, unsigned __CUDA_TIDY_ZERO")
          .advise(NoMultiDevice),
      enumerator(13, "cudaCooperativeLaunchMultiDeviceNoPreSync", "int", 1)
          .advise(NoMultiDevice),
      enumerator(13, "cudaCooperativeLaunchMultiDeviceNoPostSync", "int", 2)
          .advise(NoMultiDevice),
      enumerator(13, "cudaDevAttrCooperativeMultiDeviceLaunch",
                 "enum cudaDeviceAttr", 96)
          .advise(NoMultiDevice),
      runtimeFunction(
          13, "cudaStreamGetCaptureInfo_v2",
          "cudaStream_t, enum cudaStreamCaptureStatus *, unsigned long "
          "long *__CUDA_TIDY_ZERO, "
          "cudaGraph_t *__CUDA_TIDY_ZERO, const cudaGraphNode_t "
          "**__CUDA_TIDY_ZERO, size_t *__CUDA_TIDY_ZERO")
          .advise("from CUDA 13 on, call 'cudaStreamGetCaptureInfo' with a "
                  "null pointer for the edge data"),
      runtimeFunction(12, "cudaProfilerInitialize",
                      "const char *, const char *, int")
          .advise(NoProfilerConfig),
      runtime(12, "cudaOutputMode_t", "typedef int __FALLBACK($);")
          .advise(NoProfilerConfig),
      enumerator(12, "cudaKeyValuePair", "int", 0).advise(NoProfilerConfig),
      enumerator(12, "cudaCSV", "int", 1).advise(NoProfilerConfig),
      runtime(12, "cudaDevicePropDontCare",
              "extern const struct cudaDeviceProp __FALLBACK($);")
          .advise("zero the structure, and set the fields that matter"),

      property("clockRate", "cudaDevAttrClockRate"),
      property("memoryClockRate", "cudaDevAttrMemoryClockRate"),
      property("computeMode", "cudaDevAttrComputeMode"),
      property("deviceOverlap", "cudaDevAttrGpuOverlap"),
      property("kernelExecTimeoutEnabled", "cudaDevAttrKernelExecTimeout"),
      property("maxTexture1DLinear", "cudaDevAttrMaxTexture1DLinearWidth"),
      property("singleToDoublePrecisionPerfRatio",
               "cudaDevAttrSingleToDoublePrecisionPerfRatio"),
      property("cooperativeMultiDeviceLaunch", {}).advise(NoMultiDevice),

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
      withoutEdgeData("cudaStreamUpdateCaptureDependencies",
                      "cudaStream_t __CALL_ONLY, cudaGraphNode_t *, size_t, "
                      "unsigned __CUDA_TIDY_ZERO"),
      signature(12, "cudaGraphInstantiate",
                "cudaGraphExec_t *__CALL_ONLY, cudaGraph_t, cudaGraphNode_t *, "
                "char *, size_t")
          .onlyInC()
          .advise(InstantiateFlags),
      signature(12, "cudaGraphExecUpdate",
                "cudaGraphExec_t __CALL_ONLY, cudaGraph_t, cudaGraphNode_t *, "
                "enum cudaGraphExecUpdateResult *")
          .onlyInC()
          .advise(ResultInfo),
      signature(
          12, "cuGraphInstantiate",
          "CUgraphExec *__CALL_ONLY, CUgraph, CUgraphNode *, char *, size_t")
          .advise(InstantiateFlags),
      signature(12, "cuGraphExecUpdate",
                "CUgraphExec __CALL_ONLY, CUgraph, CUgraphNode *, "
                "CUgraphExecUpdateResult *")
          .advise(ResultInfo),
      signature(12, "cuGetProcAddress",
                "const char *__CALL_ONLY, void **, int, cuuint64_t")
          .advise("from CUDA 12 on, add a null pointer as the last argument"),
      signature(13, "cuCtxCreate", "CUcontext *__CALL_ONLY, unsigned, CUdevice")
          .advise("from CUDA 13 on, add a null pointer as the second argument"),
      signature(13, "cuMemAdvise",
                "CUdeviceptr, size_t, CUmem_advise, CUdevice __THEN_CALL_ONLY")
          .advise("it takes a 'CUmemLocation' now"),
      signature(13, "cuMemPrefetchAsync",
                "CUdeviceptr, size_t, CUdevice, CUstream __CALL_ONLY")
          .advise("it takes a 'CUmemLocation' and flags now"),

      symbol("cudaMemcpyToSymbol", 1),
      symbol("cudaMemcpyToSymbolAsync", 1),
      symbol("cudaMemcpyFromSymbol", 2),
      symbol("cudaMemcpyFromSymbolAsync", 2),
      symbol("cudaGetSymbolAddress", 2),
      symbol("cudaGetSymbolSize", 2),

      shuffle("__shfl", "__shfl_sync", "int"),
      shuffle("__shfl_up", "__shfl_up_sync", "unsigned"),
      shuffle("__shfl_down", "__shfl_down_sync", "unsigned"),
      shuffle("__shfl_xor", "__shfl_xor_sync", "int"),
      warp("__any", "__any_sync"),
      warp("__all", "__all_sync"),
      warp("__ballot", "__ballot_sync"),
      warp("any", "__any_sync").common(),
      warp("all", "__all_sync").common(),
      warp("ballot", "__ballot_sync").common(),
      warp("shfl.", "shfl.sync", {StillDeclared, ""}, ApiKind::WarpInstruction),
      warp("vote.", "vote.sync", {StillDeclared, ""}, ApiKind::WarpInstruction),

      intrinsic("saturate", "__saturatef", "float($)(float);"),
      intrinsic("mul24", "__mul24", "int($)(int, int);"),
      intrinsic("umul24", "__umul24", "unsigned($)(unsigned, unsigned);"),
      intrinsic("mulhi", "__mulhi", "__HIGH_PRODUCTS($, int)")
          .orUnsigned("__umulhi"),
      intrinsic("mul64hi", "__mul64hi", "__HIGH_PRODUCTS($, long long)")
          .orUnsigned("__umul64hi"),
      intrinsic("float_as_int", "__float_as_int", "int($)(float);"),
      intrinsic("float_as_uint", "__float_as_uint", "unsigned($)(float);"),
      intrinsic("int_as_float", "__int_as_float", "float($)(int);"),
      intrinsic("uint_as_float", "__uint_as_float", "float($)(unsigned);"),
      conversion("float2int", "__float2int_rz", "int", "float"),
      conversion("float2uint", "__float2uint_rz", "unsigned", "float"),
      conversion("int2float", "__int2float_rn", "float", "int"),
      conversion("uint2float", "__uint2float_rn", "float", "unsigned"),

      cufftCode("CUFFT_INCOMPLETE_PARAMETER_LIST", "(cufftResult)0xA"),
      cufftCode("CUFFT_PARSE_ERROR", "(cufftResult)0xC"),
      cufftCode("CUFFT_LICENSE_ERROR", "(cufftResult)0xF"),

      functorBase("unary_function", 2,
                  "template <class __A, class __R> struct $ { "
                  "typedef __A argument_type; typedef __R result_type; };"),
      functorBase(
          "binary_function", 3,
          "template <class __A, class __B, class __R> struct $ { typedef __A "
          "first_argument_type; "
          "typedef __B second_argument_type; typedef __R result_type; };"),
      library("thrust", "thrust", "identity",
              "template <class __T = void> struct $ { "
              "template <class __U> __host__ __device__ __U &&operator()(__U "
              "&&) const; };")
          .advise("use 'cuda::std::identity', or a functor of your own where "
                  "it converts"),

      cub("CTA_SYNC", "void $()").becomes("__syncthreads"),
      cub("CTA_SYNC_AND", "int $(int)").becomes("__syncthreads_and"),
      cub("CTA_SYNC_OR", "int $(int)").becomes("__syncthreads_or"),
      cub("WARP_SYNC", "void $(unsigned)").becomes("__syncwarp"),
      cub("ThreadTrap", "void $()").becomes("__trap"),
      cub("FMUL_RZ", "float $(float, float)").becomes("__fmul_rz"),
      cub("FFMA_RZ", "float $(float, float, float)").becomes("__fmaf_rz"),
      cub("WARP_ANY", "int $(int, unsigned)")
          .advise("use '__any_sync', which takes the mask first"),
      cub("WARP_ALL", "int $(int, unsigned)")
          .advise("use '__all_sync', which takes the mask first"),
      cub("WARP_BALLOT", "int $(int, unsigned)")
          .advise("use '__ballot_sync', which takes the mask first"),
      cub("SHFL_IDX_SYNC", "unsigned $(unsigned, int, unsigned)")
          .advise("use '__shfl_sync', which takes the mask first"),
      cub("LaneId", "unsigned $()").advise("use 'cuda::ptx::get_sreg_laneid'"),
      cub("WarpId", "unsigned $()").advise("use 'cuda::ptx::get_sreg_warpid'"),
      cub("LaneMaskLt", "unsigned $()")
          .advise("use 'cuda::ptx::get_sreg_lanemask_lt'"),
      cub("LaneMaskLe", "unsigned $()")
          .advise("use 'cuda::ptx::get_sreg_lanemask_le'"),
      cub("LaneMaskGt", "unsigned $()")
          .advise("use 'cuda::ptx::get_sreg_lanemask_gt'"),
      cub("LaneMaskGe", "unsigned $()")
          .advise("use 'cuda::ptx::get_sreg_lanemask_ge'"),
      cub("SHL_ADD", "unsigned $(unsigned, unsigned, unsigned)")
          .advise("write '(x << shift) + addend'"),
      cub("SHR_ADD", "unsigned $(unsigned, unsigned, unsigned)")
          .advise("write '(x >> shift) + addend'"),
      cub("IADD3", "unsigned $(unsigned, unsigned, unsigned)")
          .advise("write 'x + y + z'"),
      cub("BFI", "void $(unsigned &, unsigned, unsigned, unsigned, unsigned)")
          .advise("use 'cuda::bitfield_insert'"),
      cub("PRMT", "int $(unsigned, unsigned, unsigned)")
          .advise("use '__byte_perm'"),
      cub("BAR", "void $(int)").advise("use '__barrier_sync_count'"),
      cubOperator("Sum", "thrust::plus<>"),
      cubOperator("Difference", "thrust::minus<>"),
      cubOperator("Division", "thrust::divides<>"),
      cubOperator("Min", "thrust::minimum<>"),
      cubOperator("Max", "thrust::maximum<>"),
      cubOperator("Equality", "thrust::equal_to<>", "bool"),
      cubOperator("Inequality", "thrust::not_equal_to<>", "bool"),
      thrustIterator("ConstantInputIterator", "thrust::constant_iterator",
                     "thrust/iterator/constant_iterator.h"),
      thrustIterator("CountingInputIterator", "thrust::counting_iterator",
                     "thrust/iterator/counting_iterator.h"),
      cubIterator("TexRefInputIterator", "class __T, int, ",
                  "cub::TexObjInputIterator<__T, __Offset>",
                  ApiKind::TextureIterator)
          .becomes("cufetch::TextureIterator")
          .from(IteratorHeader),
      cubIterator("DiscardOutputIterator", "", "thrust::discard_iterator<>")
          .advise("use 'thrust::discard_iterator'"),
      cubIterator("TransformInputIterator",
                  "class __T, class __F, class __In, ",
                  "thrust::transform_iterator<__F, __In, __T, __T>")
          .advise("use 'thrust::transform_iterator', which takes the functor's "
                  "type first and the value type third"),
      cubMacro("CUB_MIN", "((__b) < (__a) ? (__b) : (__a))")
          .advise("use 'cuda::std::min'"),
      cubMacro("CUB_MAX", "((__a) < (__b) ? (__b) : (__a))")
          .advise("use 'cuda::std::max'"),
      cubMacro("CUB_QUOTIENT_CEILING", "(((__a) + (__b) - 1) / (__b))")
          .advise("use 'cuda::ceil_div'"),
      cubMacro("CUB_ROUND_UP_NEAREST", "(((__a) + (__b) - 1) / (__b) * (__b))")
          .advise("use 'cuda::round_up'"),

      renamedHeader("cuda_texture_types.h", "cuda_runtime.h"),
      renamedHeader("cuda_surface_types.h", "cuda_runtime.h"),
      renamedHeader("texture_fetch_functions.h", "cuda_runtime.h"),
      renamedHeader("surface_functions.h", "cuda_runtime.h"),
      renamedHeader("nvToolsExt.h", "nvtx3/nvToolsExt.h"),
      renamedHeader("nvToolsExtCuda.h", "nvtx3/nvToolsExtCuda.h"),
      renamedHeader("nvToolsExtCudaRt.h", "nvtx3/nvToolsExtCudaRt.h"),
      renamedHeader("nvToolsExtSync.h", "nvtx3/nvToolsExtSync.h"),
      iteratorHeader("cub/iterator/constant_input_iterator.cuh")
          .advise("include <thrust/iterator/constant_iterator.h>"),
      iteratorHeader("cub/iterator/counting_input_iterator.cuh")
          .advise("include <thrust/iterator/counting_iterator.h>"),
      iteratorHeader("cub/iterator/discard_output_iterator.cuh")
          .advise("include <thrust/iterator/discard_iterator.h>"),
      iteratorHeader("cub/iterator/transform_input_iterator.cuh")
          .advise("include <thrust/iterator/transform_iterator.h>"),
      iteratorHeader("cub/iterator/tex_ref_input_iterator.cuh")
          .becomes(IteratorHeader),
      header("cub/device/device_spmv.cuh",
             "namespace cub { struct DeviceSpmv { template <class __T = void, "
             "class... __A> "
             "static cudaError_t CsrMV(__A...); }; }")
          .advise("use cuSPARSE"),
      header("cub/grid/grid_barrier.cuh",
             "namespace cub { struct GridBarrier { __device__ void Sync() "
             "const; }; "
             "struct GridBarrierLifetime : GridBarrier { cudaError_t "
             "Setup(int), HostReset(); }; }")
          .advise("use a grid group of cooperative groups"),
      header("thrust/optional.h",
             "#include <cuda/std/optional>\nnamespace thrust { using "
             "::cuda::std::optional, "
             "::cuda::std::nullopt, ::cuda::std::nullopt_t, "
             "::cuda::std::make_optional; }")
          .advise("include <cuda/std/optional>"),
      header("thrust/limits.h", "#include <cuda/std/limits>\nnamespace thrust "
                                "{ using ::cuda::std::numeric_limits; }")
          .advise("include <cuda/std/limits>"),
  };
  return Table;
}

const RemovedApi *findRemovedApi(StringRef Name) {
  static const auto Index = [] {
    llvm::StringMap<const RemovedApi *> ByName;
    for (const RemovedApi &Api : removedApis())
      ByName[Api.Name] = &Api;
    return ByName;
  }();
  return Index.lookup(Name);
}

} // namespace clang::tidy::cuda
