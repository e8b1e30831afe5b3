// The rows for what CUB and Thrust offered to programs. Their internals are in
// the lists.

#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/cuda/removed/Rows.h"

namespace clang::tidy::cuda {

Row onDemand(StringRef Scope, StringRef Name, const Twine &Text,
             StringRef Header, unsigned RemovedIn) {
  const std::string Include =
      Header.empty() ? "" : ("#include <" + Header + ">\n").str();
  Row Made(
      ApiKind::Name, RemovedIn, Name,
      {OnDemand,
       (Include + "namespace __cuda_tidy_" + Scope + " {" + Text + "}").str()});
  return Made.in(Scope);
}

namespace {

Row library(StringRef Scope, StringRef Part, StringRef Name, const Twine &Text,
            ApiKind Kind = ApiKind::Name) {
  return Row(Kind, 13, Name, {Part, Text.str()}).in(Scope);
}
/// The runtime has it under the same name.
Row kept(Row Old, StringRef Header = CcclHeader) {
  return Old.becomes("cufetch::cccl::" + Old.Name).from(Header);
}
Row functorBase(StringRef Name, unsigned Arguments, StringRef Text) {
  return library("thrust", "thrust", Name, Text, ApiKind::FunctorBase)
      .taking(Arguments)
      .advise("drop the base class, and declare any of its typedefs that you "
              "use");
}
Row functorTypedef(StringRef Name) {
  return library("thrust", AsMember, Name,
                 "plus minus multiplies divides modulus negate square equal_to "
                 "not_equal_to greater less greater_equal less_equal "
                 "logical_and logical_or logical_not bit_and bit_or bit_xor "
                 "maximum minimum project1st project2nd",
                 ApiKind::Member)
      .advise("Thrust's functors have no typedefs now, so name the type, or "
              "take a call's with 'decltype'");
}
Row flagging(StringRef Name) {
  return library("cub", AsMember, Name, "BlockAdjacentDifference",
                 ApiKind::Member)
      .advise("use 'SubtractLeft' or 'SubtractRight', whose operator takes the "
              "item first, or 'cub::BlockDiscontinuity'");
}
Row negator(StringRef Name, StringRef Text) {
  return onDemand("thrust", Name, Text)
      .advise("use 'thrust::not_fn' from CUDA 12.6 on, or a functor of your "
              "own");
}
Row movedToStd(StringRef Name, StringRef Header) {
  return onDemand("thrust", Name, "using ::cuda::std::$;", Header)
      .advise("use 'cuda::std::" + Name + "' from <" + Header + ">");
}
Row cub(StringRef Name, StringRef Signature) {
  return library("cub", "cub", Name, "__device__ " + Signature + ";");
}
Row cubTrait(StringRef Name, const Twine &Text) {
  return onDemand("cub", Name, Text, "cuda/std/type_traits");
}
Row cubTest(StringRef Name, StringRef Trait) {
  return cubTrait(Name, "template <class __T> struct $ { enum { VALUE = "
                        "::cuda::std::" +
                            Trait + "<__T>::value }; };")
      .advise("use 'std::" + Trait + "'");
}
Row cubExtreme(StringRef Name, StringRef Comparison) {
  return kept(cubTrait(Name, "template <class __T, class __U> __BOTH_SIDES "
                             "constexpr auto($)(__T &&__a, __U &&__b) -> "
                             "decltype(true ? (__T &&)__a : (__U &&)__b) { "
                             "return __a " +
                                 Comparison +
                                 " __b ? (__T &&)__a : (__U &&)__b; }"))
      .with(&RemovedApi::NeedsScope);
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
constexpr llvm::StringLiteral NoOffsetType =
    "Thrust's iterator takes no offset type as its second template argument";
Row thrustIterator(StringRef Name, StringRef Replacement, StringRef Header) {
  return cubIterator(Name, "class __T, ", Replacement + "<__T>")
      .becomes(Replacement)
      .from(Header)
      .taking(1)
      .with(&RemovedApi::HasStandIn)
      .confirm(NoOffsetType);
}
Row macro(StringRef Name, const Twine &Definition, StringRef Part = OnDemand) {
  return Row(ApiKind::Name, 13, Name, {Part, ("#define $" + Definition).str()})
      .with(&RemovedApi::IsMacro);
}
Row arithmetic(StringRef Name, StringRef Body) {
  return macro(Name, "(__a, __b) " + Body, "macros")
      .becomes("CUFETCH" + Name.drop_front(3))
      .from(CcclHeader);
}
Row iteratorHeader(StringRef Name, StringRef Replacement) {
  return header(Name, "#include \"../../../cub_iterators.h\"")
      .becomes(Replacement);
}

} // namespace

Rows ccclRows() {
  return {
      functorBase("unary_function", 2,
                  "template <class __A, class __R> struct $ { "
                  "typedef __A argument_type; typedef __R result_type; };"),
      functorBase(
          "binary_function", 3,
          "template <class __A, class __B, class __R> struct $ { typedef __A "
          "first_argument_type; "
          "typedef __B second_argument_type; typedef __R result_type; };"),
      kept(library(
          "thrust", "thrust", "identity",
          "template <class __T = void> struct $ { typedef __T argument_type; "
          "typedef __T result_type; __BOTH_SIDES __T operator()(const "
          "__T &) const; }; template <> struct $<void> { template <class __U> "
          "__BOTH_SIDES __U operator()(__U &&) const; };")),
      functorTypedef("result_type"),
      functorTypedef("argument_type"),
      functorTypedef("first_argument_type"),
      functorTypedef("second_argument_type"),
      negator("not1", "template <class __F> __BOTH_SIDES __F $(__F);"),
      negator("not2", "template <class __F> __BOTH_SIDES __F $(__F);"),
      negator("unary_negate", "template <class __F> using $ = __F;"),
      negator("binary_negate", "template <class __F> using $ = __F;"),
      onDemand("thrust", "null_type", "struct $ {};")
          .advise("'thrust::tuple' is variadic now, so leave out the padding"),
      onDemand("thrust", "async",
               "namespace $ { struct __Future : __cuda_tidy_anything { void "
               "wait(); __cuda_tidy_anything get(); }; __Future copy(...), "
               "for_each(...), reduce(...), reduce_into(...), sort(...), "
               "stable_sort(...), transform(...), inclusive_scan(...), "
               "exclusive_scan(...); }")
          .advise("use the plain algorithm with 'thrust::cuda::par_nosync', or "
                  "CUB's"),
      movedToStd("optional", "cuda/std/optional"),
      movedToStd("nullopt", "cuda/std/optional"),
      movedToStd("nullopt_t", "cuda/std/optional"),
      movedToStd("make_optional", "cuda/std/optional"),
      movedToStd("in_place", "cuda/std/utility"),
      movedToStd("in_place_t", "cuda/std/utility"),
      movedToStd("monostate", "cuda/std/variant"),
      movedToStd("numeric_limits", "cuda/std/limits"),
      movedToStd("remove_cvref", "cuda/std/type_traits"),
      movedToStd("remove_cvref_t", "cuda/std/type_traits"),
      movedToStd("void_t", "cuda/std/type_traits"),

      cub("CTA_SYNC", "void $()").becomes("__syncthreads"),
      cub("CTA_SYNC_AND", "int $(int)").becomes("__syncthreads_and"),
      cub("CTA_SYNC_OR", "int $(int)").becomes("__syncthreads_or"),
      cub("WARP_SYNC", "void $(unsigned)").becomes("__syncwarp"),
      cub("ThreadTrap", "void $()").becomes("__trap"),
      cub("FMUL_RZ", "float $(float, float)").becomes("__fmul_rz"),
      cub("FFMA_RZ", "float $(float, float, float)").becomes("__fmaf_rz"),
      kept(cub("WARP_ANY", "int $(int, unsigned)")),
      kept(cub("WARP_ALL", "int $(int, unsigned)")),
      kept(cub("WARP_BALLOT", "int $(int, unsigned)")),
      kept(cub("SHFL_IDX_SYNC",
               "unsigned $(unsigned, int, unsigned, unsigned = 0)")),
      kept(cub("LaneId", "unsigned $()")),
      kept(cub("WarpId", "unsigned $()")),
      kept(cub("LaneMaskLt", "unsigned $()")),
      kept(cub("LaneMaskLe", "unsigned $()")),
      kept(cub("LaneMaskGt", "unsigned $()")),
      kept(cub("LaneMaskGe", "unsigned $()")),
      kept(cub("SHL_ADD", "unsigned $(unsigned, unsigned, unsigned)")),
      kept(cub("SHR_ADD", "unsigned $(unsigned, unsigned, unsigned)")),
      kept(cub("IADD3", "unsigned $(unsigned, unsigned, unsigned)")),
      kept(cub("BFI",
               "void $(unsigned &, unsigned, unsigned, unsigned, unsigned)")),
      kept(cub("PRMT", "int $(unsigned, unsigned, unsigned)")),
      kept(cub("BAR", "void $(int)")),

      kept(library("cub", "cub", "Int2Type",
                   "template <int __N> struct $ { enum { VALUE = __N }; };")),
      kept(library("cub", "cub", "DivideAndRoundUp",
                   "template <class __T, class __U> __BOTH_SIDES "
                   "constexpr __T $(__T __n, __U __d) { return __T(__n / __d + "
                   "(__n % __d != 0)); }")),
      kept(cubTrait("If", "template <bool __C, class __A, class __B> struct $ "
                          "{ typedef ::cuda::std::conditional_t<__C, __A, __B> "
                          "Type; };")),
      kept(cubTrait("Equals",
                    "template <class __A, class __B> struct $ { enum { VALUE = "
                    "::cuda::std::is_same_v<__A, __B>, NEGATE = !VALUE }; };")),
      kept(onDemand("cub", "Swap",
                    "template <class __T> __device__ void $(__T &, __T &);")),
      cubExtreme("min", "<"),
      cubExtreme("max", ">"),
      cubTest("IsPointer", "is_pointer"),
      cubTest("IsVolatile", "is_volatile"),
      cubTrait("RemoveQualifiers", "template <class __T> struct $ { typedef "
                                   "::cuda::std::remove_cv_t<__T> Type; };")
          .advise("use 'std::remove_cv'"),
      onDemand("cub", "EnableIf",
               "template <bool, class = void> struct $ {}; template <class "
               "__T> struct $<true, __T> { typedef __T Type; };")
          .advise("use 'std::enable_if'"),
      onDemand("cub", "ArrayWrapper",
               "template <class __T, int __N> struct $ { __T array[__N]; };")
          .advise("use 'cuda::std::array'"),
      onDemand("cub", "FpLimits",
               "template <class __T> struct $ { static __BOTH_SIDES __T "
               "Max(), Lowest(); };")
          .advise("use 'cuda::std::numeric_limits' from <cuda/std/limits>"),
      onDemand("cub", "Mutex", "struct $ { void Lock(), Unlock(); };")
          .advise("use 'std::mutex'"),
      onDemand("cub", "DeviceSpmv",
               "struct $ { template <class __T = void, class... __A> static "
               "cudaError_t CsrMV(__A...); };")
          .advise("use cuSPARSE"),
      onDemand("cub", "GridBarrier",
               "struct $ { __device__ void Sync() const; };")
          .advise("use a grid group of cooperative groups"),
      onDemand("cub", "GridBarrierLifetime",
               "struct $ : __cuda_tidy_anything { cudaError_t Setup(int), "
               "HostReset(); };")
          .advise("use a grid group of cooperative groups"),
      flagging("FlagHeads"),
      flagging("FlagTails"),
      flagging("FlagHeadsAndTails"),

      cubOperator("Sum", "thrust::plus<>"),
      cubOperator("Difference", "thrust::minus<>"),
      cubOperator("Division", "thrust::divides<>"),
      cubOperator("Min", "thrust::minimum<>"),
      cubOperator("Max", "thrust::maximum<>"),
      cubOperator("Equality", "thrust::equal_to<>", "bool"),
      cubOperator("Inequality", "thrust::not_equal_to<>", "bool"),
      kept(onDemand("cub", "BinaryFlip",
                    "template <class __F> struct $ : __F { __BOTH_SIDES "
                    "explicit $(__F); };")),
      kept(onDemand("cub", "MakeBinaryFlip",
                    "template <class __F> __BOTH_SIDES __F $(__F);")),

      thrustIterator("ConstantInputIterator", "thrust::constant_iterator",
                     "thrust/iterator/constant_iterator.h"),
      thrustIterator("CountingInputIterator", "thrust::counting_iterator",
                     "thrust/iterator/counting_iterator.h"),
      cubIterator("TexRefInputIterator", "class __T, int, ",
                  "cub::TexObjInputIterator<__T, __Offset>",
                  ApiKind::TextureIterator)
          .becomes("cufetch::TextureIterator")
          .from(IteratorHeader),
      kept(cubIterator("DiscardOutputIterator", "",
                       "thrust::discard_iterator<>"),
           CcclIteratorsHeader),
      kept(cubIterator("TransformInputIterator",
                       "class __T, class __F, class __In, ",
                       "thrust::transform_iterator<__F, __In, __T, __T>"),
           CcclIteratorsHeader),

      arithmetic("CUB_MIN", "((__b) < (__a) ? (__b) : (__a))"),
      arithmetic("CUB_MAX", "((__a) < (__b) ? (__b) : (__a))"),
      arithmetic("CUB_QUOTIENT_FLOOR", "((__a) / (__b))"),
      arithmetic("CUB_QUOTIENT_CEILING", "(((__a) + (__b) - 1) / (__b))"),
      arithmetic("CUB_ROUND_DOWN_NEAREST", "((__a) / (__b) * __b)"),
      arithmetic("CUB_ROUND_UP_NEAREST", "(((__a) + (__b) - 1) / (__b) * __b)"),
      macro("CUB_ALIGN", "(__n) __attribute__((aligned(__n)))")
          .advise("use 'alignas'"),
      macro("CUB_STATIC_ASSERT", "(__c, __m) static_assert(__c, \"\")")
          .advise("use 'static_assert'"),
      macro("THRUST_IF_CONSTEXPR", " if constexpr")
          .advise("write 'if constexpr'"),

      iteratorHeader("cub/iterator/constant_input_iterator.cuh",
                     "thrust/iterator/constant_iterator.h")
          .confirm(NoOffsetType),
      iteratorHeader("cub/iterator/counting_input_iterator.cuh",
                     "thrust/iterator/counting_iterator.h")
          .confirm(NoOffsetType),
      iteratorHeader("cub/iterator/discard_output_iterator.cuh",
                     CcclIteratorsHeader),
      iteratorHeader("cub/iterator/transform_input_iterator.cuh",
                     CcclIteratorsHeader),
      iteratorHeader("cub/iterator/tex_ref_input_iterator.cuh", IteratorHeader),
      header("cub/device/device_spmv.cuh", "#include <cub/util_type.cuh>")
          .advise("use cuSPARSE"),
      header("cub/grid/grid_barrier.cuh", "#include <cub/util_type.cuh>")
          .advise("use a grid group of cooperative groups"),
      header("thrust/optional.h", "#include <thrust/detail/config.h>")
          .advise("include <cuda/std/optional>"),
      header("thrust/limits.h", "#include <thrust/detail/config.h>")
          .advise("include <cuda/std/limits>"),
  };
}

} // namespace clang::tidy::cuda
