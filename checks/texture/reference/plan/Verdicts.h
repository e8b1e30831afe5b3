// Spreads restrictions over links: which nodes must be slots, and which cannot
// be rewritten.

#pragma once

#include "checks/texture/reference/Facts.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/StringSet.h"

namespace clang::tidy::cuda::texture {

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
      Table.Shared.try_emplace(Table.leaderOf(Added.Node),
                               &Table.Own[Added.Node]);
  }

  const Restriction *whySlot(const NodeId &Node) { return Forms.find(Node); }
  const Restriction *whyBlocked(const NodeId &Node) { return Fates.find(Node); }
  /// Nodes with one leader are rewritten together or not at all.
  StringRef groupOf(const NodeId &Node) { return Fates.leaderOf(Node); }

private:
  struct Side {
    llvm::StringSet<> Nodes;
    llvm::EquivalenceClasses<StringRef> Sets;
    llvm::StringMap<Restriction> Own;
    /// By each set's leader.
    llvm::DenseMap<StringRef, const Restriction *> Shared;

    StringRef leaderOf(StringRef Node) {
      return Sets.getOrInsertLeaderValue(Nodes.insert(Node).first->getKey());
    }

    void join(const NodeId &First, const NodeId &Second) {
      const StringRef A = leaderOf(First), B = leaderOf(Second);
      if (const Restriction *Why = Shared.lookup_or(A, Shared.lookup(B));
          Sets.unionSets(A, B), Why)
        Shared[leaderOf(First)] = Why;
    }

    const Restriction *find(const NodeId &Node) {
      const auto Found = Own.find(Node);
      return Found != Own.end() ? &Found->second
                                : Shared.lookup(leaderOf(Node));
    }
  };

  Side Forms, Fates;
};

} // namespace clang::tidy::cuda::texture
