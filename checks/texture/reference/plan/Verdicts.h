// Spreads restrictions over links: which nodes need a typed parameter, which
// must be slots, and which cannot be rewritten.

#pragma once

#include "checks/texture/reference/Facts.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/StringSet.h"
#include <set>

namespace clang::tidy::cuda::texture {

class Verdicts {
public:
  void add(const Link &Added) {
    Fates.join(Added.First, Added.Second);
    if (Added.SameForm)
      Forms.join(Added.First, Added.Second);
  }

  /// They are spelled by one text, or passed in one parameter.
  void addTwins(const NodeId &First, const NodeId &Second) {
    add(Link{First, Second, /*SameForm=*/true});
    Types.join(First, Second);
  }

  /// Of several reasons, the first for a node itself wins over its group's.
  void add(const Restriction &Added) {
    Side &Table = Added.Kind == Limit::TypedOnly  ? Types
                  : Added.Kind == Limit::SlotOnly ? Forms
                                                  : Fates;
    if (!Added.Unread.empty())
      Liftable.emplace_back(Added.Node, Added.Unread);
    else if (&Table == &Forms)
      Lasting.insert(Added.Node);
    if (Table.Own.try_emplace(Added.Node, Added).second)
      Table.Shared.try_emplace(Table.leaderOf(Added.Node),
                               &Table.Own[Added.Node]);
  }

  bool isTyped(const NodeId &Node) { return Types.find(Node); }
  const Restriction *whySlot(const NodeId &Node) { return Forms.find(Node); }
  const Restriction *whyBlocked(const NodeId &Node) { return Fates.find(Node); }
  /// Nodes with one leader are rewritten together or not at all.
  StringRef groupOf(const NodeId &Node) { return Fates.leaderOf(Node); }
  /// For each leader, the code whose parse may bring its group a better form.
  llvm::DenseMap<StringRef, std::vector<Place>> unreadByGroup() {
    llvm::DenseSet<StringRef> Settled;
    for (const NodeId &Node : Lasting)
      Settled.insert(Forms.leaderOf(Node));
    llvm::DenseMap<StringRef, std::vector<Place>> All;
    for (const auto &[Node, Places] : Liftable)
      if (!Settled.contains(Forms.leaderOf(Node)) && !whyBlocked(Node))
        llvm::append_range(All[groupOf(Node)], Places);
    return All;
  }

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

  Side Types, Forms, Fates;
  std::vector<std::pair<NodeId, std::vector<Place>>> Liftable;
  /// The nodes that are slots whatever more is parsed.
  std::set<NodeId> Lasting;
};

} // namespace clang::tidy::cuda::texture
