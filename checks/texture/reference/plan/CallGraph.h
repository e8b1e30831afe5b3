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

struct GraphFunction {
  /// What all units know of it.
  Function Merged;
  std::vector<UnitCall> Calls;
  std::set<std::string> DefiningUnits;
  bool IsRelocatable = false;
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

  /// `Textures` maps the textures to be passed to their indices.
  TextureNeeds needs(const llvm::StringMap<size_t> &Textures) const;

  /// A use of a function of that name in a unit that does not define it.
  const Place *findForeignUse(const Function &Defined) const;

  /// A function of any unit that the linker might take for `Changed`, once that
  /// has `Added` more parameters.
  const Place *findTwin(const Function &Changed, size_t Added) const;

private:
  void add(const UnitFacts &Facts);

  std::map<NodeId, GraphFunction> Functions;
  llvm::StringMap<Place> ForeignUses;
  llvm::StringMap<SmallVector<const ObjectTaker *, 1>> ObjectTakers;
};

/// Whether one call could suit both arities, once parameters are added.
bool aritiesOverlap(const Function &First, size_t AddedToFirst,
                    const Rival &Second, size_t AddedToSecond);

} // namespace clang::tidy::cuda::texture
