// Each unit has its own copy of a header's texture, but the linker keeps one
// copy of an inline function or a template. Which texture that copy means
// depends on what the compiler inlined, and the rewrite changes that.
#include "checks/texture/reference/plan/Plan.h"

namespace clang::tidy::cuda::texture {

using UnitSet = std::map<StringRef, const UnitFacts *>;

/// Two that each have a `main` are two programs.
static bool mayBeLinked(const UnitSet &Units) {
  return Units.size() > 1 && llvm::any_of(Units, [](const auto &One) {
           return !One.second->HasMain;
         });
}

static bool hasOwnCopy(const Texture &One, const UnitFacts &Facts) {
  return !One.IsMember && !One.IsDeclaredExtern &&
         !(Facts.IsRelocatable && One.HasExternalLinkage);
}

/// CUDA 11 merged a kernel template; CUDA 13 gives each unit its own.
static bool launchesOtherCopy(const GraphFunction &Node, const Texture &One) {
  const Function &Kernel = Node.Merged;
  if (!Kernel.IsKernel || !Kernel.IsTemplate || !Kernel.HasExternalLinkage ||
      Node.DefiningUnits.size() < 2 || !One.IsUsedOnHost)
    return false;
  UnitSet Launchers;
  bool LacksBind = One.IsUsedInMergedCode;
  for (const auto &[Launch, Facts] : Node.Calls)
    if (!Launch->IsInMergedCode && hasOwnCopy(One, *Facts)) {
      Launchers[Facts->MainFile] = Facts;
      LacksBind |=
          llvm::none_of(Facts->Parts.Textures, [&](const Texture &Own) {
            return Own.Id == One.Id && Own.IsUsedOnHost;
          });
    }
  return LacksBind && mayBeLinked(Launchers);
}

void checkOneDefinition(ProjectFacts &Sources, const CallGraph &Graph,
                        ArrayRef<Texture> Textures, const TextureNeeds &Needs,
                        Verdicts &Decided) {
  const auto Refuse = [&](const Texture &One, const Place &Where,
                          const std::string &Names) {
    Decided.add(Restriction{
        One.Id,
        Limit::NoRewrite,
        {Where, "each file has its own copy, and the linker decides which is "
                "meant; make " +
                    Names + " static"}});
  };
  for (const auto &[Id, Needed] : Needs)
    for (const size_t Index : Needed)
      if (launchesOtherCopy(Graph[Id], Textures[Index]))
        Refuse(Textures[Index], Graph[Id].Merged.Where,
               "'" + Graph[Id].Merged.Name +
                   "' and the functions that bind it");

  std::map<StringRef, std::pair<const MergedFunction *, UnitSet>> Copies;
  for (const UnitFacts &Facts : Sources.Units)
    for (const MergedFunction &One : Facts.MergedFunctions) {
      Copies[One.Id].first = &One;
      Copies[One.Id].second[Facts.MainFile] = &Facts;
    }
  for (const auto &[Shared, Units] : llvm::make_second_range(Copies)) {
    if (!mayBeLinked(Units))
      continue;
    std::set<size_t> Launched;
    for (const NodeId &Kernel : Shared->Kernels)
      if (const auto Found = Needs.find(Kernel); Found != Needs.end())
        Launched.insert(Found->second.begin(), Found->second.end());
    // One that binds and launches is right in any copy, if all have one
    // sampler.
    for (const auto &[Index, One] : llvm::enumerate(Textures))
      if (hasOwnCopy(One, *Units.begin()->second) && One.IsUsedOnHost &&
          (Launched.count(Index)
               ? One.IsTunedInSource ||
                     !llvm::is_contained(Shared->Textures, One.Id)
               : llvm::is_contained(Shared->Textures, One.Id)))
        Refuse(One, Shared->Where, "'" + Shared->Name + "'");
  }
}

} // namespace clang::tidy::cuda::texture
