// The device functions of all units, and which textures each would have to take
// as parameters.

#pragma once

#include "checks/texture/reference/plan/ProjectFacts.h"
#include <set>

namespace clang::tidy::cuda::texture {

struct UnitCall {
  const Call *Described;
  const UnitFacts *Unit;
};

/// Another function that a call might select instead.
struct Rival : Namesake {
  bool IsClose = false;
};

/// A function, or a class that carries textures for its methods.
struct GraphFunction {
  /// What all units know of it.
  Function Merged;
  std::vector<Rival> Rivals;
  std::vector<UnitCall> Calls;
  /// Those that declare it.
  std::vector<const UnitFacts *> Units;
  std::set<std::string> DefiningUnits;
  bool IsRelocatable = false;
  /// Files that are not CUDA compile its definition for themselves, and can
  /// keep it as it is.
  bool HasHostCopy = false;
  /// Null for a function.
  const Functor *Class = nullptr;
  /// For a method: its class, if that carries its textures.
  NodeId Carrier;
  /// For a kernel that a file declares for itself: the one that it means.
  NodeId Definition;
  /// They call it through a macro that no parse has expanded there.
  std::set<NodeId> UnparsedCallers;
  /// Why its signature must stay until more is parsed.
  std::optional<Restriction> Unseen;
  /// One text may call it or any of these, so they take the same textures. For
  /// the second kind that holds only if they need any.
  std::set<NodeId> Peers, ReadingPeers;

  bool hasOpenCall() const {
    return llvm::any_of(
        Calls, [](const UnitCall &One) { return !One.Described->IsSettled; });
  }
};

/// For each function that needs any, its textures as indices into the project's
/// list. Parameters and arguments follow this order.
using TextureNeeds = std::map<NodeId, std::set<size_t>>;

class CallGraph {
public:
  explicit CallGraph(ProjectFacts &Sources);

  const GraphFunction &operator[](const NodeId &Id) const {
    return Functions.at(Id);
  }

  GraphFunction &operator[](const NodeId &Id) { return Functions.at(Id); }
  const GraphFunction *find(const NodeId &Id) const {
    const auto Found = Functions.find(Id);
    return Found == Functions.end() ? nullptr : &Found->second;
  }
  auto all() { return llvm::make_second_range(Functions); }
  /// The innermost device functions whose text holds it: one, or one for each
  /// configuration.
  SmallVector<GraphFunction *, 1> functionsAround(const Place &Where);

  /// `Textures` maps the textures to be passed to their indices.
  TextureNeeds needs(const llvm::StringMap<size_t> &Textures) const;

  /// A use of a function of that name in a unit that does not define it.
  const Place *findForeignUse(const Function &Defined) const;

  /// The same, but for launches that can be given the kernel's textures.
  const Place *findUnfollowedUse(const Function &Defined) const;

  /// A function of any unit that the linker might take for `Changed`, once that
  /// has `Added` more parameters.
  const Place *findTwin(const Function &Changed, size_t Added) const;

private:
  void add(const UnitFacts &Facts);
  void addRivals(const UnitFacts &Facts);
  void addCarriers(ProjectFacts &Sources);
  void findDefinitions(ProjectFacts &Sources);
  void addPeers();
  void join(const NodeId &First, const NodeId &Second, bool IsForReaders);

  std::map<NodeId, GraphFunction> Functions;
  /// Most units have the same lists of namesakes. These are their bytes, each
  /// with the functions that have been given it.
  llvm::StringMap<llvm::DenseSet<const GraphFunction *>> MergedNamesakes;
  llvm::StringMap<Place> ForeignUses, UnfollowedUses;
  llvm::StringMap<SmallVector<const ObjectTaker *, 1>> ObjectTakers;
};

/// Whether one call could suit both arities, once parameters are added.
bool aritiesOverlap(const Function &First, size_t AddedToFirst,
                    const Rival &Second, size_t AddedToSecond);

} // namespace clang::tidy::cuda::texture
