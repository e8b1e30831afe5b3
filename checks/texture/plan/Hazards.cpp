#include "checks/texture/plan/Hazards.h"
#include "checks/support/MainSource.h"
#include "checks/texture/LegacyApi.h"
#include "llvm/Support/Path.h"
#include <set>

namespace clang::tidy::cuda::texture {
namespace {

std::string quotedFileName(StringRef Path) {
  return ("'" + llvm::sys::path::filename(Path) + "'").str();
}

/// Where the project calls one of `Functions`, compiled or not.
std::vector<Spelling> findCalls(const Project &Sources,
                                ArrayRef<StringRef> Functions) {
  std::vector<Spelling> Calls;
  for (const StringRef Function : Functions)
    for (const Spelling &Found : Sources.hiddenSpellings(Function))
      if (Found.token(1).Kind == tok::l_paren)
        Calls.push_back(Found);
  return Calls;
}

/// The index of the call's last argument, if that is a string literal.
std::optional<size_t> findLiteral(const Spelling &Call) {
  const TokenizedFile &File = Call.File->tokens();
  const size_t Last = File.closing(Call.Index + 1).value_or(0) - 1;
  return File[Last].Kind == tok::string_literal ? std::optional(Last)
                                                : std::nullopt;
}

/// A string that is `Name`, and that one of `Lookups` may receive: it is their
/// argument, or one of them takes its name from elsewhere.
std::optional<Place> findLookup(const Project &Sources,
                                ArrayRef<Spelling> Lookups, StringRef Name) {
  for (const Spelling &Lookup : Lookups) {
    const std::optional<size_t> Literal = findLiteral(Lookup);
    for (const Spelling &String : Sources.strings(Name))
      if (!Literal || (String.File == Lookup.File && String.Index == Literal))
        return String.place();
    if (Literal)
      continue;
    for (const UnitFacts &Facts : Sources.Input.Units)
      for (const Mention &String : Facts.StringifiedNames)
        if (String.Text == Name)
          return String.Where;
  }
  return std::nullopt;
}

bool isInExternDeclaration(const Spelling &Found) {
  for (int Back = -1; Found.token(Back).Kind != tok::eof &&
                      Found.token(Back).Kind != tok::semi &&
                      Found.token(Back).Kind != tok::l_brace;
       --Back)
    if (Found.token(Back).Text == "extern")
      return true;
  return false;
}

class HazardFinder {
public:
  HazardFinder(const Project &Sources, Rewrite &Parts)
      : Sources(Sources), Parts(Parts) {
    for (const Texture &One : Parts.Textures)
      ByName[One.Name].push_back(&One);
  }

  void run() {
    for (const Texture &One : Parts.Textures)
      if (const ProjectFile *Home = Sources.find(One.Where.File)) {
        checkSpellings(One, *Home);
        checkResultTypedefs(One, *Home);
      }
    linkExterns();
    checkLookups();
    checkUnits();
    checkTextureTakers();
  }

private:
  void restrict(const NodeId &Node, Limit Kind, Place Where, const Twine &Why) {
    Parts.Restrictions.push_back({Node, Kind, {std::move(Where), Why.str()}});
  }

  const Unit *failedUnitOf(const ProjectFile &File) const {
    for (const unsigned Index : File.Units)
      if (Sources.units()[Index].State == UnitState::Failed)
        return &Sources.units()[Index];
    return nullptr;
  }

  void blockBy(const Unit &Failed, const NodeId &Node) {
    restrict(Node, Limit::NoRewrite, {Failed.MainFile, 0},
             quotedFileName(Failed.MainFile) +
                 " may use it, and does not parse");
  }

  void checkSpellings(const Texture &One, const ProjectFile &Home) {
    if (const std::optional<Place> Paste = Sources.findPasting(One.Name, Home))
      restrict(One.Id, Limit::SlotOnly, *Paste, "a macro may paste its name");

    for (const Spelling &Found : Sources.hiddenSpellings(One.Name)) {
      const bool IsLinked = !Found.File->IsAnalysed && One.HasExternalLinkage &&
                            isInExternDeclaration(Found);
      if (Found.isMember() || (!IsLinked && !Found.File->sharesUnitWith(Home)))
        continue;
      restrict(One.Id, Limit::SlotOnly, Found.place(),
               Found.token().Directive ? "a macro names it"
                                       : "code that was not compiled names it");
      if (Found.WasSeen)
        continue;
      if (const Unit *Failed = failedUnitOf(*Found.File))
        blockBy(*Failed, One.Id);
      else if (!Found.File->IsAnalysed && !IsLinked)
        // That file keeps the old names until it is fixed too.
        Parts.LegacyCalls.push_back({One.Id, One.Where});
      for (const unsigned Index : Found.File->Units)
        Parts.Links.push_back(
            {One.Id, indirectNode(Sources.units()[Index].MainFile)});
    }
  }

  void checkResultTypedefs(const Texture &One, const ProjectFile &Home) {
    for (const std::string &Typedef : One.ResultTypedefs)
      for (const Spelling &Found : Sources.hiddenSpellings(Typedef))
        if (Found.File->sharesUnitWith(Home) &&
            (Found.token(1).Kind == tok::semi ||
             Found.token(-1).Text == "using" ||
             Found.token(-1).Text == "define"))
          restrict(One.Id, Limit::SlotOnly, Found.place(),
                   "its texel type depends on the configuration");
  }

  void linkExterns() {
    for (const auto &[Name, Namesakes] : ByName)
      for (const Texture *Extern : Namesakes)
        for (const Texture *Other : Namesakes)
          if (Extern->IsDeclaredExtern && Other->HasExternalLinkage &&
              Other->Scope == Extern->Scope)
            Parts.Links.push_back({Extern->Id, Other->Id, /*SameForm=*/true});
  }

  /// A lookup needs a module of its own, so of several textures with its name
  /// it means those that the runtime API never binds, if there are any.
  void checkLookups() {
    std::vector<Spelling> Lookups = findCalls(Sources, TextureLookups);
    for (const Spelling &Call : findCalls(Sources, RuntimeLookups))
      if (findLiteral(Call))
        Lookups.push_back(Call);
    // A wrapper in a header that no source includes is never given a name.
    llvm::erase_if(Lookups, [&](const Spelling &Call) {
      return !findLiteral(Call) && !isPartOfSource(*Call.File);
    });
    for (const auto &[Name, Namesakes] : ByName) {
      const bool AreAllBound = llvm::all_of(
          Namesakes, [](const Texture *One) { return One->IsUsedOnHost; });
      const std::optional<Place> Lookup = findLookup(Sources, Lookups, Name);
      if (!Lookup)
        continue;
      const bool HasLikelierTarget =
          !AreAllBound ||
          llvm::any_of(Sources.hiddenSpellings(Name),
                       [](const Spelling &Found) {
                         return !Found.File->IsAnalysed &&
                                Found.token(-1).Kind == tok::greater;
                       });
      const ProjectFile *Asker = Sources.find(Lookup->File);
      for (const Texture *One : Namesakes) {
        const ProjectFile *Home = Sources.find(One->Where.File);
        if (!HasLikelierTarget || !One->IsUsedOnHost ||
            (Home && Asker && Home->sharesUnitWith(*Asker)))
          restrict(One->Id, Limit::NoRewrite, *Lookup,
                   "it is looked up by name");
      }
    }
  }

  bool isPartOfSource(const ProjectFile &File) const {
    return llvm::any_of(File.Units, [&](unsigned Index) {
      return isSourceFile(Sources.units()[Index].MainFile);
    });
  }

  void checkUnits() {
    llvm::StringMap<std::set<std::string>> UnitsOfMember;
    for (const UnitFacts &Facts : Sources.Input.Units)
      for (const Texture &One : Facts.Parts.Textures) {
        if (Facts.IsRelocatable && One.HasExternalLinkage &&
            !Sources.Input.SeesAllCallers)
          restrict(One.Id, Limit::SlotOnly, One.Where,
                   "other files can link to it");
        if (!One.IsMember || !One.IsUsed || !One.HasExternalLinkage ||
            Facts.IsRelocatable)
          continue;
        // The linker would keep one host object, which fills one unit's slot.
        std::set<std::string> &Users = UnitsOfMember[One.Id];
        if (Users.insert(Facts.MainFile).second && Users.size() == 2)
          restrict(One.Id, Limit::NoRewrite, One.Where,
                   "several files use this static member; put its class in an "
                   "unnamed namespace");
      }

    for (const Edit &One : Parts.Edits)
      if (const ProjectFile *File = Sources.find(One.Where.File))
        if (const Unit *Failed = failedUnitOf(*File))
          blockBy(*Failed, One.Node);
  }

  /// A function that takes a texture changes its symbol, in every file at once.
  void checkTextureTakers() {
    std::set<StringRef> Defined;
    for (const UnitFacts &Facts : Sources.Input.Units)
      for (const TextureTaker &Taker : Facts.TextureTakers)
        if (Taker.IsDefinition)
          Defined.insert(Taker.Name);
    for (const UnitFacts &Facts : Sources.Input.Units)
      for (const TextureTaker &Taker : Facts.TextureTakers) {
        Parts.Links.push_back(
            {"takes@" + Taker.Name, indirectNode(Facts.MainFile)});
        checkTextureTaker(Taker, Defined.count(Taker.Name) != 0);
      }
  }

  void checkTextureTaker(const TextureTaker &Taker, bool IsDefined) {
    const ArrayRef<Spelling> Spellings = Sources.hiddenSpellings(Taker.Name);
    const ProjectFile *Home = Sources.find(Taker.DeclaringFile);
    // A second definition belongs to another program.
    const bool HasTwin =
        IsDefined && llvm::any_of(Spellings, [](const Spelling &Found) {
          return !Found.File->IsAnalysed && Found.startsDefinition();
        });
    for (const Spelling &Found : Spellings) {
      const bool SharesHeader = Home && Home->sharesUnitWith(*Found.File);
      if (Found.File->IsAnalysed || (HasTwin && !SharesHeader) ||
          (!SharesHeader && !mentionsLegacyType(*Found.File)))
        continue;
      if (const Unit *Failed = failedUnitOf(*Found.File))
        blockBy(*Failed, "takes@" + Taker.Name);
      else if (mentionsLegacyType(*Found.File))
        restrict("takes@" + Taker.Name, Limit::NoRewrite, Found.place(),
                 quotedFileName(Found.File->Path) + " uses '" + Taker.Name +
                     "' too, and must be fixed in the same run");
    }
  }

  bool mentionsLegacyType(const ProjectFile &File) const {
    return llvm::any_of(File.tokens().tokens(), [](const RawToken &Token) {
      return !newTypeName(Token.Text).empty();
    });
  }

  const Project &Sources;
  Rewrite &Parts;
  llvm::StringMap<SmallVector<const Texture *, 1>> ByName;
};

} // namespace

void addProjectHazards(const Project &Sources, Rewrite &Parts) {
  HazardFinder(Sources, Parts).run();
}

bool isSharedWithUnreadFile(const Project &Sources, const Texture &One) {
  const ProjectFile *Home = Sources.find(One.Where.File);
  return !Home || One.IsDeclaredExtern ||
         llvm::any_of(Sources.hiddenSpellings(One.Name),
                      [&](const Spelling &Found) {
                        return !Found.File->IsAnalysed && !Found.isMember() &&
                               (Found.File->sharesUnitWith(*Home) ||
                                (One.HasExternalLinkage &&
                                 isInExternDeclaration(Found)));
                      });
}

std::optional<Place> findKernelLookup(const Project &Sources,
                                      StringRef Kernel) {
  return findLookup(Sources, findCalls(Sources, KernelLookups), Kernel);
}

} // namespace clang::tidy::cuda::texture
