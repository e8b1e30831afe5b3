#include "checks/texture/reference/plan/CallGraph.h"

namespace clang::tidy::cuda::texture {

template <class Item>
static void appendNew(std::vector<Item> &To, const std::vector<Item> &From) {
  std::set<Item> Known(To.begin(), To.end());
  for (const Item &One : From)
    if (Known.insert(One).second)
      To.push_back(One);
}

CallGraph::CallGraph(ProjectFacts &Sources) {
  for (const UnitFacts &Facts : Sources.Units)
    add(Facts);

  for (const UnitFacts &Facts : Sources.Units) {
    const auto NoteUse = [&](const NodeId &Id, const Place &Where) {
      const GraphFunction &Used = Functions.at(Id);
      if (!Used.DefiningUnits.count(Facts.MainFile))
        ForeignUses.try_emplace(Used.Merged.QualifiedName, Where);
    };
    for (const Call &Invocation : Facts.Calls)
      NoteUse(Invocation.Callee, Invocation.Arguments);
    for (const Function &Declared : Facts.Functions)
      if (Declared.Obstacle)
        NoteUse(Declared.Id, Declared.Obstacle->Where);
      // A prototype that no definition follows would stay as it is.
      else if (Functions.at(Declared.Id).DefiningUnits.empty())
        NoteUse(Declared.Id, Declared.Where);
  }
}

void CallGraph::add(const UnitFacts &Facts) {
  for (const Function &Declared : Facts.Functions) {
    const auto [Entry, IsNew] = Functions.try_emplace(Declared.Id);
    Function &Merged = Entry->second.Merged;
    if (IsNew)
      Merged = Declared;
    appendNew(Merged.ParameterLists, Declared.ParameterLists);
    appendNew(Merged.Definitions, Declared.Definitions);
    appendNew(Merged.Reads, Declared.Reads);
    for (const Rival &Other : Declared.Rivals)
      if (llvm::none_of(Merged.Rivals,
                        [&](const Rival &R) { return R.Id == Other.Id; }))
        Merged.Rivals.push_back(Other);
    Merged.ParameterBytes =
        std::max(Merged.ParameterBytes, Declared.ParameterBytes);
    if (!Merged.Obstacle)
      Merged.Obstacle = Declared.Obstacle;
    if (!Declared.Definitions.empty())
      Entry->second.DefiningUnits.insert(Facts.MainFile);
    Entry->second.IsRelocatable |= Facts.IsRelocatable;
  }
  for (const Call &Invocation : Facts.Calls)
    Functions.at(Invocation.Callee).Calls.push_back({&Invocation, &Facts});
  for (const ObjectTaker &Taker : Facts.ObjectTakers)
    ObjectTakers[Taker.QualifiedName].push_back(&Taker);
}

TextureNeeds CallGraph::needs(const llvm::StringMap<size_t> &Textures) const {
  TextureNeeds Needs;
  std::vector<const NodeId *> Pending;
  const auto Extend = [&](const NodeId &Id, const std::set<size_t> &More) {
    std::set<size_t> &Known = Needs[Id];
    const size_t Before = Known.size();
    Known.insert(More.begin(), More.end());
    if (Known.size() != Before)
      Pending.push_back(&Id);
  };

  for (const auto &[Id, Node] : Functions) {
    std::set<size_t> Read;
    for (const NodeId &Texture : Node.Merged.Reads)
      if (const auto Found = Textures.find(Texture); Found != Textures.end())
        Read.insert(Found->second);
    if (!Read.empty())
      Extend(Id, Read);
  }

  while (!Pending.empty()) {
    const NodeId &Id = *Pending.back();
    Pending.pop_back();
    const GraphFunction &Node = Functions.at(Id);
    // In another configuration a call may select a rival, which must then
    // take the same textures in the same order.
    for (const Rival &Other : Node.Merged.Rivals)
      if (Needs.count(Other.Id) && aritiesOverlap(Node.Merged, 0, Other, 0)) {
        Extend(Other.Id, Needs[Id]);
        Extend(Id, Needs[Other.Id]);
      }
    for (const UnitCall &One : Node.Calls)
      if (!One.Described->Caller.empty() && One.Described->Caller != Id)
        Extend(One.Described->Caller, Needs[Id]);
  }
  return Needs;
}

const Place *CallGraph::findForeignUse(const Function &Defined) const {
  const auto Found = ForeignUses.find(Defined.QualifiedName);
  return Found == ForeignUses.end() ? nullptr : &Found->second;
}

const Place *CallGraph::findTwin(const Function &Changed, size_t Added) const {
  // nvcc gives even a device function a symbol on the host.
  if (!Changed.HasExternalLinkage)
    return nullptr;
  // One that takes fewer may gain parameters too.
  for (const ObjectTaker *Other : ObjectTakers.lookup(Changed.QualifiedName))
    if (Other->ParameterCount > Changed.ParameterCount &&
        Other->ParameterCount <= Changed.ParameterCount + Added)
      return &Other->Where;
  return nullptr;
}

bool aritiesOverlap(const Function &First, size_t AddedToFirst,
                    const Rival &Second, size_t AddedToSecond) {
  return First.MinArity + AddedToFirst <= Second.MaxArity + AddedToSecond &&
         Second.MinArity + AddedToSecond <= First.MaxArity + AddedToFirst;
}

} // namespace clang::tidy::cuda::texture
