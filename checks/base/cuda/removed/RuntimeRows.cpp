// The rows for the runtime's names, device functions and the toolkit's headers.

#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/cuda/removed/Rows.h"

namespace clang::tidy::cuda {
namespace {

constexpr llvm::StringLiteral FullMask =
    "the mask 0xffffffff is right only if every thread of the warp that has "
    "not exited gets here; otherwise name the threads that do";
constexpr llvm::StringLiteral NoMultiDevice =
    "launch on each device with 'cudaLaunchCooperativeKernel'; grids on "
    "several devices can no longer synchronize";
constexpr llvm::StringLiteral NoProfilerConfig =
    "delete it, and give the profiler its settings on its command line";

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
Row renamedHeader(StringRef Name, StringRef Replacement) {
  return header(Name, "#include <" + Replacement + ">").becomes(Replacement);
}

} // namespace

Rows runtimeRows() {
  return {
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

      Row(ApiKind::HostOnly, 12, "cudaDeviceSynchronize",
          {"device", "__device__ cudaError_t($)(const void "
                     "*__CALL_ONLY = 0);"})
          .advise("move what follows it to a kernel, and launch that into "
                  "'cudaStreamTailLaunch'"),

      property("clockRate", "cudaDevAttrClockRate"),
      property("memoryClockRate", "cudaDevAttrMemoryClockRate"),
      property("computeMode", "cudaDevAttrComputeMode"),
      property("deviceOverlap", "cudaDevAttrGpuOverlap"),
      property("kernelExecTimeoutEnabled", "cudaDevAttrKernelExecTimeout"),
      property("maxTexture1DLinear", "cudaDevAttrMaxTexture1DLinearWidth"),
      property("singleToDoublePrecisionPerfRatio",
               "cudaDevAttrSingleToDoublePrecisionPerfRatio"),
      property("cooperativeMultiDeviceLaunch", {}).advise(NoMultiDevice),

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

      renamedHeader("cuda_texture_types.h", "cuda_runtime.h"),
      renamedHeader("cuda_surface_types.h", "cuda_runtime.h"),
      renamedHeader("texture_fetch_functions.h", "cuda_runtime.h"),
      renamedHeader("surface_functions.h", "cuda_runtime.h"),
      renamedHeader("nvToolsExt.h", "nvtx3/nvToolsExt.h"),
      renamedHeader("nvToolsExtCuda.h", "nvtx3/nvToolsExtCuda.h"),
      renamedHeader("nvToolsExtCudaRt.h", "nvtx3/nvToolsExtCudaRt.h"),
      renamedHeader("nvToolsExtOpenCL.h", "nvtx3/nvToolsExtOpenCL.h"),
      renamedHeader("nvToolsExtSync.h", "nvtx3/nvToolsExtSync.h"),
  };
}

} // namespace clang::tidy::cuda
