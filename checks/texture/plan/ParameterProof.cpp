#include "checks/texture/plan/ParameterProof.h"
#include "checks/texture/plan/Hazards.h"

namespace clang::tidy::cuda::texture {
namespace {

/// What every toolkit and card allows for a kernel's parameters.
constexpr size_t MaxParameterBytes = 4096;

/// A file that defines a function of that name means its own.
bool definesOwn(const Project &Sources, const ProjectFile &File,
                StringRef Name) {
  return llvm::any_of(Sources.hiddenSpellings(Name),
                      [&](const Spelling &Found) {
                        return Found.File == &File && Found.startsDefinition();
                      });
}

class Prover {
public:
  Prover(const Project &Sources, const CallGraph &Graph,
         ArrayRef<Texture> Textures, Verdicts &Decided)
      : Sources(Sources), Graph(Graph), Textures(Textures), Decided(Decided) {
    for (const UnitFacts &Facts : Sources.Input.Units)
      for (const auto &[Ordinal, One] : llvm::enumerate(Facts.Parts.Textures))
        Ordinals[&Facts][One.Id] = Ordinal;
  }

  TextureNeeds run() {
    Needs = Graph.needs(indicesOf([](const Texture &) { return true; }));
    for (const auto &[Id, Needed] : Needs)
      for (const size_t Index : Needed)
        checkEitherForm(Graph[Id], Textures[Index]);

    // A texture that drops out changes the others' parameter lists.
    do {
      HasChanged = false;
      Needs = Graph.needs(indicesOf([&](const Texture &One) {
        return !Decided.whySlot(One.Id) && !Decided.whyBlocked(One.Id);
      }));
      for (const auto &[Id, Needed] : Needs)
        check(Graph[Id], Needed);
      checkSharedText();
    } while (HasChanged);

    for (const auto &[Id, Needed] : Needs)
      for (const size_t Index : Needed)
        Decided.add(Link{Id, Textures[Index].Id});
    return std::move(Needs);
  }

private:
  llvm::StringMap<size_t>
  indicesOf(llvm::function_ref<bool(const Texture &)> Wanted) {
    llvm::StringMap<size_t> Indices;
    for (const auto &[Index, One] : llvm::enumerate(Textures))
      if (Wanted(One))
        Indices[One.Id] = Index;
    return Indices;
  }

  void refuse(size_t Index, const Reason &Why) {
    Decided.add(Restriction{Textures[Index].Id, Limit::SlotOnly, Why});
    HasChanged = true;
  }

  void refuse(const std::set<size_t> &Needed, const Reason &Why) {
    for (const size_t Index : Needed)
      refuse(Index, Why);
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

    // Each unit has its own reference. CUDA 11 merged such a kernel with the
    // bind; CUDA 13 gives each unit its own kernel, which would see no binding.
    std::set<std::string> Launchers;
    for (const UnitCall &Launch : Node.Calls)
      if (!Launch.Made->IsInMergedCode)
        Launchers.insert(Launch.Unit->MainFile);
    if (Kernel.IsTemplate && One.IsUsedInMergedCode && !One.IsMember &&
        Launchers.size() > 1 && Node.DefiningUnits.size() > 1)
      Decided.add(Restriction{
          One.Id,
          Limit::NoRewrite,
          {Kernel.Where, "the linker decides which file's copy is bound; make "
                         "the functions that bind it and '" +
                             Kernel.Name + "' static"}});
  }

  void check(const GraphFunction &Node, const std::set<size_t> &Needed) {
    if (const std::optional<Reason> Why = findObstacle(Node, Needed.size()))
      return refuse(Needed, *Why);
    checkNames(Node.Merged, Needed);
    for (const UnitCall &One : Node.Calls)
      if (One.Made->Caller.empty())
        checkLaunch(One, Node.Merged, Needed);
  }

  std::optional<Reason> findObstacle(const GraphFunction &Node, size_t Added) {
    const Function &Changed = Node.Merged;
    const std::string Name = "'" + Changed.Name + "'";
    if (Changed.Obstacle)
      return Changed.Obstacle;
    for (const Place &List : Changed.ParameterLists)
      if (!isFree(List))
        return Reason{List,
                      "this declaration of " + Name + " may not be edited"};
    for (const UnitCall &One : Node.Calls)
      if (!isFree(One.Made->Arguments))
        return Reason{One.Made->Arguments,
                      "this call of " + Name + " may not be edited"};
    if (Changed.IsKernel &&
        Changed.ParameterBytes + 8 * Added > MaxParameterBytes)
      return Reason{Changed.Where, Name + " has no room for more parameters"};

    for (const Rival &Other : Changed.Rivals) {
      const auto Found = Needs.find(Other.Id);
      const size_t AddedToOther =
          Found == Needs.end() ? 0 : Found->second.size();
      const bool DidOverlap = aritiesOverlap(Changed, 0, Other, 0);
      if (DidOverlap ? AddedToOther == 0
                     : Other.IsClose &&
                           aritiesOverlap(Changed, Added, Other, AddedToOther))
        return Reason{
            Changed.Where,
            Name + (Other.IsClose
                        ? ", which reads it, is overloaded"
                        : ", which reads it, has a namesake in another class")};
    }
    if (std::optional<Reason> Why = findUnseenCaller(Node))
      return Why;
    return findHiddenSpelling(Node);
  }

  bool isFree(const Place &Where) const {
    const ProjectFile *File = Sources.find(Where.File);
    return File && File->IsEditable &&
           llvm::none_of(File->Units, [&](unsigned Index) {
             return Sources.units()[Index].State == UnitState::Failed;
           });
  }

  static bool isExported(const GraphFunction &Node) {
    return Node.Merged.HasExternalLinkage &&
           (Node.Merged.IsKernel || Node.IsRelocatable);
  }

  std::optional<Reason> findUnseenCaller(const GraphFunction &Node) const {
    const Function &Changed = Node.Merged;
    const std::string Name = "'" + Changed.Name + "'";
    if (Node.Calls.empty() && !Node.DefiningUnits.count(Changed.Where.File))
      return Reason{Changed.Where, "a header offers " + Name +
                                       " to callers that are not in sight"};
    if (!isExported(Node))
      return std::nullopt;
    if (const Place *Use = Graph.findForeignUse(Changed))
      return Reason{*Use, "another file uses " + Name + ", which reads it"};
    if (!Sources.Input.SeesAllCallers || Node.Calls.empty())
      return Reason{
          Changed.Where,
          Name +
              ", which reads it, may be used by a file that is not in sight"};
    if (const std::optional<Place> Lookup =
            findKernelLookup(Sources, Changed.Name))
      return Reason{*Lookup, Name + ", which reads it, is looked up by name"};
    return std::nullopt;
  }

  std::optional<Reason> findHiddenSpelling(const GraphFunction &Node) const {
    const Function &Changed = Node.Merged;
    const std::string Name = "'" + Changed.Name + "', which reads it";
    const ProjectFile *Home = Sources.find(Changed.Where.File);
    if (!Home)
      return Reason{Changed.Where, Name + ", is outside the project"};
    if (const std::optional<Place> Paste =
            Sources.findPasting(Changed.Name, *Home))
      return Reason{*Paste, "a macro may paste the name of " + Name};
    for (const Spelling &Found : Sources.hiddenSpellings(Changed.Name))
      if (!Found.WasSeen && (Found.File->sharesUnitWith(*Home) ||
                             (isExported(Node) && mayReach(Changed, Found) &&
                              !definesOwn(Sources, *Found.File, Changed.Name))))
        return Reason{Found.place(),
                      "code that was not compiled names " + Name};
    return std::nullopt;
  }

  /// A file that shares no header with a function must declare it to use it.
  static bool mayReach(const Function &Changed, const Spelling &Found) {
    const tok::TokenKind Next = Found.token(1).Kind;
    if (!Changed.IsKernel)
      return (Next == tok::l_paren || Next == tok::less) &&
             Found.File->Text.contains("__device__");
    return Next == tok::lessless ||
           (Next == tok::l_paren && (Found.token(-1).Text == "void" ||
                                     Found.token(-1).Text == "__global__" ||
                                     Found.token(-1).Kind == tok::r_paren));
  }

  /// The new parameter must hide nothing but the texture.
  void checkNames(const Function &Changed, const std::set<size_t> &Needed) {
    llvm::StringMap<size_t> ByName;
    for (const size_t Index : Needed)
      if (!ByName.try_emplace(Textures[Index].Name, Index).second)
        refuse(Index, {Changed.Where, "'" + Changed.Name +
                                          "' reads two textures of its name"});

    const auto Scan = [&](const std::string &Path, size_t First, size_t Last) {
      const TokenizedFile &File = Sources.find(Path)->tokens();
      for (size_t I = First; I <= Last; ++I) {
        const auto Found = ByName.find(File[I].Text);
        const Place Where{Path, File[I].Offset};
        if (Found != ByName.end() && File[I - 1].Kind != tok::period &&
            File[I - 1].Kind != tok::arrow &&
            !llvm::binary_search(Textures[Found->second].Spellings, Where))
          refuse(Found->second, {Where, "its name has another meaning in '" +
                                            Changed.Name + "'"});
      }
    };
    for (const Place &List : Changed.ParameterLists) {
      const TokenizedFile &File = Sources.find(List.File)->tokens();
      const size_t Open = File.indexAt(List.Offset);
      Scan(List.File, Open, File.closing(Open).value_or(Open));
    }
    for (const auto &[First, Last] : Changed.Definitions) {
      const ProjectFile *Holder = Sources.find(First.File);
      if (!Holder || First.File != Last.File)
        return refuse(Needed,
                      {First, "'" + Changed.Name + "' spans several files"});
      const TokenizedFile &File = Holder->tokens();
      Scan(First.File, File.indexAt(First.Offset), File.indexAt(Last.Offset));
    }
  }

  void checkLaunch(const UnitCall &Launch, const Function &Kernel,
                   const std::set<size_t> &Needed) {
    const llvm::StringMap<size_t> &Declared = Ordinals[Launch.Unit];
    const auto Holds = [&](const std::string &Condition) {
      return llvm::is_contained(Launch.Made->Conditions, Condition);
    };
    for (const size_t Index : Needed) {
      const auto Found = Declared.find(Textures[Index].Id);
      if (Found == Declared.end() ||
          Found->second >= Launch.Made->VisibleTextures)
        refuse(Index,
               {Launch.Made->Arguments,
                "'" + Kernel.Name + "' is launched before it is declared"});
      else if (!llvm::all_of(
                   Launch.Unit->Parts.Textures[Found->second].Conditions,
                   Holds))
        refuse(Index, {Launch.Made->Arguments,
                       "'" + Kernel.Name +
                           "' is also launched in configurations that do not "
                           "declare it"});
    }
  }

  /// A list in a template or a header may serve several functions, and must
  /// gain the same textures for each.
  void checkSharedText() {
    static const std::set<size_t> None;
    std::map<Place, const std::set<size_t> *> Lists;
    const auto Add = [&](const Place &Where, const NodeId &Id) {
      const auto Found = Needs.find(Id);
      const std::set<size_t> &Needed =
          Found == Needs.end() ? None : Found->second;
      const std::set<size_t> &Earlier =
          *Lists.try_emplace(Where, &Needed).first->second;
      if (&Earlier == &Needed || Earlier == Needed)
        return;
      const Reason Why{
          Where, "this text also serves a function that does not read it"};
      refuse(Needed, Why);
      refuse(Earlier, Why);
    };
    for (const UnitFacts &Facts : Sources.Input.Units) {
      for (const Call &Made : Facts.Calls)
        Add(Made.Arguments, Made.Callee);
      for (const Function &Declared : Facts.Functions)
        for (const Place &List : Declared.ParameterLists)
          Add(List, Declared.Id);
    }
  }

  const Project &Sources;
  const CallGraph &Graph;
  ArrayRef<Texture> Textures;
  Verdicts &Decided;
  std::map<const UnitFacts *, llvm::StringMap<size_t>> Ordinals;
  TextureNeeds Needs;
  bool HasChanged = false;
};

} // namespace

TextureNeeds proveParameterForm(const Project &Sources, const CallGraph &Graph,
                                ArrayRef<Texture> Textures, Verdicts &Decided) {
  return Prover(Sources, Graph, Textures, Decided).run();
}

} // namespace clang::tidy::cuda::texture
