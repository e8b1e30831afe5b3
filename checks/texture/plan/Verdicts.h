// Spreads restrictions over links: which nodes must be slots, and which cannot
// be rewritten.

#ifndef CUDA_TIDY_CHECKS_TEXTURE_PLAN_VERDICTS_H
#define CUDA_TIDY_CHECKS_TEXTURE_PLAN_VERDICTS_H

#include "checks/texture/Facts.h"
#include "llvm/ADT/StringMap.h"
#include <map>

namespace clang::tidy::cuda::texture {

/// Disjoint sets of nodes. A node that was never joined is alone in its set.
class NodeSets {
public:
  /// The same number for every node of a set.
  unsigned find(const NodeId &Node) {
    const auto [Entry, IsNew] = Indices.try_emplace(Node, Parents.size());
    if (IsNew)
      Parents.push_back(Entry->second);
    unsigned Index = Entry->second;
    while (Parents[Index] != Index)
      Index = Parents[Index] = Parents[Parents[Index]];
    return Index;
  }

  /// Returns whether they were apart. The set keeps the number of `First`.
  bool join(const NodeId &First, const NodeId &Second) {
    const unsigned Kept = find(First), Merged = find(Second);
    Parents[Merged] = Kept;
    return Kept != Merged;
  }

private:
  llvm::StringMap<unsigned> Indices;
  std::vector<unsigned> Parents;
};

class Verdicts {
public:
  void add(const Link &Added) {
    Fates.join(Added.First, Added.Second);
    if (Added.SameForm)
      Forms.join(Added.First, Added.Second);
  }

  /// Of several reasons, the first for a node itself wins over its group's.
  void add(const Restriction &Added) {
    Side &Table = Added.Kind == Limit::SlotOnly ? Forms : Fates;
    if (Table.Own.try_emplace(Added.Node, Added).second)
      Table.Shared.try_emplace(Table.Sets.find(Added.Node), Added);
  }

  const Restriction *whySlot(const NodeId &Node) { return Forms.find(Node); }
  const Restriction *whyBlocked(const NodeId &Node) { return Fates.find(Node); }
  /// Nodes with one number are rewritten together or not at all.
  unsigned groupOf(const NodeId &Node) { return Fates.Sets.find(Node); }

private:
  struct Side {
    NodeSets Sets;
    llvm::StringMap<Restriction> Own;
    std::map<unsigned, Restriction> Shared;

    void join(const NodeId &First, const NodeId &Second) {
      const auto Merged = Shared.find(Sets.find(Second));
      if (Sets.join(First, Second) && Merged != Shared.end())
        Shared.try_emplace(Sets.find(First), Merged->second);
    }

    const Restriction *find(const NodeId &Node) {
      if (const auto Found = Own.find(Node); Found != Own.end())
        return &Found->second;
      const auto Found = Shared.find(Sets.find(Node));
      return Found == Shared.end() ? nullptr : &Found->second;
    }
  };

  Side Forms, Fates;
};

} // namespace clang::tidy::cuda::texture

#endif
