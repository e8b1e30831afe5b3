#include "checks/base/cuda/TextureApi.h"
#include "checks/base/source/Paths.h"
#include "checks/texture/reference/plan/Plan.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::texture {
namespace {

/// Where the project calls one of `Functions`, compiled or not.
std::vector<Cursor> findCalls(ProjectFacts &Sources,
                              ArrayRef<const char *> Functions) {
  std::vector<Cursor> Calls;
  for (const StringRef Function : Functions)
    for (const Cursor Found : Sources.Whole.spellings(Function))
      if ((Found + 1).is(tok::l_paren))
        Calls.push_back(Found);
  return Calls;
}

/// It then serves that call alone.
bool isGivenToLookup(Cursor String) {
  const Cursor Call = String.enclosingParenthesis() - 1;
  return llvm::is_contained(KernelLookups, Call->Text) &&
         findLiteral(Call) == String;
}

/// A string that is `Name`, and that one of `Lookups` may receive: it is their
/// argument, or one of them takes its name from elsewhere.
std::optional<Place> findLookup(ProjectFacts &Sources, ArrayRef<Cursor> Lookups,
                                StringRef Name) {
  for (const Cursor Lookup : Lookups) {
    const Cursor Literal = findLiteral(Lookup);
    for (const Cursor String : Sources.Whole.strings(Name))
      if (Literal ? String == Literal : !isGivenToLookup(String))
        return Place::of(String);
    if (Literal)
      continue;
    for (const UnitFacts &Facts : Sources.Units)
      for (const Mention &String : Facts.StringifiedNames)
        if (String.Text == Name)
          return String.Where;
  }
  return std::nullopt;
}

bool isInExternDeclaration(Cursor At) {
  while (!At.is(tok::eof, tok::semi, tok::l_brace, "extern"))
    --At;
  return At.is("extern");
}

class HazardFinder {
public:
  HazardFinder(ProjectFacts &Sources, Rewrite &Parts)
      : Sources(Sources), Parts(Parts) {
    for (const Texture &One : Parts.Textures)
      ByName[One.Name].push_back(&One);
  }

  void run() {
    for (const Texture &One : Parts.Textures)
      if (!Sources.Whole.unitsOf(One.Where.File).empty()) {
        checkSpellings(One);
        checkResultTypedefs(One);
      }
    linkExterns();
    checkLookups();
    checkUnits();
    checkDeviceTypes();
    checkTextureTakers();
  }

private:
  void restrict(const NodeId &Node, Limit Kind, Place Where, const Twine &Why) {
    Parts.Restrictions.push_back({Node, Kind, {std::move(Where), Why.str()}});
  }

  /// Returns whether a unit that reads `File` did not parse.
  bool blockIfFailed(StringRef File, const NodeId &Node) {
    const ProjectUnit *Failed =
        Sources.Whole.findUnit(File, ProjectUnit::Failed);
    if (Failed)
      restrict(Node, Limit::NoRewrite, {Failed->MainFile, 0},
               quotedFileName(Failed->MainFile) +
                   " may use it, and does not parse");
    return Failed;
  }

  void checkSpellings(const Texture &One) {
    for (const Cursor Found : Sources.hiddenSpellings(One.Name)) {
      const bool IsLinked = !Sources.isAnalysed(Found) &&
                            One.HasExternalLinkage &&
                            isInExternDeclaration(Found);
      if (Found.isMember() ||
          (!IsLinked && !Sources.isNear(Found, One.Where.File)))
        continue;
      if (!Sources.isAnalysed(Found))
        restrict(One.Id, Limit::SlotOnly, Place::of(Found),
                 "code that was not compiled names it");
      if (Sources.wasSeen(Found))
        continue;
      // A file that was not parsed keeps the old names until it is fixed too.
      if (!blockIfFailed(Found.file().path(), One.Id) &&
          !Sources.isAnalysed(Found) && !IsLinked)
        Parts.LegacyCalls.push_back({One.Id, One.Where});
      Sources.linkIndirectly(One.Id, Found, Parts);
    }
  }

  void checkResultTypedefs(const Texture &One) {
    using llvm::sys::path::filename;
    for (const Place &Own : One.ResultTypedefs)
      for (const Cursor Found : Sources.Whole.spellings(
               Sources.Whole.Files.tokens(Own.File).at(Own.Offset)->Text)) {
        const StringRef File = Found.file().path();
        // Another include folder may hold another header of that name.
        const bool MayReplace =
            (File != Own.File && filename(File) == filename(Own.File) &&
             !isSource(File)) ||
            ((Found->InDirective || !Sources.wasSeen(Found)) &&
             Sources.isNear(Found, One.Where.File));
        if (MayReplace && (Found.declaresAlias() || (Found - 1).is("define")))
          restrict(One.Id, Limit::TypedOnly, Place::of(Found),
                   "its texel type depends on the configuration");
      }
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
    std::vector<Cursor> Lookups = findCalls(Sources, TextureLookups);
    for (const Cursor Call : findCalls(Sources, RuntimeLookups))
      if (findLiteral(Call))
        Lookups.push_back(Call);
    // A wrapper in a header that no source includes is never given a name.
    llvm::erase_if(Lookups, [&](const Cursor Call) {
      return !findLiteral(Call) && !isPartOfSource(Call);
    });
    for (const auto &[Name, Namesakes] : ByName) {
      const bool AreAllBound = llvm::all_of(
          Namesakes, [](const Texture *One) { return One->IsUsedOnHost; });
      std::optional<Place> Lookup = findLookup(Sources, Lookups, Name);
      if (!Lookup && !AreAllBound)
        Lookup = Sources.findInScripts(Name);
      if (!Lookup)
        continue;
      const bool HasLikelierTarget =
          !AreAllBound || Sources.isInNamedModule(Name) ||
          llvm::any_of(Sources.hiddenSpellings(Name), [&](const Cursor Found) {
            return !Sources.isAnalysed(Found) && (Found - 1).is(tok::greater);
          });
      for (const Texture *One : Namesakes)
        if (!HasLikelierTarget || !One->IsUsedOnHost ||
            Sources.Whole.shareUnit(One->Where.File, Lookup->File))
          restrict(One->Id, Limit::NoRewrite, *Lookup,
                   "it is looked up by name");
    }
  }

  bool isPartOfSource(Cursor At) const {
    return llvm::any_of(
        Sources.Whole.unitsOf(At.file().path()),
        [](const ProjectUnit *Reader) { return isSource(Reader->MainFile); });
  }

  void checkUnits() {
    llvm::StringMap<std::set<std::string>> UnitsOfMember;
    for (const UnitFacts &Facts : Sources.Units)
      for (const Texture &One : Facts.Parts.Textures) {
        if (Facts.IsRelocatable && One.HasExternalLinkage &&
            !Sources.SeesAllCallers)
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

    for (const NodeEdit &One : Parts.Edits)
      blockIfFailed(One.Where.File, One.Node);
  }

  /// A slot and an object do not fit each other's type, so all callers of a
  /// device function that takes a texture must be known.
  void checkDeviceTypes() {
    std::set<NodeId> Given;
    for (const UnitFacts &Facts : Sources.Units)
      for (const LegacyCall &One : Facts.DeviceTypes)
        if (Facts.PassesTexturesOnDevice)
          Given.insert(One.Node);
    for (const UnitFacts &Facts : Sources.Units)
      for (const LegacyCall &One : Facts.DeviceTypes)
        if (!Given.count(One.Node) ||
            Sources.Whole.findUnit(One.Where.File, ProjectUnit::Unread) ||
            (!Sources.SeesAllCallers && One.Where.File != Facts.MainFile))
          restrict(One.Node, Limit::SlotOnly, One.Where,
                   "device code passes it to a function that has callers which "
                   "are not in sight");
  }

  static NodeId nodeOf(const TextureTaker &Taker) {
    return "takes@" + Taker.Name + (Taker.IsLinked ? "" : Taker.DeclaringFile);
  }

  /// A function that takes a texture changes its symbol, in every file at once.
  void checkTextureTakers() {
    std::set<StringRef> Defined;
    for (const UnitFacts &Facts : Sources.Units)
      for (const TextureTaker &Taker : Facts.TextureTakers)
        if (Taker.IsDefinition)
          Defined.insert(Taker.Name);
    for (const UnitFacts &Facts : Sources.Units)
      for (const TextureTaker &Taker : Facts.TextureTakers) {
        Parts.Links.push_back({nodeOf(Taker), Taker.Handler});
        checkTextureTaker(Taker, Defined.count(Taker.Name) != 0);
      }
  }

  void checkTextureTaker(const TextureTaker &Taker, bool IsDefined) {
    const ArrayRef<Cursor> Spellings = Sources.hiddenSpellings(Taker.Name);
    // A second definition belongs to another program.
    const bool HasTwin =
        IsDefined && llvm::any_of(Spellings, [&](const Cursor Found) {
          return !Sources.isAnalysed(Found) && Found.startsDefinition();
        });
    for (const Cursor Found : Spellings) {
      const bool SharesHeader = Sources.isNear(Found, Taker.DeclaringFile);
      if (Sources.isAnalysed(Found) ||
          ((HasTwin || !Taker.IsLinked) && !SharesHeader) ||
          (!SharesHeader && !mentionsLegacyType(Found.file())))
        continue;
      if (!blockIfFailed(Found.file().path(), nodeOf(Taker)) &&
          mentionsLegacyType(Found.file()))
        restrict(nodeOf(Taker),
                 Sources.Whole.isEditable(Found.file().path()) ||
                         Found.startsDefinition()
                     ? Limit::NoRewrite
                     : Limit::OldCallers,
                 Place::of(Found),
                 quotedFileName(Found.file().path()) + " uses '" + Taker.Name +
                     "' too, and must be fixed in the same run");
    }
  }

  static bool mentionsLegacyType(const TokenizedFile &File) {
    return llvm::any_of(File, [](const RawToken &Token) {
      return !newTypeName(Token.Text).empty();
    });
  }

  ProjectFacts &Sources;
  Rewrite &Parts;
  llvm::StringMap<SmallVector<const Texture *, 1>> ByName;
};

} // namespace

void addHazards(ProjectFacts &Sources, Rewrite &Parts) {
  HazardFinder(Sources, Parts).run();
}

bool isSharedWithUnreadFile(ProjectFacts &Sources, const Texture &One) {
  return Sources.Whole.unitsOf(One.Where.File).empty() ||
         One.IsDeclaredExtern ||
         llvm::any_of(
             Sources.hiddenSpellings(One.Name), [&](const Cursor Found) {
               return !Sources.isAnalysed(Found) && !Found.isMember() &&
                      (Sources.isNear(Found, One.Where.File) ||
                       (One.HasExternalLinkage &&
                        isInExternDeclaration(Found)));
             });
}

std::optional<Place> findKernelLookup(ProjectFacts &Sources,
                                      const Function &Kernel) {
  std::vector<Cursor> Lookups = findCalls(Sources, KernelLookups);
  // They know a C++ function only by its mangled name.
  llvm::erase_if(Lookups, [&](const Cursor Call) {
    const Cursor Literal = findLiteral(Call);
    return Literal && !Kernel.IsExternC && !Literal->Text.starts_with("\"_Z");
  });
  return findLookup(Sources, Lookups, Kernel.Name);
}

} // namespace clang::tidy::cuda::texture
