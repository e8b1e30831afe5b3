#include "checks/texture/reference/plan/Plan.h"

namespace clang::tidy::cuda::texture {
namespace {

/// What every toolkit and card allows for a kernel's parameters.
constexpr size_t MaxParameterBytes = 4096;

class Prover {
public:
  Prover(ProjectFacts &Sources, const CallGraph &Graph,
         ArrayRef<Texture> Textures, Verdicts &Decided)
      : Sources(Sources), Graph(Graph), Textures(Textures), Decided(Decided) {
    for (const UnitFacts &Facts : Sources.Units)
      for (const auto &[Ordinal, One] : llvm::enumerate(Facts.Parts.Textures))
        Ordinals[&Facts][One.Id] = Ordinal;
  }

  TextureNeeds run() {
    Needs = Graph.needs(indicesOf([](const Texture &) { return true; }));
    for (const auto &[Id, Needed] : Needs)
      for (const size_t Index : Needed)
        checkEitherForm(Graph[Id], Textures[Index]);
    checkOneDefinition(Sources, Graph, Textures, Needs, Decided);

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

  void refuse(size_t Index, const Note &Why) {
    Decided.add(Restriction{Textures[Index].Id, Limit::SlotOnly, Why});
    HasChanged = true;
  }

  void refuse(const std::set<size_t> &Needed, const Note &Why) {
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
  }

  void check(const GraphFunction &Node, const std::set<size_t> &Needed) {
    if (Sources.Whole.Input.SkipsProofs)
      return;
    if (const std::optional<Note> Why = findObstacle(Node, Needed.size()))
      return refuse(Needed, *Why);
    checkNames(Node.Merged, Needed);
    for (const UnitCall &One : Node.Calls)
      if (One.Described->Caller.empty())
        checkLaunch(One, Node.Merged, Needed);
  }

  std::optional<Note> findObstacle(const GraphFunction &Node, size_t Added) {
    const Function &Changed = Node.Merged;
    const std::string Name = "'" + Changed.Name + "'";
    if (Changed.Obstacle)
      return Changed.Obstacle;
    for (const Place &List : Changed.ParameterLists)
      if (!isFree(List))
        return Note{List, "this declaration of " + Name + " may not be edited"};
    for (const UnitCall &One : Node.Calls)
      if (!isFree(One.Described->Arguments))
        return Note{One.Described->Arguments,
                    "this call of " + Name + " may not be edited"};
    if (Changed.IsKernel &&
        Changed.ParameterBytes + 8 * Added > MaxParameterBytes)
      return Note{Changed.Where, Name + " has no room for more parameters"};

    for (const Rival &Other : Changed.Rivals) {
      const auto Found = Needs.find(Other.Id);
      const size_t AddedToOther =
          Found == Needs.end() ? 0 : Found->second.size();
      const bool DidOverlap = aritiesOverlap(Changed, 0, Other, 0);
      if (DidOverlap ? AddedToOther == 0
                     : Other.IsClose &&
                           aritiesOverlap(Changed, Added, Other, AddedToOther))
        return Note{
            Changed.Where,
            Name + (Other.IsClose
                        ? ", which reads it, is overloaded"
                        : ", which reads it, has a namesake in another scope")};
    }
    if (const Place *Twin = Graph.findTwin(Changed, Added))
      return Note{*Twin, Name + ", which reads it, could get the "
                                "signature of a namesake"};
    if (std::optional<Note> Why = findUnseenCaller(Node))
      return Why;
    return findHiddenSpelling(Node);
  }

  bool isFree(const Place &Where) const {
    return Sources.Whole.isEditable(Where.File) &&
           !Sources.Whole.findUnit(Where.File, ProjectUnit::Failed);
  }

  static bool isExported(const GraphFunction &Node) {
    return Node.Merged.HasExternalLinkage &&
           (Node.Merged.IsKernel || Node.Merged.RunsOnHost ||
            Node.IsRelocatable);
  }

  std::optional<Note> findUnseenCaller(const GraphFunction &Node) const {
    const Function &Changed = Node.Merged;
    const std::string Name = "'" + Changed.Name + "'";
    if (Node.Calls.empty() && !Node.DefiningUnits.count(Changed.Where.File))
      return Note{Changed.Where, "a header offers " + Name +
                                     " to callers that are not in sight"};
    if (!isExported(Node))
      return std::nullopt;
    if (const Place *Use = Graph.findForeignUse(Changed))
      return Note{*Use, "another file uses " + Name + ", which reads it"};
    // Its callers elsewhere need a definition, which they would have shown.
    if (!Changed.IsKernel && !Node.IsRelocatable &&
        (Changed.IsTemplate || Sources.SeesAllCallers))
      return std::nullopt;
    if (!Sources.SeesAllCallers || Node.Calls.empty())
      return Note{
          Changed.Where,
          Name +
              ", which reads it, may be used by a file that is not in sight"};
    if (const std::optional<Place> Lookup =
            findKernelLookup(Sources, Changed.Name))
      return Note{*Lookup, Name + ", which reads it, is looked up by name"};
    // The linker would not notice a caller with the old parameters.
    if (Changed.IsExternC)
      return Note{Changed.Where, Name + ", which reads it, is 'extern \"C\"'"};
    return std::nullopt;
  }

  std::optional<Note> findHiddenSpelling(const GraphFunction &Node) const {
    const Function &Changed = Node.Merged;
    const std::string Name = "'" + Changed.Name + "', which reads it";
    const std::string &Home = Changed.Where.File;
    if (Sources.Whole.unitsOf(Home).empty())
      return Note{Changed.Where, Name + ", is outside the project"};
    if (const Cursor Paste = Sources.Whole.findPasting(Changed.Name, Home))
      return Note{Place::of(Paste), "a macro may paste the name of " + Name};
    for (const Cursor Found : Sources.Whole.spellings(Changed.Name)) {
      const bool IsOnHost = Sources.isOnlyOnHost(Found);
      if ((IsOnHost || !Sources.wasSeen(Found)) &&
          (Sources.isNear(Found, Home) ||
           (isExported(Node) && (IsOnHost || mayReach(Changed, Found)) &&
            !Found.file().defines(Changed.Name))))
        return Note{Place::of(Found),
                    (IsOnHost ? "a host-only file names "
                              : "code that was not compiled names ") +
                        Name};
    }
    return std::nullopt;
  }

  /// A file that shares no header with a function must declare it to use it.
  static bool mayReach(const Function &Changed, const Cursor Found) {
    const Cursor Next = Found + 1;
    if (!Changed.IsKernel)
      return Next.is(tok::l_paren, tok::less) &&
             (Changed.RunsOnHost || Found.file().text().contains("__device__"));
    return Next.is(tok::lessless) ||
           (Next.is(tok::l_paren) &&
            (Found - 1).is("void", "__global__", tok::r_paren));
  }

  /// The new parameter must hide nothing but the texture.
  void checkNames(const Function &Changed, const std::set<size_t> &Needed) {
    llvm::StringMap<size_t> ByName;
    for (const size_t Index : Needed)
      if (!ByName.try_emplace(Textures[Index].Name, Index).second)
        refuse(Index, {Changed.Where, "'" + Changed.Name +
                                          "' reads two textures of its name"});

    const auto TokenAt = [&](const Place &Where) {
      return Sources.Whole.Files.tokens(Where.File).at(Where.Offset);
    };
    const auto Scan = [&](Cursor At, Cursor Last) {
      for (; At <= Last; ++At)
        if (const auto Found = ByName.find(At->Text);
            Found != ByName.end() && !At.isMember() &&
            !llvm::binary_search(Textures[Found->second].Spellings,
                                 Place::of(At)))
          refuse(Found->second,
                 {Place::of(At),
                  "its name has another meaning in '" + Changed.Name + "'"});
    };
    for (const Place &List : Changed.ParameterLists)
      Scan(TokenAt(List), TokenAt(List).skipBrackets());
    for (const auto &[First, Last] : Changed.Definitions) {
      if (Sources.Whole.unitsOf(First.File).empty() || First.File != Last.File)
        return refuse(Needed,
                      {First, "'" + Changed.Name + "' spans several files"});
      Scan(TokenAt(First), TokenAt(Last));
    }
  }

  void checkLaunch(const UnitCall &Launch, const Function &Kernel,
                   const std::set<size_t> &Needed) {
    const llvm::StringMap<size_t> &Declared = Ordinals[Launch.Unit];
    const auto Holds = [&](const std::string &Condition) {
      return llvm::is_contained(Launch.Described->Conditions, Condition);
    };
    for (const size_t Index : Needed) {
      const auto Found = Declared.find(Textures[Index].Id);
      if (Found == Declared.end() ||
          Found->second >= Launch.Described->VisibleTextures)
        refuse(Index,
               {Launch.Described->Arguments,
                "'" + Kernel.Name + "' is launched before it is declared"});
      else if (!llvm::all_of(
                   Launch.Unit->Parts.Textures[Found->second].Conditions,
                   Holds))
        refuse(Index, {Launch.Described->Arguments,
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
      const Note Why{Where,
                     "this text also serves a function that does not read it"};
      refuse(Needed, Why);
      refuse(Earlier, Why);
    };
    for (const UnitFacts &Facts : Sources.Units) {
      for (const Call &Invocation : Facts.Calls)
        Add(Invocation.Arguments, Invocation.Callee);
      for (const Function &Declared : Facts.Functions)
        for (const Place &List : Declared.ParameterLists)
          Add(List, Declared.Id);
    }
  }

  ProjectFacts &Sources;
  const CallGraph &Graph;
  ArrayRef<Texture> Textures;
  Verdicts &Decided;
  std::map<const UnitFacts *, llvm::StringMap<size_t>> Ordinals;
  TextureNeeds Needs;
  bool HasChanged = false;
};

} // namespace

TextureNeeds proveParameterForm(ProjectFacts &Sources, const CallGraph &Graph,
                                ArrayRef<Texture> Textures, Verdicts &Decided) {
  return Prover(Sources, Graph, Textures, Decided).run();
}

} // namespace clang::tidy::cuda::texture
