// A texture that only some configurations declare is passed under the same
// `#if`. Where no `#if` can stand, the others get a stand-in of its name.
#include "checks/texture/reference/plan/Accessor.h"
#include "checks/texture/reference/plan/ListText.h"
#include "checks/texture/reference/plan/Plan.h"

namespace clang::tidy::cuda::texture {
namespace {

/// A list, as one unit reads it.
struct Site {
  const GraphFunction *Owner;
  const List *Where;
  /// Null for parameters and members.
  const Call *Made;
  const UnitFacts *Facts;
  ProjectUnit *Reader;

  bool isLaunch() const { return Made && Made->Caller.empty(); }
};

/// The textures of one name that a function takes in one parameter.
using Twins = SmallVector<const Texture *, 1>;

class SignatureWriter {
public:
  SignatureWriter(ProjectFacts &Sources, const CallGraph &Graph,
                  ArrayRef<Texture> Textures, const TextureNeeds &Needs,
                  Verdicts &Decided)
      : Sources(Sources), Graph(Graph), Textures(Textures), Needs(Needs),
        Decided(Decided) {}

  std::optional<std::vector<NodeEdit>> run() {
    std::vector<Site> Sites;
    for (const auto &[Id, Needed] : Needs)
      if (Graph[Id].Carrier.empty())
        addSites(Graph[Id], Sites);
    for (const Site &One : Sites)
      for (const Twins &Passed : twinsOf(*One.Owner))
        checkSite(One, Passed);

    std::map<Place, std::pair<const Site *, std::vector<ListItem>>> Lists;
    for (const Site &One : Sites) {
      const std::vector<ListItem> Items = itemsAt(One);
      const auto &[First, Earlier] =
          Lists.try_emplace(One.Where->Mark, &One, Items).first->second;
      if (Earlier != Items)
        for (const Site *Each : {First, &One})
          refuseAll(*Each->Owner, One.Where->Site,
                    "this text also serves a function that does not read it");
    }
    // A list in a template or a header may serve several functions.
    for (const UnitFacts &Facts : Sources.Units) {
      const auto Check = [&](const NodeId &Id, const List &Shared) {
        const auto Found = Lists.find(Shared.Mark);
        if (Found != Lists.end() &&
            (!Needs.count(Id) || !Graph[Id].Carrier.empty()))
          refuseAll(*Found->second.first->Owner, Shared.Site,
                    "this text also serves a function that does not read it");
      };
      for (const Call &Made : Facts.Calls)
        Check(Made.Callee, Made.Arguments);
      for (const Function &Declared : Facts.Functions)
        for (const List &Parameters : Declared.ParameterLists)
          Check(Declared.Id, Parameters);
    }
    if (HasFailed)
      return std::nullopt;

    for (const Site &One : Sites)
      if (const std::vector<ListItem> &Items = Lists[One.Where->Mark].second;
          !Items.empty())
        Edits.push_back({(One.Owner->Class ? appendMembers : prependItems)(
                             Sources.tokenAt(One.Where->Mark), Items),
                         One.Owner->Merged.Id, When::Always, Rank::Storage});
    for (const NodeId &Id : llvm::make_first_range(Needs))
      if (const Functor *Class = Graph[Id].Class)
        for (const Place &Mark : Class->DeviceMarks)
          Edits.push_back({removeWord(Sources.tokenAt(Mark)), Id});
    for (const auto &[Where, Added] : AccessorLines)
      Edits.push_back({{Where, 0, llvm::join(Added.second, "")}, Added.first});
    writeStandIns();
    return std::move(Edits);
  }

private:
  void addSites(const GraphFunction &Node, std::vector<Site> &To) {
    const auto Add = [&](const List &Where, const Call *Made,
                         const UnitFacts *Facts) {
      for (ProjectUnit *Reader : Sources.Whole.unitsOf(Where.Site.File))
        if (Reader->MainFile == Facts->MainFile)
          To.push_back({&Node, &Where, Made, Facts, Reader});
    };
    std::set<StringRef> Done;
    for (const UnitFacts *Facts : Node.Units)
      if (Done.insert(Facts->MainFile).second)
        for (const List &Parameters : Node.Merged.ParameterLists)
          Add(Parameters, nullptr, Facts);
    for (const auto &[Made, Facts] : Node.Calls)
      Add(Made->Arguments, Made, Facts);
  }

  std::vector<Twins> twinsOf(const GraphFunction &Node) const {
    llvm::MapVector<StringRef, Twins> ByName;
    for (const size_t Index : Needs.at(Node.Merged.Id))
      ByName[Textures[Index].Name].push_back(&Textures[Index]);
    const auto All = llvm::make_second_range(ByName);
    return {All.begin(), All.end()};
  }

  void refuse(const Twins &Passed, const Place &Where, const Twine &Why) {
    if (Sources.Whole.Input.SkipsProofs)
      return;
    for (const Texture *One : Passed)
      Decided.add(Restriction{One->Id, Limit::SlotOnly, {Where, Why.str()}});
    HasFailed = true;
  }

  void refuseAll(const GraphFunction &Node, const Place &Where, StringRef Why) {
    for (const Twins &Passed : twinsOf(Node))
      refuse(Passed, Where, Why);
  }

  /// Those that the unit has in some configuration.
  Twins declaredFor(const Site &At, Twins Passed) {
    llvm::erase_if(Passed, [&](const Texture *One) {
      return !llvm::is_contained(Sources.Whole.unitsOf(One->Where.File),
                                 At.Reader);
    });
    return Passed;
  }

  /// What holds wherever the list is compiled. A call also needs its callee.
  Premises givenAt(const Site &At) {
    PremiseReader &Logic = Sources.premisesIn(*At.Reader);
    std::optional<Premises> Callee;
    const auto AddDeclarations = [&](const GraphFunction &Node) {
      for (const List &One : Node.Merged.ParameterLists) {
        const Premises Own = Logic.of(Sources.tokenAt(One.Site));
        Callee = inCommon(Callee.value_or(Own), Own);
      }
    };
    Premises Given = Logic.of(Sources.tokenAt(At.Where->Site));
    if (!At.Made)
      return Given;
    AddDeclarations(*At.Owner);
    for (const NodeId &Other :
         llvm::concat<const NodeId>(At.Owner->Peers, At.Owner->ReadingPeers))
      AddDeclarations(Graph[Other]);
    Given.merge(Callee.value_or(Premises()));
    return Given;
  }

  Cases casesOf(const Twins &Declared, ProjectUnit &Reader,
                const Premises &Given) {
    std::vector<Premises> Ways;
    for (const Texture *One : Declared)
      llvm::append_range(
          Ways, Sources.premisesIn(Reader).waysTo(Sources.tokenAt(One->Where)));
    return {std::move(Ways), Given};
  }

  bool isDeclaredBefore(const Texture &One, const Site &At) {
    const auto IsIt = [&](const Texture &Other) { return Other.Id == One.Id; };
    if (At.isLaunch() && llvm::any_of(At.Facts->Parts.Textures, IsIt))
      return !llvm::is_contained(At.Made->LaterTextures, One.Id);
    PremiseReader &Logic = Sources.premisesIn(*At.Reader);
    const Cursor Own = Sources.tokenAt(One.Where),
                 Use = Sources.tokenAt(At.Where->Site);
    return Own == Use || Logic.precedes(Own, Use) ||
           contradict(Logic.of(Own), Logic.of(Use));
  }

  bool isAlsoOnHost(const Site &At) {
    return At.Owner->HasHostCopy &&
           (!At.Made || Sources.isAlsoOnHost(At.Made->Name));
  }

  void checkSite(const Site &At, const Twins &Passed) {
    const Twins Declared = declaredFor(At, Passed);
    const std::string Name = "'" + At.Owner->Merged.Name + "'";
    const Place &Where = At.Where->Site;
    if (const Directive *Macro = Sources.tokenAt(At.Where->Mark)->InDirective) {
      const std::string Added =
          Passed.front()->Scope + Passed.front()->Name + ".object";
      if (llvm::any_of(TokenizedFile(Added), [&](const RawToken &Word) {
            return Macro->hasParameter(Word.Text);
          }))
        return refuse(Passed, At.Where->Mark,
                      "a parameter of this macro has its name");
    }
    const bool NamesTexture = At.isLaunch() || At.Owner->Class ||
                              (!At.Made && Decided.isTyped(Passed.front()->Id));
    // A unit that has a texture of this name has its own copy.
    const bool IsElsewhere =
        At.isLaunch() && !At.Owner->DefiningUnits.count(At.Facts->MainFile);
    if (At.isLaunch() && !IsElsewhere && !isAlwaysDefined(At))
      return refuse(Passed, Where,
                    "another file may define " + Name + ", which reads it");
    if (NamesTexture && (IsElsewhere || Declared.empty() ||
                         !llvm::all_of(Declared, [&](const Texture *One) {
                           return isDeclaredBefore(*One, At);
                         }))) {
      if (!At.isLaunch() || !addAccessor(At, Passed))
        refuse(Passed, Where,
               IsElsewhere ? "another file uses " + Name + ", which reads it"
               : At.Made   ? Name + " is launched before it is declared"
                           : Name + " needs its type before it is declared");
      return;
    }
    if (Declared.empty())
      return;

    const Premises Given = givenAt(At);
    const Cases Exists = casesOf(Declared, *At.Reader, Given);
    if (isAlsoOnHost(At) && (!Exists.isAlways() || At.Where->IsInMacro))
      return refuse(Passed, Where,
                    "a host-only file names " + Name + ", which reads it");
    if (Exists.isAlways() || Exists.isNever() ||
        (canRepeat(Exists, At.Where->Site, *At.Reader) &&
         !At.Where->IsInMacro &&
         (!isEmptyList(Sources.tokenAt(At.Where->Mark)) ||
          hasOneCondition(At, Exists))))
      return;
    if (!addStandIn(Declared, At, Given))
      refuse(Passed, Where,
             Name +
                 " is also compiled in configurations that do not declare it");
  }

  /// Whether the launch's own unit defines the kernel in every configuration.
  bool isAlwaysDefined(const Site &At) {
    std::vector<Premises> Ways;
    const auto Add = [&](const GraphFunction &Node) {
      for (const Place &Body : llvm::make_second_range(Node.Merged.Definitions))
        if (llvm::is_contained(Sources.Whole.unitsOf(Body.File), At.Reader))
          llvm::append_range(
              Ways,
              Sources.premisesIn(*At.Reader).waysTo(Sources.tokenAt(Body)));
    };
    Add(*At.Owner);
    for (const NodeId &Other : At.Owner->Peers)
      Add(Graph[Other]);
    return !At.Owner->Merged.HasExternalLinkage ||
           At.Owner->Merged.IsTemplate ||
           At.Owner->Merged.ParameterLists.size() ==
               At.Owner->Merged.Definitions.size() ||
           Cases(std::move(Ways), givenAt(At)).isAlways();
  }

  bool addAccessor(const Site &At, const Twins &Passed) {
    const std::optional<Accessor> Planned =
        planAccessor(Sources, Graph, *At.Owner, *Passed.front());
    if (!Planned || Passed.size() != 1)
      return false;
    const std::string &Scope = At.Owner->Merged.Scope;
    // `blur` and `x_map` would give the name that `blur_x` and `map` do.
    const std::string Kernel =
        At.Owner->Merged.Signature + Passed.front()->Name;
    if (Served.try_emplace(Scope + Planned->Name, Kernel).first->second !=
        Kernel)
      return false;
    Accessors[{At.Made, Passed.front()}] =
        (Scope == At.Made->Scope ? "" : "::" + Scope) + Planned->Name + "()";
    for (const Edit &One : Planned->Edits) {
      auto &[Node, Lines] = AccessorLines[One.Where];
      Node = At.Owner->Merged.Id;
      Lines.insert(One.Text);
    }
    return true;
  }

  bool canRepeat(const Cases &Tests, const Place &Where, ProjectUnit &Reader) {
    return llvm::all_of(Tests.premises(), [&](const Premises &One) {
      return llvm::all_of(One, [&](const auto &Test) {
        return Sources.premisesIn(Reader).canRepeat(Test.first,
                                                    Sources.tokenAt(Where));
      });
    });
  }

  /// Otherwise a list that was empty could end with a comma.
  bool hasOneCondition(const Site &At, const Cases &Own) {
    return llvm::all_of(twinsOf(*At.Owner), [&](const Twins &Other) {
      return casesOf(declaredFor(At, Other), *At.Reader, givenAt(At))
                 .premises() == Own.premises();
    });
  }

  /// Declares the name after the `#endif` that ends its declarations.
  bool addStandIn(const Twins &Declared, const Site &At,
                  const Premises &Given) {
    PremiseReader &Logic = Sources.premisesIn(*At.Reader);
    const Texture &First = *Declared.front();
    const Cursor Name = Sources.tokenAt(First.Where);
    Cursor End = Name;
    for (const Texture *One : Declared) {
      if (One->Where.File != First.Where.File || One->HasNamesake)
        return false;
      End = std::max(End, Sources.tokenAt(One->Where));
    }
    const auto IsPlace = [&](Cursor After) {
      const Directive *Line = (After - 1)->InDirective;
      return Line && Line->Name == "endif" && Line->End == After &&
             llvm::all_of(Declared,
                          [&](const Texture *One) {
                            return encloses(
                                After->InBranch,
                                Sources.tokenAt(One->Where)->InBranch);
                          }) &&
             llvm::includes(Given, Logic.of(After));
    };
    while (End && End->Depth >= Name->Depth && !IsPlace(End))
      ++End;
    const Cases Exists = casesOf(Declared, *At.Reader, Logic.of(End));
    if (!End || !IsPlace(End) || (End - 1)->Depth != Name->Depth ||
        !Logic.precedes(End - 1, Sources.tokenAt(At.Where->Site)) ||
        !canRepeat(Exists, Place::of(End - 1), *At.Reader))
      return false;

    const std::pair Added(
        Place{First.Where.File, (End - 1)->InDirective->NextLine},
        Exists.directive(/*Holds=*/false));
    return StandIns.try_emplace(&First, Added).first->second == Added;
  }

  void writeStandIns() {
    std::map<Place, std::map<std::string, Twins>> Groups;
    for (const auto &[One, Added] : StandIns)
      Groups[Added.first][Added.second].push_back(One);
    for (const auto &[Where, ByCondition] : Groups) {
      const NodeId &Node = ByCondition.begin()->second.front()->Id;
      SmallVector<std::string> Lines{"// Stand-ins, so that each configuration "
                                     "can pass the same textures."};
      for (const auto &[Condition, Absent] : ByCondition) {
        Lines.push_back(Condition);
        for (const Texture *One : Absent) {
          Decided.add(Link{Node, One->Id});
          Lines.push_back((One->IsSurface ? "static cufetch::Surface<void> "
                                          : "static cufetch::Texture<float> ") +
                          One->Name + ";");
        }
        Lines.emplace_back("#endif");
      }
      Lines.emplace_back();
      const StringRef Break = Sources.Whole.Files.tokens(Where.File).newline();
      Edits.push_back({{Where, 0, llvm::join(Lines, Break)},
                       Node,
                       When::Always,
                       Rank::Closing,
                       Purpose::NamesRuntime});
    }
  }

  std::string textAt(const Site &At, const Texture &One) {
    // One macro declares the texture and its reader, for each of its uses.
    const bool IsPasted = !One.Pasting.empty() && One.Where == At.Where->Site &&
                          One.PastedAt.File == At.Where->Mark.File;
    const std::string &Name = IsPasted ? One.Pasting : One.Name;
    // A member hides the texture from its own initializer.
    const std::string Whole =
        At.Owner->Class
            ? "::" + One.Scope + One.Name
            : nameIn(At.Made ? At.Made->Scope : At.Owner->Merged.Scope, One);
    const std::string Global =
        (StringRef(Whole).drop_back(One.Name.size()) + Name).str();
    if (At.Made)
      return At.isLaunch() ? Global + ".object()" : Name;
    const std::string Type = One.IsSurface ? "cudaSurfaceObject_t "
                             : Decided.isTyped(One.Id)
                                 ? "decltype(" + Global + ")::Object "
                                 : "cudaTextureObject_t ";
    return Type + Name + (At.Owner->Class ? " = " + Global + ".object()" : "");
  }

  std::vector<ListItem> itemsAt(const Site &At) {
    std::vector<ListItem> Items;
    for (const Twins &Passed : twinsOf(*At.Owner)) {
      const Twins Declared = declaredFor(At, Passed);
      ListItem Item{textAt(At, *Passed.front()), ""};
      if (const auto Found = Accessors.find({At.Made, Passed.front()});
          Found != Accessors.end()) {
        Item.Text = Found->second;
      } else if (!Declared.empty() && !StandIns.count(Declared.front())) {
        const Cases Exists = casesOf(Declared, *At.Reader, givenAt(At));
        if (Exists.isNever())
          continue;
        if (!Exists.isAlways())
          Item.Condition = Exists.directive();
      }
      if (isAlsoOnHost(At))
        Item.Condition = "#ifdef __CUDACC__";
      Items.push_back(std::move(Item));
    }
    return Items;
  }

  ProjectFacts &Sources;
  const CallGraph &Graph;
  ArrayRef<Texture> Textures;
  const TextureNeeds &Needs;
  Verdicts &Decided;
  /// Where each goes, and under which `#if`.
  std::map<const Texture *, std::pair<Place, std::string>> StandIns;
  /// The call that a launch makes for a texture, and the lines that it needs.
  std::map<std::pair<const Call *, const Texture *>, std::string> Accessors;
  std::map<Place, std::pair<NodeId, std::set<std::string>>> AccessorLines;
  llvm::StringMap<std::string> Served;
  std::vector<NodeEdit> Edits;
  bool HasFailed = false;
};

} // namespace

std::optional<std::vector<NodeEdit>> signatureEdits(ProjectFacts &Sources,
                                                    const CallGraph &Graph,
                                                    ArrayRef<Texture> Textures,
                                                    const TextureNeeds &Needs,
                                                    Verdicts &Decided) {
  return SignatureWriter(Sources, Graph, Textures, Needs, Decided).run();
}

} // namespace clang::tidy::cuda::texture
