#include "checks/texture/reference/plan/Plan.h"

namespace clang::tidy::cuda::texture {
namespace {

/// What every toolkit and card allows for a kernel's parameters.
constexpr size_t MaxParameterBytes = 4096;

class Prover {
public:
  Prover(ProjectFacts &Sources, const CallGraph &Graph,
         ArrayRef<Texture> Textures, Verdicts &Decided)
      : Sources(Sources), Graph(Graph), Textures(Textures), Decided(Decided) {}

  std::vector<NodeEdit> run() {
    findTwins();
    findNeeds([](const Texture &) { return true; });
    for (const auto &[Id, Needed] : Needs) {
      llvm::StringMap<size_t> Passed;
      for (const size_t Index : Needed) {
        const Texture &One = Textures[Index];
        checkEitherForm(Graph[Id], One);
        if (!One.IsMember)
          Decided.addTwins(
              One.Id, Textures[Passed.try_emplace(One.Scope + One.Name, Index)
                                   .first->second]
                          .Id);
      }
    }
    checkOneDefinition(Sources, Graph, Textures, Needs, Decided);

    // A texture that drops out changes the others' parameter lists.
    std::optional<std::vector<NodeEdit>> Edits;
    while (!Edits) {
      HasChanged = false;
      findNeeds([&](const Texture &One) { return isCandidate(One); });
      for (const auto &[Id, Needed] : Needs)
        check(Graph[Id], Needed);
      if (!HasChanged)
        Edits = signatureEdits(Sources, Graph, Textures, Needs, Decided);
    }

    for (const auto &[Id, Needed] : Needs)
      for (const size_t Index : Needed)
        Decided.add(Link{Id, Textures[Index].Id});
    return std::move(*Edits);
  }

private:
  bool isCandidate(const Texture &One) {
    return !Decided.whySlot(One.Id) && !Decided.whyBlocked(One.Id);
  }

  /// Branches of an `#if` may declare one name, and so may the sources that
  /// include one header.
  void findTwins() {
    llvm::StringMap<SmallVector<size_t, 1>> ByName;
    std::map<Place, size_t> BySpelling;
    for (const auto &[Index, One] : llvm::enumerate(Textures)) {
      for (const Place &Where : One.Spellings)
        if (Where.isValid())
          Decided.addTwins(
              One.Id,
              Textures[BySpelling.try_emplace(Where, Index).first->second].Id);
      auto &Namesakes = ByName[One.Scope + One.Name];
      for (const size_t Other : Namesakes)
        if (!One.IsMember && Sources.Whole.shareUnit(
                                 One.Where.File, Textures[Other].Where.File)) {
          Alternatives.emplace(Index, Other);
          Alternatives.emplace(Other, Index);
          Decided.addTwins(One.Id, Textures[Other].Id);
          requireType({Index}, {One.Where, "it has several declarations"});
        }
      Namesakes.push_back(Index);
    }
  }

  void findNeeds(llvm::function_ref<bool(const Texture &)> Wanted) {
    llvm::StringMap<size_t> Indices;
    for (const auto &[Index, One] : llvm::enumerate(Textures))
      if (Wanted(One))
        Indices[One.Id] = Index;
    Needs = Graph.needs(Indices);
    for (auto &[Id, Needed] : Needs)
      for (const size_t Index : std::set(Needed))
        for (const auto &Pair :
             llvm::make_range(Alternatives.equal_range(Index)))
          Needed.insert(Pair.second);
  }

  void refuse(const std::set<size_t> &Needed, Restriction Why) {
    for (const size_t Index : Needed) {
      Why.Node = Textures[Index].Id;
      Decided.add(Why);
    }
    HasChanged = true;
  }

  void refuse(const std::set<size_t> &Needed, const Note &Why) {
    refuse(Needed, Restriction{{}, Limit::SlotOnly, Why});
  }

  void requireType(const std::set<size_t> &Needed, const Note &Why) {
    for (const size_t Index : Needed)
      if (!Textures[Index].IsSurface)
        Decided.add(Restriction{Textures[Index].Id, Limit::TypedOnly, Why});
  }

  void checkEitherForm(const GraphFunction &Node, const Texture &One) {
    const Function &Kernel = Node.Merged;
    if (!Kernel.IsKernel || !Kernel.HasExternalLinkage)
      return;
    if (Kernel.IsExternC && Node.Calls.empty() && !Kernel.Obstacle &&
        !One.IsUsedOnHost && !One.IsDeclaredExtern &&
        !Graph.findForeignUse(Kernel) &&
        Sources.hiddenSpellings(Kernel.Name).empty() &&
        Sources.hiddenSpellings(One.Name).empty())
      Decided.add(Restriction{
          One.Id,
          Limit::NoRewrite,
          {Kernel.Where, "nothing binds it or launches '" + Kernel.Name +
                             "', so a loader probably looks both up by name"}});
  }

  /// How many parameters they come to.
  size_t countOf(const NodeId &Id) const {
    llvm::StringSet<> Names;
    if (const auto Found = Needs.find(Id);
        Found != Needs.end() && Graph[Id].Carrier.empty())
      for (const size_t Index : Found->second)
        Names.insert(Textures[Index].Name);
    return Names.size();
  }

  void check(const GraphFunction &Node, const std::set<size_t> &Needed) {
    if (Sources.Whole.Input.SkipsProofs)
      return;
    if (Node.Carrier.empty()) {
      if (const std::optional<Note> Why = findObstacle(Node, Needed))
        return refuse(Needed, *Why);
      if (const std::optional<Restriction> Why =
              Node.Class ? Node.Unseen : findUnseenCaller(Sources, Graph, Node))
        return refuse(Needed, *Why);
    }
    checkNames(Node, Needed);
  }

  std::optional<Note> findObstacle(const GraphFunction &Node,
                                   const std::set<size_t> &Needed) {
    const Function &Changed = Node.Merged;
    const std::string Name = "'" + Changed.Name + "'";
    const size_t Added = countOf(Changed.Id);
    if (Changed.Obstacle)
      return Changed.Obstacle;
    for (const List &One : Changed.ParameterLists)
      if (!isFree(One))
        return Note{One.Site,
                    "this declaration of " + Name + " may not be edited"};
    for (const UnitCall &One : Node.Calls) {
      const List &Arguments = One.Described->Arguments;
      if (!isFree(Arguments))
        return Note{Arguments.Site,
                    "this call of " + Name + " may not be edited"};
      if (!llvm::all_of(One.Described->ForeignCallees, [&](StringRef Callee) {
            return Sources.callsNothing(Callee);
          }))
        return Note{Arguments.Site,
                    "an argument of the launch of " + Name + " may bind it"};
    }
    // If nvcc is ever given such a file, its calls must not compile.
    if (Node.HasHostCopy && !setApartByType(Changed, Needed))
      return Note{Changed.Where,
                  "a host-only file names " + Name + ", which reads it"};
    if (Changed.IsKernel &&
        Changed.ParameterBytes + 8 * Added > MaxParameterBytes)
      return Note{Changed.Where, Name + " has no room for more parameters"};
    for (const Rival &Other : Node.Rivals)
      if (!isApartFrom(Node, Other, Needed))
        return Note{
            Changed.Where,
            Name + (Other.IsClose
                        ? ", which reads it, is overloaded"
                        : ", which reads it, has a namesake in another scope")};
    if (const Place *Twin = Graph.findTwin(Changed, Added);
        Twin && !setApartByType(Changed, Needed))
      return Note{*Twin, Name + ", which reads it, could get the "
                                "signature of a namesake"};
    return std::nullopt;
  }

  /// Whether each call still selects what it did, in any configuration.
  bool isApartFrom(const GraphFunction &Node, const Rival &Other,
                   const std::set<size_t> &Needed) {
    const size_t Added = countOf(Node.Merged.Id),
                 AddedToOther = countOf(Other.Id);
    const GraphFunction *Known = Graph.find(Other.Id);
    const bool IsOpen = Node.hasOpenCall() || (Known && Known->hasOpenCall());
    if (aritiesOverlap(Node.Merged, 0, Other, 0)) {
      if (IsOpen && (AddedToOther == 0 || Needs.at(Other.Id) != Needed))
        return false;
      if (Added == AddedToOther)
        return true;
    }
    // The second look shows what a settled call selects, once and for all.
    return !Other.IsClose || (Known && !IsOpen && !Node.Merged.IsKernel) ||
           !aritiesOverlap(Node.Merged, Added, Other, AddedToOther);
  }

  /// An object with a type gives another signature. A launch still passes a
  /// bare handle, which a namesake might take.
  bool setApartByType(const Function &Changed, const std::set<size_t> &Needed) {
    requireType(Needed, {Changed.Where, "its reader is overloaded"});
    return !Changed.IsKernel && llvm::none_of(Needed, [&](size_t Index) {
      return Textures[Index].IsSurface;
    });
  }

  bool isFree(const List &One) const {
    return Sources.Whole.isEditable(One.Mark.File) &&
           !Sources.Whole.findUnit(One.Mark.File, ProjectUnit::Failed);
  }

  /// The new parameter must hide nothing but the texture.
  void checkNames(const GraphFunction &Node, const std::set<size_t> &Needed) {
    const Function &Changed = Node.Merged;
    llvm::StringMap<std::set<size_t>> ByName;
    for (const size_t Index : Needed) {
      const Texture &One = Textures[Index];
      std::set<size_t> &Namesakes = ByName[One.Name];
      Namesakes.insert(Index);
      const Texture &Earlier = Textures[*Namesakes.begin()];
      if (Earlier.Scope != One.Scope || Earlier.IsSurface != One.IsSurface)
        return refuse({Index}, Note{Changed.Where,
                                    "'" + Changed.Name +
                                        "' reads two textures of its name"});
    }

    const auto Scan = [&](Cursor At, Cursor Last) {
      for (; At <= Last; ++At)
        if (const auto Found = ByName.find(At->Text);
            Found != ByName.end() && !At.isMember() &&
            llvm::none_of(Found->second, [&](size_t Index) {
              return llvm::binary_search(Textures[Index].Spellings,
                                         Place::of(At));
            }))
          refuse(Found->second,
                 Note{Place::of(At), "its name has another meaning in '" +
                                         Changed.Name + "'"});
    };
    for (const List &One : Changed.ParameterLists)
      Scan(Sources.tokenAt(One.Mark), Sources.tokenAt(One.Mark).skipBrackets());
    for (const auto &[First, Last] : Changed.Definitions) {
      if (Sources.Whole.unitsOf(First.File).empty() || First.File != Last.File)
        return refuse(
            Needed, Note{First, "'" + Changed.Name + "' spans several files"});
      Scan(Sources.tokenAt(First), Sources.tokenAt(Last));
    }
  }

  ProjectFacts &Sources;
  const CallGraph &Graph;
  ArrayRef<Texture> Textures;
  Verdicts &Decided;
  std::multimap<size_t, size_t> Alternatives;
  TextureNeeds Needs;
  bool HasChanged = false;
};

} // namespace

std::vector<NodeEdit> proveParameterForm(ProjectFacts &Sources,
                                         const CallGraph &Graph,
                                         ArrayRef<Texture> Textures,
                                         Verdicts &Decided) {
  return Prover(Sources, Graph, Textures, Decided).run();
}

} // namespace clang::tidy::cuda::texture
