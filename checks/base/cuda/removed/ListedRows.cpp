// The rows for the names in `lists/`, which scripts/list_removed_names.py
// writes. A line has the first major version without the name, a kind, the
// name, and then what its stand-in needs:
//
//   function  the result's type
//   constant  its type and its value
//   struct    its fields
//   macro     `call`, `number` or `word`
//   template  `class` or `auto` for each parameter
//
// It may end with a relation and another name, in which `$` is its own. An
// `alias` is the same thing, an `equivalent` has the same type, and a
// `successor` has neither.

#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/cuda/removed/Rows.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/StringSaver.h"

namespace clang::tidy::cuda {
namespace {

struct Hint {
  StringRef Part, Advice;
};

/// The first whose part is in a name gives its advice.
constexpr Hint Hints[] = {
    {"axpyi", "use 'cusparseAxpby'"},
    {"gthrz", "use 'cusparseGather', and zero the elements yourself"},
    {"gthr", "use 'cusparseGather'"},
    {"sctr", "use 'cusparseScatter'"},
    {"roti", "use 'cusparseRot'"},
    {"CsrmvEx", "use 'cusparseSpMV'"},
    {"cusparseAlgMode", "use 'cusparseSpMV', with a 'cusparseSpMVAlg_t'"},
    {"MERGE_PATH", "use 'cusparseSpMV', with a 'cusparseSpMVAlg_t'"},
    {"srsv2", "use 'cusparseSpSV', with a 'cusparseSpSVDescr_t'"},
    {"srsm2", "use 'cusparseSpSM', with a 'cusparseSpSMDescr_t'"},
    {"srgemm2", "use 'cusparseSpGEMM', with a 'cusparseSpGEMMDescr_t'"},
    {"gemmi", "use 'cusparseSpMM'"},
    {"dense2cs", "use 'cusparseDenseToSparse_analysis' and '..._convert'"},
    {"2dense", "use 'cusparseSparseToDense'"},
    {"ConstrainedGeMM", "use 'cusparseSDDMM'"},
    {"CooAoS", "keep rows and columns apart, and use 'cusparseCreateCoo'"},
    {"COO_AOS", "keep rows and columns apart, and use 'CUSPARSE_FORMAT_COO'"},
    {"CSR2CSC", "use 'CUSPARSE_CSR2CSC_ALG1'"},
    {"SetStridedBatch",
     "use 'cusparseCooSetStridedBatch' or 'cusparseCsrSetStridedBatch'"},
    {"CopyMatDescr", "create a descriptor, and set its fields"},
    {"ColorAlgs", "delete the call"},
    {"nppSetStream", "put the stream in an 'NppStreamContext', and pass that "
                     "to each function's '_Ctx' form"},
    {"nppGet", "fill an 'NppStreamContext' from 'cudaDeviceGetAttribute' and "
               "'cudaStreamGetFlags', and read that"},
    {"nvrtcGetNVVM", "use 'nvrtcGetLTOIR' and 'nvrtcGetLTOIRSize'"},
    {"PREF_SM_COUNT", "set 'CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET'"},
    {"MODE_MASK", "filter with 'CUBLASLT_MATMUL_PREF_IMPL_MASK', or delete it"},
    {"CU_TARGET_COMPUTE_10", "that target is numbered 110 now"},
    {"CU_TARGET_COMPUTE", "that target is gone"},
    {"CAN_USE_STREAM_MEM_OPS", "from CUDA 12 on, every device can"},
    {"_V2", "from CUDA 12 on, the name has no '_V2'"},
    {"Params_v1", "use the structure without the suffix"},
    {"Desc_v2", "from CUDA 12 on, the name has no '_v2'"},
    {"PARAMS_st", "use the typedef, without '_st'"},
    {"_IS_DEVICE_CODE", "test '__CUDA_ARCH__', or use 'NV_IF_TARGET'"},
    {"_IS_HOST_CODE", "test '__CUDA_ARCH__', or use 'NV_IF_TARGET'"},
    {"_INCLUDE_", "test '__CUDA_ARCH__', or use 'NV_IF_TARGET'"},
    {"_COMPILER", "test the compiler's own macros"},
    {"_DEPRECATED", "use '[[deprecated]]'"},
    {"_BACKEND_", "write 'SYSTEM' for 'BACKEND'"},
    {"async", "use the plain algorithm with 'thrust::cuda::par_nosync'"},
    {"future", "wait with a stream or an event of CUDA's"},
    {"event", "wait with a stream or an event of CUDA's"},
    {"PFN_", "use the typedef for the version that you ask the driver for"},
};

StringRef hintFor(StringRef Name, StringRef List) {
  for (const auto &[Part, Advice] : Hints)
    if (Name.contains(Part))
      return Advice;
  return List == "cccl" ? "it has no public successor, so use the library's "
                          "documented interface, or write your own"
                        : "it has no successor, so delete what depends on it";
}

StringRef successorAdvice(StringRef List) {
  return List == "npp"        ? "', which takes an 'NppStreamContext' last"
         : List == "cusolver" ? "', which also takes a workspace on the host"
         : List == "entry_points"
             ? "', or the typedef for the version that you ask the driver for"
             : "', whose parameters depend on the version";
}

using Words = ArrayRef<StringRef>;

Row macroRow(unsigned In, StringRef Name, StringRef Shape, StringRef Part) {
  return Row(ApiKind::Name, In, Name,
             {Part, Shape == "call"     ? "#define $(...)"
                    : Shape == "number" ? "#define $ 0"
                                        : "#define $"})
      .with(&RemovedApi::IsMacro);
}

Row ccclRow(unsigned In, StringRef Kind, StringRef FullName, Words Details) {
  if (Kind == "header")
    return header(FullName,
                  FullName.starts_with("cub")
                      ? "#include <cub/util_type.cuh>"
                      : "#include <thrust/detail/config.h>",
                  In);
  if (Kind == "macro")
    return macroRow(In, FullName, Details.front(), OnDemand);
  std::string Text = "__ANY_CLASS($)";
  if (Kind == "template") {
    SmallVector<StringRef> Parameters;
    for (const StringRef Sort : Details)
      Parameters.push_back(Sort == "class" ? "class = void" : "long long = 0");
    // A pack is listed as one parameter.
    Parameters.push_back(Details.back() == "class" ? "class..."
                                                   : "long long...");
    Text = "template <" + llvm::join(Parameters, ", ") + "> " + Text;
  } else if (Kind == "variable") {
    Text = "extern const __cuda_tidy_anything $;";
  } else if (Kind != "type") {
    Text = "template <class..., class... __A> __BOTH_SIDES "
           "__cuda_tidy_anything $(__A &&...);";
  }
  const auto [Scope, Name] = FullName.split("::");
  return onDemand(Scope, Name, Text, {}, In);
}

std::string standIn(StringRef Kind, Words Details) {
  if (Kind == "function")
    return anyFunction({}, Details.front()).Text;
  if (Kind == "constant")
    return ("__FALLBACK_CONSTANT(" + Details[0] + ", $, " + Details[1] + ")")
        .str();
  if (Kind == "struct")
    return "__ANY_STRUCT($, " +
           (Details.empty() ? "__unknown" : llvm::join(Details, ", ")) + ")";
  if (Kind == "entry")
    return "__ANY_ENTRY_POINT($)";
  return Kind == "handle" ? "typedef struct __$ *__FALLBACK($);"
                          : "typedef int __FALLBACK($);";
}

Row rowOf(StringRef List, StringRef Part, Words Line) {
  const unsigned In = Line[0] == "12" ? 12 : 13;
  const StringRef Kind = Line[1], Name = Line[2];
  Words Details = Line.drop_front(3);
  if (List == "cccl")
    return ccclRow(In, Kind, Name, Details).advise(hintFor(Name, List));
  if (Kind == "macro")
    return macroRow(In, Name, Details.front(), Part)
        .advise(hintFor(Name, List));

  Row Made(ApiKind::Name, In, Name, {Part, standIn(Kind, Details)});
  Made.IsFixedOnlyInCalls = Kind == "function";
  const StringRef Relation = Details.size() < 2 ? "" : Details.end()[-2];
  if (!llvm::is_contained({"alias", "equivalent", "successor"}, Relation))
    return Made.advise(hintFor(Name, List));
  const std::string Other = llvm::join(llvm::split(Details.back(), '$'), Name);
  if (Relation == "successor")
    return Made.advise("use '" + Twine(Other) + successorAdvice(List));
  if (Kind == "entry")
    Made.Parsed.Text = "#if CUDA_VERSION >= 13000\ntypedef " + Other +
                       " __FALLBACK($);\n#endif";
  if (Relation == "equivalent")
    Made.Judgement = "it takes the same arguments, and may work otherwise";
  return Made.becomes(Other);
}

} // namespace

StringRef lasting(const Twine &Text) {
  // Only the initializer of the table gets here, so one thread at a time.
  static llvm::BumpPtrAllocator &Storage = *new llvm::BumpPtrAllocator;
  return llvm::StringSaver(Storage).save(Text);
}

std::vector<SmallVector<StringRef, 6>> listedLines(StringRef Name) {
  static const EmbeddedFile Lists[] = {
#include "RemovedLists.inc"
  };
  std::vector<SmallVector<StringRef, 6>> Lines;
  for (const EmbeddedFile &List : Lists)
    if (List.Name == (Name + ".txt").str())
      for (const StringRef Line : llvm::split(List.Contents, '\n'))
        if (!Line.empty() && !Line.starts_with("#"))
          Line.split(Lines.emplace_back(), ' ');
  return Lines;
}

Rows listedRows() {
  Rows All;
  for (const StringRef List :
       {"runtime", "driver", "entry_points", "cublas", "cufft", "cusolver",
        "cusparse", "npp", "nvrtc", "cccl"}) {
    const StringRef Part = lasting(List + "_names");
    for (const Words Line : listedLines(List))
      All.push_back(rowOf(List, Part, Line));
  }
  return All;
}

} // namespace clang::tidy::cuda
