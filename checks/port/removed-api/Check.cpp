// cuda-removed-api: what CUDA 12 and 13 removed, besides texture references.

#include "checks/base/cuda/CcclHeaders.h"
#include "checks/port/removed-api/CcclForms.h"
#include "checks/port/removed-api/LostIncludes.h"
#include "checks/port/removed-api/NeededHeaders.h"
#include "checks/port/removed-api/ObsoleteFlags.h"
#include "checks/port/removed-api/Rewrite.h"
#include "checks/port/removed-api/Violations.h"

namespace clang::tidy::cuda {
namespace removed {
namespace {

const Violation &violationOf(const RemovedApi &Api) {
  return Api.removal().NeedsLockstep           ? MissingMask
         : Api.Kind == ApiKind::Signature      ? OldSignature
         : Api.Kind == ApiKind::HostOnly       ? HostOnly
         : Api.Kind == ApiKind::SymbolByString ? SymbolAsString
         : Api.Kind == ApiKind::DeviceProperty ? RemovedField
                                               : RemovedName;
}

std::string advise(const RemovedApi &Api, const Rewrite &Change) {
  if (!Api.Advice.empty() &&
      (Api.Kind != ApiKind::Name || Change.Edits.empty()))
    return Api.Advice.str();
  if (Api.Kind == ApiKind::DeviceProperty)
    return ("read the device's attribute '" + Api.Replacement + "'").str();
  if (Change.Replacement.empty() && !Api.UnsignedReplacement.empty())
    return ("use '" + Api.Replacement + "', or '" + Api.UnsignedReplacement +
            "' if an operand is unsigned")
        .str();
  if (Api.Kind == ApiKind::Header && isCcclHeader(Api.Name))
    return ("include <" + Api.Replacement + ">").str();
  return "use '" + Change.Replacement + "'";
}

Finding describe(const Use &Found, Unit &Code) {
  const RemovedApi &Api = *Found.Means.Api;
  Rewrite Change = rewrite(Found, Code);
  Finding Result(violationOf(Api), Found.place(), Api.fullName(), Api.RemovedIn,
                 advise(Api, Change));
  if (Change.Edits.empty())
    return Result;
  if (isMacroSomewhere(Api, Code.text())) {
    Result.Notes.push_back(
        {Place::of(Code.text().definitions(Api.Name).front()),
         "there is no fix, as it may also mean this macro"});
    return Result;
  }
  llvm::sort(Change.Edits);
  Result.Repair = std::make_shared<Fix>(Fix{
      std::move(Change.Edits), {}, !Change.Judgement.empty(), FixBasis::Text});
  if (!Change.Header.empty())
    requireHeader(*Result.Repair, Change.Header, Found.At, Code.text());
  Result.Repair->IsOptional = Api.Kind == ApiKind::SymbolByString;
  if (Result.Repair->IsUnsafe)
    Result.Notes.push_back({Result.Where, Change.Judgement.str()});
  return Result;
}

/// Not every library's header includes the runtime's.
bool includesCuda(const Preprocessor &PP) {
  constexpr StringRef Macros[] = {
      "__DRIVER_TYPES_H__", "CUDART_VERSION", "CUDA_VERSION", "CUFFT_VERSION",
      "THRUST_VERSION",     "CUB_VERSION",    "NVTX_VERSION", "__NVRTC_H__"};
  return llvm::any_of(Macros,
                      [&](StringRef Name) { return findMacro(Name, PP); });
}

/// No missing header can give it another meaning, and its fix needs no types.
bool isPlainInSpiteOfErrors(const RemovedApi &Api) {
  return Api.Kind == ApiKind::Header ||
         (Api.Kind == ApiKind::Name && Api.Scope.empty() &&
          Api.Name.starts_with_insensitive("cu"));
}

struct Facts {
  /// Each with the field of `cudaDeviceProp` that it is about, if any.
  std::vector<std::pair<std::string, Finding>> Findings;
  /// The fields of `cudaDeviceProp` that the unit stores to.
  std::vector<std::string> StoredFields;

  CUDA_TIDY_FIELDS(Findings, StoredFields)
};

class RemovedApiCheck : public ProjectCheck<Facts> {
public:
  using ProjectCheck::ProjectCheck;

private:
  bool toleratesErrors() const override { return true; }

  Facts collect(Unit &Code) override {
    Facts Own;
    if (!includesCuda(Code.PP))
      return Own;
    const auto Keep = [&](Finding Found, StringRef Field = {}) {
      if (!Code.isSilenced(Code.Places.locate(Found.Where)))
        Own.Findings.emplace_back(Field, std::move(Found));
    };
    for (const Use &Found : findUses(Code)) {
      const RemovedApi &Api = *Found.Means.Api;
      const bool IsField = Api.Kind == ApiKind::DeviceProperty;
      if (IsField && needsLValue(Found))
        Own.StoredFields.push_back(Api.Name.str());
      if (!Code.Notes.HasErrors || isPlainInSpiteOfErrors(Api))
        Keep(describe(Found, Code), IsField ? Api.Name : "");
    }
    if (Code.Notes.HasErrors)
      return Own;
    for (const auto Find : {findOldCcclForms, findLostIncludes})
      for (Finding &Found : Find(Code))
        Keep(std::move(Found));
    return Own;
  }

  std::vector<Finding> decide(std::vector<Facts> All, Project &Whole) override {
    // Once any file stores to a field, the device no longer has its value.
    NameSet Stored;
    for (const Facts &Own : All)
      Stored.insert(Own.StoredFields.begin(), Own.StoredFields.end());
    std::vector<Finding> Findings =
        findObsoleteFlags(Whole.Input.Jobs.lookup(name()));
    for (Facts &Own : All)
      for (auto &[Name, Found] : Own.Findings) {
        if (Stored.count(Name))
          Found.Repair = nullptr;
        Findings.push_back(std::move(Found));
      }
    return mergeFindings(std::move(Findings));
  }

  void addReach(const Facts &Own, FileStore &, NameSet &Files,
                NameSet &Words) override {
    for (const auto &[Name, Found] : Own.Findings) {
      Files.insert(Found.Where.File);
      if (!Name.empty())
        Words.insert(Name);
    }
  }
};

} // namespace
} // namespace removed

std::unique_ptr<Check> createRemovedApi(CheckOptions &Options) {
  return std::make_unique<removed::RemovedApiCheck>(Options);
}

} // namespace clang::tidy::cuda
