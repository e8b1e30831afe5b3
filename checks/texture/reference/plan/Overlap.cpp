#include "checks/texture/reference/plan/Plan.h"

namespace clang::tidy::cuda::texture {

std::map<NodeId, Place> findOrderingRebinds(ProjectFacts &Sources) {
  std::multimap<StringRef, StringRef> Callees;
  for (const UnitFacts &Facts : Sources.Units)
    Callees.insert(Facts.HostCalls.begin(), Facts.HostCalls.end());
  llvm::SetVector<StringRef> Repeated;
  Repeated.insert("");
  for (size_t I = 0; I < Repeated.size(); ++I)
    Repeated.insert_range(llvm::make_second_range(
        llvm::make_range(Callees.equal_range(Repeated[I]))));

  std::map<NodeId, Place> Found;
  for (const UnitFacts &Facts : Sources.Units) {
    bool HasStreams = Facts.LaunchesOnStream;
    for (const StringRef Name :
         {"cudaStreamCreate", "cudaStreamCreateWithFlags",
          "cudaStreamCreateWithPriority"})
      for (const Cursor At : Sources.Whole.spellings(Name))
        HasStreams |= Sources.isNear(At, Facts.MainFile);
    for (const Bind &One : Facts.Binds)
      if (HasStreams && Repeated.contains(One.Function))
        Found.emplace(One.Texture, One.Where);
  }
  return Found;
}

} // namespace clang::tidy::cuda::texture
