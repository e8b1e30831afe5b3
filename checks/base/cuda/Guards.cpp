#include "checks/base/cuda/Guards.h"
#include "checks/base/cuda/RemovedApis.h"
#include "llvm/ADT/StringSwitch.h"

namespace clang::tidy::cuda {
namespace {

using Value = Conditions::Value;

struct Build {
  int64_t Major, Minor, Cccl, Cufft, Cusolver, Cusparse;
  /// `__CUDA_ARCH__`.
  Value Architecture = std::nullopt;
};

constexpr Build Toolkits[] = {{11, 8, 101501, 10900, 11401, 11705},
                              {12, 0, 200001, 11000, 11402, 12000},
                              {12, 9, 200802, 11400, 11704, 12509},
                              {13, 0, 300001, 12000, 12004, 12603},
                              {13, 2, 300200, 12200, 12100, 12709}};
constexpr int64_t ArchitecturesWithoutLockstep[] = {750, 900, 1200};

Value versionMacro(StringRef Name, const Build &Kit) {
  return llvm::StringSwitch<Value>(Name)
      .Cases({"CUDART_VERSION", "CUDA_VERSION", "__CUDART_API_VERSION",
              "__CUDA_API_VERSION"},
             Kit.Major * 1000 + Kit.Minor * 10)
      .Case("__CUDACC_VER_MAJOR__", Kit.Major)
      .Case("__CUDACC_VER_MINOR__", Kit.Minor)
      .Cases({"THRUST_VERSION", "CUB_VERSION"}, Kit.Cccl)
      .Cases(
          {"THRUST_MAJOR_VERSION", "CUB_MAJOR_VERSION", "CCCL_MAJOR_VERSION"},
          Kit.Cccl / 100000)
      .Case("CCCL_VERSION",
            Kit.Cccl / 100000 * 1000000 + Kit.Cccl / 100 % 1000 * 1000)
      .Case("CUFFT_VERSION", Kit.Cufft)
      .Case("CUFFT_VER_MAJOR", Kit.Cufft / 1000)
      .Case("CUSOLVER_VERSION", Kit.Cusolver)
      .Case("CUSOLVER_VER_MAJOR", Kit.Cusolver / 1000)
      .Case("CUSPARSE_VERSION", Kit.Cusparse)
      .Case("CUSPARSE_VER_MAJOR", Kit.Cusparse / 1000)
      .Cases({"CUBLAS_VER_MAJOR", "NPP_VER_MAJOR", "NPP_VERSION_MAJOR"},
             Kit.Major)
      .Case("CUBLAS_VERSION", Kit.Major * 10000 + Kit.Minor * 100)
      .Case("NPP_VERSION", Kit.Major * 1000)
      .Case("__CUDA_ARCH__", Kit.Architecture)
      .Default(std::nullopt);
}

/// The macros that surely mean another vendor, or the emulator of CUDA 2. Add
/// a new one here.
bool isOtherVendors(StringRef Name) {
  return Name.starts_with("__HIP") || Name == "USE_ROCM" || Name == "USE_HIP" ||
         Name == "__OPENCL_VERSION__" || Name == "__DEVICE_EMULATION__";
}

bool hasWord(StringRef Name, std::initializer_list<StringRef> Words) {
  return llvm::any_of(wordsOf(Name), [&](StringRef Word) {
    return llvm::is_contained(Words, Word);
  });
}

/// A guess from the words of a project's own macro. It is used only for code
/// that was not compiled.
bool looksLikeOtherVendor(StringRef Name) {
  return hasWord(Name, {"hip", "hipcc", "hipblas", "rocm", "amd", "amdgpu",
                        "amdgcn"}) &&
         !Name.contains_insensitive("amd64") &&
         !hasWord(Name, {"no", "not", "non", "without", "disable", "disabled",
                         "cuda", "nvidia", "cpu"});
}

bool looksLikeVersion(StringRef Name) {
  return hasWord(Name, {"ver", "version"}) &&
         llvm::any_of(wordsOf(Name), [](StringRef Word) {
           return Word.starts_with("cu") && Word != "current" &&
                  Word != "custom";
         });
}

Conditions conditionsFor(const Build &Kit, const UnitText &Text, bool Guesses) {
  return {Text,
          [Kit, &Text,
           Guesses](StringRef Name) -> std::optional<Conditions::Macro> {
            if (const Value Version = versionMacro(Name, Kit))
              return {{1, Version}};
            if (isOtherVendors(Name) || Name == AnalysisMacro)
              return {{0, 0}};
            if (!Text.definitions(Name).empty())
              return std::nullopt;
            if (findRemovedApi(Name) || (Guesses && looksLikeOtherVendor(Name)))
              return {{0, 0}};
            // A version that the build supplies is newer than any in the code.
            if (Guesses && looksLikeVersion(Name))
              return {{std::nullopt, INT32_MAX}};
            return std::nullopt;
          }};
}

bool mayCompile(Cursor Use, Removal Gone, const UnitText &Text, bool Guesses) {
  return llvm::any_of(Toolkits, [&](Build Kit) {
    const auto Compiles = [&](Value Target) {
      Kit.Architecture = Target;
      return conditionsFor(Kit, Text, Guesses).compiles(Use) != 0;
    };
    return Kit.Major >= Gone.Version &&
           (Gone.NeedsLockstep
                ? llvm::any_of(ArchitecturesWithoutLockstep, Compiles)
                : Compiles(std::nullopt));
  });
}

/// Whether it tests a version's macro to which no value could be given.
bool testsUnknownVersion(const Directive &Line, const UnitText &Text) {
  for (Cursor At = Line.subject(); At < Line.End; ++At)
    if (looksLikeVersion(At->Text) && !versionMacro(At->Text, Toolkits[0]) &&
        (Line.Name.ends_with("def") || Line.spells("defined") ||
         !Text.definitions(At->Text).empty()))
      return true;
  return false;
}

/// A chain may have thousands of branches, and each may have a use.
constexpr size_t Nearest = 16;

/// Whether a branch of the same `#if` that is near `Own` spells `Name`.
bool siblingSpells(const Branch &Own, StringRef Name) {
  const Directive *First = Own.Conditions.front();
  for (Cursor At = ArrayRef(Own.Conditions).take_back(Nearest).front()->End;
       At && At->InBranch != Own.Parent; ++At) {
    const Branch *In = At->InBranch;
    if (!In || In == &Own || In->Conditions.front() != First)
      continue;
    if (In->Conditions.size() > Own.Conditions.size() + Nearest)
      break;
    if (At->Text.contains(Name))
      return true;
  }
  return false;
}

} // namespace

bool isGuarded(Cursor Use, Removal Gone, const UnitText &Text) {
  return !mayCompile(Use, Gone, Text, /*Guesses=*/false);
}

bool looksGuarded(Cursor Use, Removal Gone, const UnitText &Text,
                  StringRef Replacement) {
  Conditions Newest = conditionsFor(ArrayRef(Toolkits).back(), Text, true);
  for (const Branch *In = Use->InBranch; In; In = In->Parent)
    for (const Directive *Line : ArrayRef(In->Conditions).take_back(Nearest))
      if (!Newest.of(*Line) &&
          (testsUnknownVersion(*Line, Text) ||
           (!Replacement.empty() && siblingSpells(*In, Replacement))))
        return true;
  return !mayCompile(Use, Gone, Text, /*Guesses=*/true);
}

std::optional<std::vector<int64_t>> toolchainValues(StringRef Name) {
  std::vector<int64_t> Values;
  if (Name == "__CUDA_ARCH__")
    return {{350, 500, 600, 700, 750, 800, 900, 1200}};
  for (const Build &Kit : Toolkits)
    if (const Value Version = versionMacro(Name, Kit))
      Values.push_back(*Version);
  if (!Values.empty() || isOtherVendors(Name) || looksLikeOtherVendor(Name) ||
      Name.starts_with("__CUDACC") || Name == "__NVCC__" ||
      Name == "__cplusplus" || Name == AnalysisMacro)
    return Values;
  return std::nullopt;
}

bool isOnlyForNewToolkits(Cursor Use, const UnitText &Text) {
  return conditionsFor(Toolkits[0], Text, false).compiles(Use) == 0 &&
         !isGuarded(Use, {}, Text);
}

} // namespace clang::tidy::cuda
