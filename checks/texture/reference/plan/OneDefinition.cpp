// Each unit has its own copy of a header's texture, but the linker keeps one
// copy of an inline function or a template. Which texture that copy means
// depends on what the compiler inlined, and the rewrite changes that.
#include "checks/texture/reference/plan/Plan.h"
#include "llvm/ADT/SetOperations.h"

namespace clang::tidy::cuda::texture {

using UnitSet = std::map<StringRef, const UnitFacts *>;

namespace {

/// Tells which sources are parts of different programs.
class Programs {
public:
  explicit Programs(const ProjectFacts &Sources) {
    for (const UnitFacts &Facts : Sources.Units) {
      std::set<std::string> Own;
      if (Facts.HasMain)
        Own.insert("main");
      for (const Function &One : Facts.Functions)
        if (One.IsKernel && One.HasExternalLinkage && !One.IsTemplate &&
            !One.IsInline && !One.Definitions.empty() && !One.Reads.empty())
          Own.insert(One.QualifiedName + One.Signature);
      if (const auto [Entry, IsNew] = Symbols.try_emplace(Facts.MainFile, Own);
          !IsNew)
        llvm::set_intersect(Entry->second, Own);
    }
  }

  bool mayLink(const UnitSet &Units) const {
    for (auto One = Units.begin(); One != Units.end(); ++One)
      for (auto Other = Units.begin(); Other != One; ++Other)
        if (llvm::set_intersection(Symbols.at(One->first),
                                   Symbols.at(Other->first))
                .empty())
          return true;
    return false;
  }

private:
  /// What a source defines in each configuration, and a program can have only
  /// once. Two libraries may share most symbols and still work, but not a
  /// kernel that reads a texture, which one of them would not have bound.
  std::map<StringRef, std::set<std::string>> Symbols;
};

} // namespace

static bool hasOwnCopy(const Texture &One, const UnitFacts &Facts) {
  return !One.IsMember && !One.IsDeclaredExtern &&
         !(Facts.IsRelocatable && One.HasExternalLinkage);
}

/// CUDA 11 merged a kernel template; CUDA 13 gives each unit its own.
static bool launchesOtherCopy(const GraphFunction &Node, const Texture &One,
                              const Programs &Built) {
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
  return LacksBind && Built.mayLink(Launchers);
}

void checkOneDefinition(ProjectFacts &Sources, const CallGraph &Graph,
                        ArrayRef<Texture> Textures, const TextureNeeds &Needs,
                        Verdicts &Decided) {
  const Programs Built(Sources);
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
      if (launchesOtherCopy(Graph[Id], Textures[Index], Built))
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
    if (!Built.mayLink(Units))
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
