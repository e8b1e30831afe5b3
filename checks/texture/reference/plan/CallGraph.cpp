#include "checks/texture/reference/plan/CallGraph.h"

namespace clang::tidy::cuda::texture {

template <class Item>
static void appendNew(std::vector<Item> &To, const std::vector<Item> &From) {
  std::set<Item> Known(To.begin(), To.end());
  for (const Item &One : From)
    if (Known.insert(One).second)
      To.push_back(One);
}

static bool hasHostCopy(const Function &One, ProjectFacts &Sources) {
  if (!One.RunsOnHost || One.ParameterLists.size() != 1 ||
      One.Definitions.size() != 1 || !Sources.isAlsoOnHost(One.Where))
    return false;
  // Two functions would have two of each static variable.
  const auto &[First, Last] = One.Definitions.front();
  return First.File == Last.File &&
         Sources.Whole.Files.tokens(Last.File)
             .spellings("static", One.Where.Offset, Last.Offset)
             .empty();
}

CallGraph::CallGraph(ProjectFacts &Sources) {
  for (const UnitFacts &Facts : Sources.Units)
    add(Facts);

  for (GraphFunction &Node : all())
    Node.HasHostCopy = hasHostCopy(Node.Merged, Sources);
  findDefinitions(Sources);
  for (const UnitFacts &Facts : Sources.Units) {
    const auto NoteUse = [&](const NodeId &Id, const Place &Where) {
      const GraphFunction &Used = Functions.at(Id);
      const Function &Named = Used.Merged;
      if (Used.DefiningUnits.count(Facts.MainFile))
        return;
      ForeignUses.try_emplace(Named.QualifiedName, Where);
      if (!Named.IsKernel || Named.IsTemplate || Named.Obstacle ||
          (Used.DefiningUnits.empty() && Used.Definition.empty()))
        UnfollowedUses.try_emplace(Named.QualifiedName, Where);
    };
    for (const Call &Invocation : Facts.Calls)
      NoteUse(Invocation.Callee, Invocation.Arguments.Site);
    for (const Function &Declared : Facts.Functions)
      if (Declared.Obstacle)
        NoteUse(Declared.Id, Declared.Obstacle->Where);
      // A prototype that no definition follows would stay as it is.
      else if (Functions.at(Declared.Id).DefiningUnits.empty())
        NoteUse(Declared.Id, Declared.Where);
  }
  addCarriers(Sources);
  addPeers();
}

void CallGraph::findDefinitions(ProjectFacts &Sources) {
  llvm::StringMap<SmallVector<const Function *, 1>> Kernels;
  for (const GraphFunction &Node : all())
    if (Node.Merged.IsKernel && Node.Merged.HasExternalLinkage &&
        !Node.DefiningUnits.empty())
      Kernels[Node.Merged.QualifiedName].push_back(&Node.Merged);
  for (GraphFunction &Node : all()) {
    const Function &Own = Node.Merged;
    const auto Defined = Kernels.lookup(Own.QualifiedName);
    // Another program may have a kernel of that name, in a file not parsed.
    if (!Own.IsKernel || Own.IsTemplate || !Node.DefiningUnits.empty() ||
        Defined.size() != 1 || Defined[0]->Signature != Own.Signature ||
        llvm::count_if(Sources.Whole.spellings(Own.Name),
                       std::mem_fn(&Cursor::startsDefinition)) != 1)
      continue;
    Node.Definition = Defined[0]->Id;
    join(Own.Id, Node.Definition, /*IsForReaders=*/false);
  }
}

void CallGraph::addCarriers(ProjectFacts &Sources) {
  std::map<NodeId, std::vector<const Functor *>> Classes;
  for (const UnitFacts &Facts : Sources.Units)
    for (const Functor &One : Facts.Functors)
      Classes[One.Id].push_back(&One);
  for (const auto &[Id, Views] : Classes) {
    const Functor &First = *Views.front();
    const auto &Units = Functions.at(First.Methods.front()).Units;
    const auto CanCarry = [&](const Functor *One) {
      return One->CanCarry && One->DeviceMarks == First.DeviceMarks &&
             llvm::all_of(One->ForeignCallees, [&](StringRef Name) {
               return Sources.callsNothing(Name);
             });
    };
    const auto IsUnseenUse = [&](Cursor At) {
      return Sources.isNear(At, First.Where.File) && !Sources.wasSeen(At);
    };
    const auto IsNamesake = [&](Cursor At) {
      return (At - 1).is("struct", "class") &&
             !Sources.isNear(At, First.Where.File);
    };
    // The linker would keep one file's constructor, and with it its textures.
    if (Sources.Whole.unitsOf(First.Where.File).size() != 1 ||
        (First.HasExternalLinkage &&
         llvm::any_of(Sources.Whole.spellings(First.Name), IsNamesake)) ||
        Views.size() != Units.size() || !llvm::all_of(Views, CanCarry) ||
        !First.IsBuilt ||
        llvm::any_of(Sources.hiddenSpellings(First.Name), IsUnseenUse))
      continue;
    GraphFunction &Class = Functions[Id];
    Class.Class = &First;
    Class.Units = Units;
    Class.Merged.Id = Id;
    Class.Merged.Name = First.Name;
    Class.Merged.Scope = First.Scope;
    Class.Merged.Where = First.Where;
    Class.Merged.ParameterLists = {First.Members};
    Class.Merged.Definitions = {{First.Where, First.Members.Site}};
    for (const Functor *One : Views)
      for (const NodeId &Method : One->Methods)
        Functions.at(Method).Carrier = Id;
  }
}

void CallGraph::join(const NodeId &First, const NodeId &Second,
                     bool IsForReaders) {
  GraphFunction &A = Functions.at(First), &B = Functions.at(Second);
  if (First == Second || !A.Carrier.empty() || !B.Carrier.empty())
    return;
  (IsForReaders ? A.ReadingPeers : A.Peers).insert(Second);
  (IsForReaders ? B.ReadingPeers : B.Peers).insert(First);
}

/// Two branches of an `#if` define them.
static bool areAlternatives(const GraphFunction &A, const GraphFunction &B) {
  bool ShareSource = false;
  for (const UnitFacts *First : A.Units)
    for (const UnitFacts *Second : B.Units) {
      if (First == Second)
        return false;
      ShareSource |= First->MainFile == Second->MainFile;
    }
  return ShareSource;
}

/// One macro declares them, and may paste each one's own texture's name.
static bool shareDeclaration(const Function &A, const Function &B) {
  return !A.ParameterLists.empty() && !B.ParameterLists.empty() &&
         A.ParameterLists.front().Mark == B.ParameterLists.front().Mark;
}

void CallGraph::addPeers() {
  std::map<Place, const GraphFunction *> ByList;
  llvm::StringMap<SmallVector<const GraphFunction *, 1>> ByName;
  for (const auto &[Id, Node] : Functions) {
    for (const UnitCall &One : Node.Calls) {
      const Function &Other =
          ByList.try_emplace(One.Described->Arguments.Mark, &Node)
              .first->second->Merged;
      if (shareDeclaration(Node.Merged, Other))
        continue;
      // Only an overload of its own may take a texture that it does not read.
      join(Id, Other.Id,
           /*IsForReaders=*/
           llvm::none_of(Node.Rivals, [&](const Rival &Near) {
             return Near.IsClose && Near.Id == Other.Id;
           }));
    }
    for (const Rival &Other : Node.Rivals)
      if (const GraphFunction *Known = find(Other.Id);
          Known && aritiesOverlap(Node.Merged, 0, Other, 0) &&
          (Node.hasOpenCall() || Known->hasOpenCall()))
        join(Id, Other.Id, /*IsForReaders=*/!Other.IsClose);
    auto &Namesakes = ByName[Node.Merged.QualifiedName];
    for (const GraphFunction *Other : Namesakes)
      if (!Node.Class && areAlternatives(Node, *Other))
        join(Id, Other->Merged.Id, /*IsForReaders=*/false);
    Namesakes.push_back(&Node);
  }
}

SmallVector<GraphFunction *, 1> CallGraph::functionsAround(const Place &Where) {
  SmallVector<GraphFunction *, 1> Found;
  unsigned End = ~0U;
  for (GraphFunction &Node : all())
    for (const auto &[First, Last] : Node.Merged.Definitions) {
      if (Node.Class || First.File != Last.File || !(First < Where) ||
          !(Where < Last) || Last.Offset > End)
        continue;
      if (std::exchange(End, Last.Offset) != Last.Offset)
        Found.clear();
      Found.push_back(&Node);
    }
  return Found;
}

void CallGraph::addRivals(const UnitFacts &Facts) {
  std::vector<llvm::DenseSet<const GraphFunction *> *> Given;
  Given.reserve(Facts.Namesakes.size());
  for (std::vector<Namesake> Copy : Facts.Namesakes)
    Given.push_back(&MergedNamesakes[serialize(Copy)]);
  for (const Function &Declared : Facts.Functions) {
    GraphFunction &Node = Functions.at(Declared.Id);
    if (!Declared.Among || !Given[Declared.Among->second]->insert(&Node).second)
      continue;
    const auto &[Own, Index] = *Declared.Among;
    llvm::StringSet<> Known;
    for (const Rival &Other : Node.Rivals)
      Known.insert(Other.Id);
    // Overloads that a macro within a macro declares have one id.
    bool HasPassedItself = false;
    for (const Namesake &Other : Facts.Namesakes[Index])
      if ((Other.Id != Own.Id || std::exchange(HasPassedItself, true)) &&
          Other.isRivalOf(Own) && Known.insert(Other.Id).second)
        Node.Rivals.push_back({Other, Other.isCloseTo(Own)});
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

    Merged.ParameterBytes =
        std::max(Merged.ParameterBytes, Declared.ParameterBytes);
    if (!Merged.Obstacle)
      Merged.Obstacle = Declared.Obstacle;
    if (!Declared.Definitions.empty())
      Entry->second.DefiningUnits.insert(Facts.MainFile);
    Entry->second.Units.push_back(&Facts);
    Entry->second.IsRelocatable |= Facts.IsRelocatable;
  }
  addRivals(Facts);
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
    if (!Node.Carrier.empty()) {
      Extend(Node.Carrier, Needs[Id]);
      continue;
    }
    for (const NodeId &Other :
         llvm::concat<const NodeId>(Node.Peers, Node.UnparsedCallers))
      if (Other != Id)
        Extend(Other, Needs[Id]);
    for (const NodeId &Other : Node.ReadingPeers)
      if (Needs.count(Other)) {
        Extend(Other, Needs[Id]);
        Extend(Id, Needs[Other]);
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

const Place *CallGraph::findUnfollowedUse(const Function &Defined) const {
  const auto Found = UnfollowedUses.find(Defined.QualifiedName);
  return Found == UnfollowedUses.end() ? nullptr : &Found->second;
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
