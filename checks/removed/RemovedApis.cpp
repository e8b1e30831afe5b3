#include "checks/removed/RemovedApis.h"
#include "llvm/ADT/StringMap.h"

namespace clang::tidy::cuda {
namespace {

using llvm::StringRef;

struct Row : RemovedApi {
  Row(ApiKind Kind, unsigned RemovedIn, StringRef Name, StringRef Replacement) {
    this->Kind = Kind;
    this->RemovedIn = RemovedIn;
    this->Name = Name;
    this->Replacement = Replacement;
  }
  Row advise(StringRef Text) { return Advice = Text, *this; }
  Row confirm(StringRef Text) { return Judgement = Text, *this; }
  Row in(StringRef Namespace) { return Scope = Namespace, common(); }
  Row from(StringRef File) { return Header = File, *this; }
  Row orUnsigned(StringRef Text) { return UnsignedReplacement = Text, *this; }
  Row taking(unsigned Count) { return Arguments = Count, *this; }
  Row common() { return IsCommonWord = true, *this; }
  Row onlyInC() { return IsOnlyGoneInC = true, *this; }
};

constexpr llvm::StringLiteral IteratorHeader = "cufetch/texture_iterator.cuh";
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

Row name(unsigned In, StringRef Name, StringRef Replacement = {}) {
  return {ApiKind::Name, In, Name, Replacement};
}
Row intrinsic(StringRef Name, StringRef Replacement) {
  return name(12, Name, Replacement).common();
}
Row conversion(StringRef Name, StringRef Replacement) {
  return intrinsic(Name, Replacement)
      .taking(1)
      .advise("use the intrinsic with two leading underscores whose suffix "
              "names the rounding: '_rn', '_rz', '_ru' or '_rd'");
}
Row constant(StringRef Name, StringRef Value) {
  return Row(ApiKind::Constant, 13, Name, Value)
      .advise("use its value, which older versions may still return");
}
Row property(StringRef Name, StringRef Attribute) {
  return Row(ApiKind::DeviceProperty, 13, Name, Attribute).from(DeviceHeader);
}
Row warp(StringRef Name, StringRef Replacement,
         ApiKind Kind = ApiKind::WarpFunction) {
  return Row(Kind, 12, Name, Replacement).confirm(FullMask);
}
Row signature(unsigned In, StringRef Name, unsigned Parameters,
              StringRef Replacement = {}) {
  return Row(ApiKind::Signature, In, Name, Replacement).taking(Parameters);
}
Row symbol(StringRef Name, unsigned Position) {
  return Row(ApiKind::SymbolByString, 5, Name, {})
      .taking(Position)
      .advise("pass the variable itself")
      .confirm("the call fails as it stands, and will work without the quotes");
}
Row functorBase(StringRef Name, unsigned Arguments) {
  return Row(ApiKind::FunctorBase, 13, Name, {})
      .in("thrust")
      .taking(Arguments)
      .advise("drop the base class, and declare any of its typedefs that you "
              "use");
}
Row cub(StringRef Name, StringRef Replacement = {}) {
  return name(13, Name, Replacement).in("cub");
}
Row cubOperator(StringRef Name, StringRef Replacement) {
  return cub(Name, Replacement)
      .from("thrust/functional.h")
      .confirm("CUB picks some faster paths, and so the order of a sum, by the "
               "operator's type");
}
Row cubIterator(StringRef Name, StringRef Replacement, StringRef Header) {
  return cub(Name, Replacement)
      .from(Header)
      .confirm("Thrust's iterator takes no offset type as its second template "
               "argument");
}
Row header(StringRef Name, StringRef Replacement = {}) {
  return {ApiKind::Header, 13, Name, Replacement};
}

} // namespace

llvm::ArrayRef<RemovedApi> removedApis() {
  static const RemovedApi Table[] = {
      name(13, "cudaThreadSynchronize", "cudaDeviceSynchronize"),
      name(13, "cudaThreadExit", "cudaDeviceReset"),
      name(13, "cudaThreadGetLimit", "cudaDeviceGetLimit"),
      name(13, "cudaThreadSetLimit", "cudaDeviceSetLimit"),
      name(13, "cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig"),
      name(13, "cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig"),
      name(13, "cudaDevAttrMaxTimelineSemaphoreInteropSupported",
           "cudaDevAttrTimelineSemaphoreInteropSupported"),
      name(13, "cudaSetDoubleForDevice").advise("delete the call"),
      name(13, "cudaSetDoubleForHost").advise("delete the call"),
      name(13, "cudaLaunchCooperativeKernelMultiDevice").advise(NoMultiDevice),
      name(13, "cudaCooperativeLaunchMultiDeviceNoPreSync")
          .advise(NoMultiDevice),
      name(13, "cudaCooperativeLaunchMultiDeviceNoPostSync")
          .advise(NoMultiDevice),
      name(13, "cudaDevAttrCooperativeMultiDeviceLaunch").advise(NoMultiDevice),
      name(13, "cudaLaunchParams").advise(NoMultiDevice),
      name(13, "cudaStreamGetCaptureInfo_v2")
          .advise("from CUDA 13 on, call 'cudaStreamGetCaptureInfo' with a "
                  "null pointer for the edge data"),
      name(12, "cudaProfilerInitialize").advise(NoProfilerConfig),
      name(12, "cudaOutputMode_t").advise(NoProfilerConfig),
      name(12, "cudaKeyValuePair").advise(NoProfilerConfig),
      name(12, "cudaCSV").advise(NoProfilerConfig),
      name(12, "cudaDevicePropDontCare")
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

      signature(13, "cudaMemAdvise", 4, "cufetch::memAdvise")
          .from(DeviceHeader)
          .advise("it takes a 'cudaMemLocation' now"),
      signature(13, "cudaMemPrefetchAsync", 4, "cufetch::memPrefetchAsync")
          .from(DeviceHeader)
          .advise("it takes a 'cudaMemLocation' and flags now"),
      signature(13, "cudaGraphAddNode", 5).advise(NoEdgeData),
      signature(13, "cudaGraphGetEdges", 4).advise(NoEdgeData),
      signature(13, "cudaGraphAddDependencies", 4).advise(NoEdgeData),
      signature(13, "cudaGraphRemoveDependencies", 4).advise(NoEdgeData),
      signature(13, "cudaGraphNodeGetDependencies", 3).advise(NoEdgeData),
      signature(13, "cudaGraphNodeGetDependentNodes", 3).advise(NoEdgeData),
      signature(13, "cudaStreamUpdateCaptureDependencies", 4)
          .advise(NoEdgeData),
      signature(12, "cudaGraphInstantiate", 5)
          .onlyInC()
          .advise(InstantiateFlags),
      signature(12, "cudaGraphExecUpdate", 4).onlyInC().advise(ResultInfo),
      signature(12, "cuGraphInstantiate", 5).advise(InstantiateFlags),
      signature(12, "cuGraphExecUpdate", 4).advise(ResultInfo),
      signature(12, "cuGetProcAddress", 4)
          .advise("from CUDA 12 on, add a null pointer as the last argument"),
      signature(13, "cuCtxCreate", 3)
          .advise("from CUDA 13 on, add a null pointer as the second argument"),
      signature(13, "cuMemAdvise", 4).advise("it takes a 'CUmemLocation' now"),
      signature(13, "cuMemPrefetchAsync", 4)
          .advise("it takes a 'CUmemLocation' and flags now"),

      symbol("cudaMemcpyToSymbol", 1),
      symbol("cudaMemcpyToSymbolAsync", 1),
      symbol("cudaMemcpyFromSymbol", 2),
      symbol("cudaMemcpyFromSymbolAsync", 2),
      symbol("cudaGetSymbolAddress", 2),
      symbol("cudaGetSymbolSize", 2),

      warp("__shfl", "__shfl_sync"),
      warp("__shfl_up", "__shfl_up_sync"),
      warp("__shfl_down", "__shfl_down_sync"),
      warp("__shfl_xor", "__shfl_xor_sync"),
      warp("__any", "__any_sync"),
      warp("__all", "__all_sync"),
      warp("__ballot", "__ballot_sync"),
      warp("any", "__any_sync").common(),
      warp("all", "__all_sync").common(),
      warp("ballot", "__ballot_sync").common(),
      warp("shfl.", "shfl.sync", ApiKind::WarpInstruction),
      warp("vote.", "vote.sync", ApiKind::WarpInstruction),

      intrinsic("saturate", "__saturatef"),
      intrinsic("mul24", "__mul24"),
      intrinsic("umul24", "__umul24"),
      intrinsic("mulhi", "__mulhi").orUnsigned("__umulhi"),
      intrinsic("mul64hi", "__mul64hi").orUnsigned("__umul64hi"),
      intrinsic("float_as_int", "__float_as_int"),
      intrinsic("float_as_uint", "__float_as_uint"),
      intrinsic("int_as_float", "__int_as_float"),
      intrinsic("uint_as_float", "__uint_as_float"),
      conversion("float2int", "__float2int_rz"),
      conversion("float2uint", "__float2uint_rz"),
      conversion("int2float", "__int2float_rn"),
      conversion("uint2float", "__uint2float_rn"),

      constant("CUFFT_INCOMPLETE_PARAMETER_LIST", "(cufftResult)0xA"),
      constant("CUFFT_PARSE_ERROR", "(cufftResult)0xC"),
      constant("CUFFT_LICENSE_ERROR", "(cufftResult)0xF"),

      functorBase("unary_function", 2),
      functorBase("binary_function", 3),
      name(13, "identity")
          .in("thrust")
          .advise("use 'cuda::std::identity', or a functor of your own where "
                  "it converts"),

      cub("CTA_SYNC", "__syncthreads"),
      cub("CTA_SYNC_AND", "__syncthreads_and"),
      cub("CTA_SYNC_OR", "__syncthreads_or"),
      cub("WARP_SYNC", "__syncwarp"),
      cub("ThreadTrap", "__trap"),
      cub("FMUL_RZ", "__fmul_rz"),
      cub("FFMA_RZ", "__fmaf_rz"),
      cub("WARP_ANY").advise("use '__any_sync', which takes the mask first"),
      cub("WARP_ALL").advise("use '__all_sync', which takes the mask first"),
      cub("WARP_BALLOT")
          .advise("use '__ballot_sync', which takes the mask first"),
      cub("SHFL_IDX_SYNC")
          .advise("use '__shfl_sync', which takes the mask first"),
      cub("LaneId").advise("use 'cuda::ptx::get_sreg_laneid'"),
      cub("WarpId").advise("use 'cuda::ptx::get_sreg_warpid'"),
      cub("LaneMaskLt").advise("use 'cuda::ptx::get_sreg_lanemask_lt'"),
      cub("LaneMaskLe").advise("use 'cuda::ptx::get_sreg_lanemask_le'"),
      cub("LaneMaskGt").advise("use 'cuda::ptx::get_sreg_lanemask_gt'"),
      cub("LaneMaskGe").advise("use 'cuda::ptx::get_sreg_lanemask_ge'"),
      cub("SHL_ADD").advise("write '(x << shift) + addend'"),
      cub("SHR_ADD").advise("write '(x >> shift) + addend'"),
      cub("IADD3").advise("write 'x + y + z'"),
      cub("BFI").advise("use 'cuda::bitfield_insert'"),
      cub("PRMT").advise("use '__byte_perm'"),
      cub("BAR").advise("use '__barrier_sync_count'"),
      cubOperator("Sum", "thrust::plus<>"),
      cubOperator("Difference", "thrust::minus<>"),
      cubOperator("Division", "thrust::divides<>"),
      cubOperator("Min", "thrust::minimum<>"),
      cubOperator("Max", "thrust::maximum<>"),
      cubOperator("Equality", "thrust::equal_to<>"),
      cubOperator("Inequality", "thrust::not_equal_to<>"),
      cubIterator("ConstantInputIterator", "thrust::constant_iterator",
                  "thrust/iterator/constant_iterator.h")
          .taking(1),
      cubIterator("CountingInputIterator", "thrust::counting_iterator",
                  "thrust/iterator/counting_iterator.h")
          .taking(1),
      Row(ApiKind::TextureIterator, 13, "TexRefInputIterator",
          "cufetch::TextureIterator")
          .in("cub")
          .from(IteratorHeader),
      cub("DiscardOutputIterator").advise("use 'thrust::discard_iterator'"),
      cub("TransformInputIterator")
          .advise("use 'thrust::transform_iterator', which takes the functor's "
                  "type first and the value type third"),
      name(13, "CUB_MIN").advise("use 'cuda::std::min'"),
      name(13, "CUB_MAX").advise("use 'cuda::std::max'"),
      name(13, "CUB_QUOTIENT_CEILING").advise("use 'cuda::ceil_div'"),
      name(13, "CUB_ROUND_UP_NEAREST").advise("use 'cuda::round_up'"),

      header("cuda_texture_types.h", "cuda_runtime.h"),
      header("cuda_surface_types.h", "cuda_runtime.h"),
      header("texture_fetch_functions.h", "cuda_runtime.h"),
      header("surface_functions.h", "cuda_runtime.h"),
      header("nvToolsExt.h", "nvtx3/nvToolsExt.h"),
      header("nvToolsExtCuda.h", "nvtx3/nvToolsExtCuda.h"),
      header("nvToolsExtCudaRt.h", "nvtx3/nvToolsExtCudaRt.h"),
      header("nvToolsExtSync.h", "nvtx3/nvToolsExtSync.h"),
      header("cub/iterator/constant_input_iterator.cuh")
          .advise("include <thrust/iterator/constant_iterator.h>"),
      header("cub/iterator/counting_input_iterator.cuh")
          .advise("include <thrust/iterator/counting_iterator.h>"),
      header("cub/iterator/discard_output_iterator.cuh")
          .advise("include <thrust/iterator/discard_iterator.h>"),
      header("cub/iterator/transform_input_iterator.cuh")
          .advise("include <thrust/iterator/transform_iterator.h>"),
      header("cub/iterator/tex_ref_input_iterator.cuh", IteratorHeader),
      header("cub/device/device_spmv.cuh").advise("use cuSPARSE"),
      header("cub/grid/grid_barrier.cuh")
          .advise("use a grid group of cooperative groups"),
      header("thrust/optional.h").advise("include <cuda/std/optional>"),
      header("thrust/limits.h").advise("include <cuda/std/limits>"),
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
