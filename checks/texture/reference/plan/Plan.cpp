#include "checks/texture/reference/plan/Plan.h"
#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/cuda/TextureApi.h"
#include "checks/base/edit/ChangeSet.h"
#include "checks/base/source/Paths.h"
#include "checks/texture/reference/plan/Modules.h"

namespace clang::tidy::cuda::texture {
namespace {

constexpr unsigned ConstantBankBytes = 65536, SlotBytes = 48;

void mergeInto(Texture &Merged, const Texture &One) {
  Merged.IsDeclaredExtern |= One.IsDeclaredExtern;
  Merged.HasNamesake |= One.HasNamesake;
  Merged.IsUsedOnHost |= One.IsUsedOnHost;
  Merged.IsUsedInMergedCode |= One.IsUsedInMergedCode;
  Merged.IsTunedInSource |= One.IsTunedInSource;
  llvm::append_range(Merged.ResultTypedefs, One.ResultTypedefs);
  llvm::append_range(Merged.Spellings, One.Spellings);
}

Rewrite merge(ArrayRef<UnitFacts> Units) {
  Rewrite All;
  llvm::StringMap<size_t> Indices;
  for (const UnitFacts &Facts : Units) {
    for (const Texture &One : Facts.Parts.Textures) {
      const auto [Entry, IsNew] =
          Indices.try_emplace(One.Id, All.Textures.size());
      if (IsNew)
        All.Textures.push_back(One);
      else
        mergeInto(All.Textures[Entry->second], One);
    }
    llvm::append_range(All.Aliases, Facts.Parts.Aliases);
    llvm::append_range(All.Handles, Facts.Parts.Handles);
    llvm::append_range(All.Links, Facts.Parts.Links);
    llvm::append_range(All.Restrictions, Facts.Parts.Restrictions);
    llvm::append_range(All.Edits, Facts.Parts.Edits);
    llvm::append_range(All.Untyped, Facts.Parts.Untyped);
    llvm::append_range(All.LegacyCalls, Facts.Parts.LegacyCalls);
    llvm::append_range(All.FieldUses, Facts.Parts.FieldUses);
    llvm::append_range(All.Handlers, Facts.Parts.Handlers);
    llvm::append_range(All.Handovers, Facts.Parts.Handovers);
    llvm::append_range(All.Overloaded, Facts.Parts.Overloaded);
    llvm::append_range(All.LibraryUses, Facts.Parts.LibraryUses);
  }
  for (Texture &One : All.Textures) {
    sortAndUnique(One.Spellings);
    sortAndUnique(One.ResultTypedefs);
  }
  return All;
}

bool conflict(const NodeEdit &Earlier, const NodeEdit &Later) {
  if (Earlier.Where.File != Later.Where.File)
    return false;
  if (Earlier.Where.Offset == Later.Where.Offset && Earlier.Length == 0)
    return Later.Length == 0 && Earlier.Order == Later.Order;
  return Earlier.Where.Offset + Earlier.Length > Later.Where.Offset;
}

class Planner {
public:
  Planner(ProjectFacts &Sources, StringRef CheckName)
      : Sources(Sources), Whole(Sources.Whole), CheckName(CheckName),
        Parts(merge(Sources.Units)) {}

  std::vector<Finding> run() {
    addHiddenCode(Sources, Parts);
    const auto InPtx = addInlinePtx(Sources, Parts);
    CallGraph Graph(Sources);
    for (const ModuleGroup &Group :
         findModules(Sources, Graph, CheckName, Parts))
      llvm::append_range(Findings,
                         planNamedForm(Sources, Group, CheckName, Parts));
    addUnparsedUses(Sources, Graph, Parts, InPtx);
    addHazards(Sources, Parts);
    linkHandlers(Sources, Parts);
    if (Whole.Input.SkipsProofs)
      Parts.Restrictions.clear();
    addSetbacks();
    for (const Link &One : Parts.Links)
      Decided.add(One);
    for (const Restriction &One : Parts.Restrictions)
      Decided.add(One);
    for (const Texture &One : Parts.Textures)
      checkPermission(One.Id, One.Where);

    checkParameterEdits();

    llvm::append_range(
        Parts.Edits,
        proveParameterForm(Sources, Graph, Parts.Textures, Decided));
    chooseEdits();
    spareConstantMemory();

    if (Whole.Input.Debug)
      *Whole.Input.Debug << llvm::formatv("Plan of {0}: {1:2}\n", CheckName,
                                          recordAsJson(Parts));
    buildFixes();
    report();
    reportLibraries();
    reportDriverCalls();
    return std::move(Findings);
  }

private:
  bool isSilenced(const Place &Where) const {
    return Whole.Comments.silence(CheckName, Where);
  }
  void addSetbacks() {
    for (const Setback &Failed : Whole.Setbacks)
      for (const Texture &One : Parts.Textures)
        if (Failed.Check == CheckName && Failed.Where == One.Where)
          Decided.add(Restriction{
              One.Id, Failed.IsFinal ? Limit::NoRewrite : Limit::SlotOnly,
              Failed.Why});
  }

  bool isReported(const Place &Where) const {
    return Whole.isEditable(Where.File) && !isSilenced(Where);
  }

  void checkPermission(const NodeId &Node, const Place &Where) {
    if (!Whole.isEditable(Where.File))
      Decided.add(Restriction{
          Node,
          Limit::NoRewrite,
          {Where, "a file that may not be edited would have to change"}});
    else if (isSilenced(Where))
      Decided.add(
          Restriction{Node,
                      Limit::NoRewrite,
                      {Where, "a line that would have to change is silenced"}});
  }

  /// A fetch in a header may have another type in each unit.
  void checkParameterEdits() {
    std::map<std::pair<Place, Rank>, const NodeEdit *> First;
    for (const NodeEdit &One : Parts.Edits) {
      if (One.Condition != When::BareParameter || One.Length != 0)
        continue;
      const NodeEdit &Other =
          *First.try_emplace({One.Where, One.Order}, &One).first->second;
      if (Other.Text != One.Text)
        for (const NodeId &Node : {One.Node, Other.Node})
          Decided.add(
              Restriction{Node,
                          Limit::TypedOnly,
                          {One.Where, "its texel type differs between files"}});
    }
  }

  /// Keeps each edit of the chosen forms once, and blocks those that clash.
  void chooseEdits() {
    std::vector<NodeEdit> &Edits = Parts.Edits;
    std::set<StringRef> Announced;
    for (const NodeId &Node : Parts.Untyped)
      Announced.insert(Decided.groupOf(Node));
    llvm::erase_if(Edits, [&](const NodeEdit &One) {
      if (One.Condition == When::Always)
        return false;
      if (!Decided.whySlot(One.Node))
        return One.Condition != When::Parameter &&
               One.Condition != (Decided.isTyped(One.Node)
                                     ? When::TypedParameter
                                     : When::BareParameter);
      return One.Condition != When::Slot &&
             One.Condition != (Announced.count(Decided.groupOf(One.Node))
                                   ? When::AnnouncedSlot
                                   : When::QuietSlot);
    });
    llvm::sort(Edits, [](const NodeEdit &A, const NodeEdit &B) {
      return precedes(A, B) || (!precedes(B, A) && A.Node < B.Node);
    });
    std::vector<NodeEdit> Chosen;
    for (NodeEdit &One : Edits) {
      checkPermission(One.Node, One.Where);
      if (!Chosen.empty() && !precedes(Chosen.back(), One)) {
        Decided.add(Link{Chosen.back().Node, One.Node});
        continue;
      }
      if (!Chosen.empty() && conflict(Chosen.back(), One)) {
        Decided.add(Link{Chosen.back().Node, One.Node});
        Decided.add(Restriction{
            One.Node,
            Limit::NoRewrite,
            {One.Where, "this text would have to change in two ways"}});
      }
      Chosen.push_back(std::move(One));
    }
    Edits = std::move(Chosen);
    for (const LegacyCall &One : Parts.LegacyCalls)
      checkPermission(One.Node, One.Where);
  }

  /// Slots go to global memory where they would overflow the constant bank.
  void spareConstantMemory() {
    llvm::StringMap<size_t> Bytes, Linked;
    for (const UnitFacts &Facts : Sources.Units) {
      const size_t Slots =
          llvm::count_if(Facts.Parts.Textures, [&](const Texture &One) {
            return Decided.whySlot(One.Id) != nullptr;
          });
      size_t &Most = (Facts.IsRelocatable ? Linked : Bytes)[Facts.MainFile];
      // Another configuration may have `double` for `float`.
      Most =
          std::max(Most, size_t(2) * Facts.ConstantBytes + SlotBytes * Slots);
    }
    // Units that are linked on the device share one bank.
    size_t Total = 0;
    for (const auto &One : Linked)
      Total += One.second;
    for (const StringRef File : Linked.keys())
      Bytes[File] = std::max(Bytes[File], Total);
    for (NodeEdit &One : Parts.Edits)
      if (One.Role == Purpose::SlotStorage &&
          llvm::any_of(Whole.unitsOf(One.Where.File),
                       [&](const ProjectUnit *Reader) {
                         // Padding and inactive branches need some room too.
                         return Bytes.lookup(Reader->MainFile) + 1024 >
                                ConstantBankBytes;
                       }))
        One.Text = "__device__ ";
  }

  /// Null for a node that is blocked.
  std::shared_ptr<Fix> fixOf(const NodeId &Node) {
    std::shared_ptr<Fix> &Group = Fixes[Decided.groupOf(Node)];
    if (!Group && !Decided.whyBlocked(Node)) {
      Group = std::make_shared<Fix>(
          Fix{{}, {}, /*IsUnsafe=*/false, FixBasis::WholeSource});
      Group->Reselected = Parts.Overloaded;
    }
    return Group;
  }

  /// A header that only declares a class ahead may need no header of CUDA.
  bool followsDeclaration(const NodeEdit &Use) const {
    const Cursor Name = Whole.Files.tokens(Use.Where.File).at(Use.Where.Offset);
    return !isSource(Use.Where.File) && Name->Text.ends_with("Reference") &&
           (Name + 1 + (Name + 1).is("const")).is(tok::star, tok::amp) &&
           llvm::any_of(Parts.Edits, [&](const NodeEdit &One) {
             return One.Role == Purpose::DeclaresAhead &&
                    One.Where.File == Use.Where.File && One.Where < Use.Where &&
                    (Name.file().at(One.Where.Offset) + 1).is(Name->Text);
           });
  }

  void buildFixes() {
    bool MayBeIncomplete = false;
    for (const NodeEdit &One : Parts.Edits)
      if (const std::shared_ptr<Fix> Group = fixOf(One.Node)) {
        Group->Edits.push_back(One);
        MayBeIncomplete |= One.Role == Purpose::DeclaresAhead;
        if (One.Role == Purpose::NamesRuntime && !followsDeclaration(One))
          Group->Includes.push_back({TextureHeader.str(), One.Where});
        // Its test needs the toolkit's version, by the token that it follows.
        if (One.Role == Purpose::OldCopy)
          Group->Includes.push_back(
              {TextureHeader.str(), {One.Where.File, One.Where.Offset - 1}});
      }
    for (const LegacyCall &One : Parts.FieldUses)
      if (const std::shared_ptr<Fix> Group = fixOf(One.Node);
          Group && MayBeIncomplete && Whole.isEditable(One.Where.File))
        Group->Includes.push_back({TextureHeader.str(), One.Where});
    for (const LegacyCall &One : Parts.LegacyCalls)
      if (const std::shared_ptr<Fix> Group = fixOf(One.Node))
        Group->Includes.push_back({LegacyHeader.str(), One.Where});
    for (const Texture &One : Parts.Textures)
      if (const std::shared_ptr<Fix> Group = fixOf(One.Id)) {
        Group->HasFallback |= !Decided.whySlot(One.Id);
        if (isSharedWithUnreadFile(Sources, One))
          Group->Basis = FixBasis::WholeProject;
      }
    // Only here is it known in which order insertions at one place belong.
    for (const auto &[Leader, Group] : Fixes)
      if (Group)
        Group->Edits = joinAtOnePlace(Group->Edits);
  }

  /// `Declared` is null for code that handles textures declared elsewhere.
  void addFinding(const NodeId &Node, const Place &Where,
                  const Texture *Declared) {
    const Restriction *Blocked = Decided.whyBlocked(Node);
    const Restriction *Cause =
        Blocked || !Declared ? Blocked : Decided.whySlot(Node);
    const StringRef Other = Cause ? Names.lookup(Cause->Node) : "";
    std::string Because;
    if (Cause)
      Because = Cause->Node != Node && !Other.empty()
                    ? ("like '" + Other + "', with which it shares code").str()
                    : "because " + Cause->Why.Message;
    const Violation &Outcome = !Declared ? (Blocked ? BlockedHelper : Helper)
                               : Blocked ? NoForm
                               : Cause   ? SlotForm
                                         : ParameterForm;
    Finding &Found = Findings.emplace_back(
        Outcome, Where, Declared && Declared->IsSurface ? "surface" : "texture",
        Declared ? Declared->Name : "", Because);
    if (const auto Rebind = Rebinds.find(Node);
        Declared && Cause && !Blocked && Rebind != Rebinds.end()) {
      Found.Notes.push_back(
          {Rebind->second, "streams cannot overlap across this repeated bind"});
      Found.Remark = llvm::formatv(
          "Streams cannot overlap where '{0}' is bound in a loop. It is a slot "
          "because {1}, in {2}.",
          Declared->Name, Cause->Why.Message,
          quotedFileName(Cause->Why.Where.File));
    }
    if (Cause)
      Found.Notes.push_back(
          {Cause->Why.Where, (Other.empty() ? "" : "'" + Other.str() + "': ") +
                                 Cause->Why.Message});
    Found.Repair = fixOf(Node);
    Found.HasFallenBack = Cause;
    Found.Unread = std::exchange(Unread[Decided.groupOf(Node)], {});
    Found.Concerns = {Where};
    if (Declared)
      llvm::append_range(Found.Concerns, Declared->Spellings);
    else if (Found.Repair)
      for (const NodeEdit &One : Parts.Edits)
        if (One.Role != Purpose::OldCopy && fixOf(One.Node) == Found.Repair)
          Found.Concerns.push_back(One.Where);
  }

  void report() {
    for (const Texture &One : Parts.Textures)
      Names[One.Id] = One.Name;
    Unread = Decided.unreadByGroup();
    Rebinds = findOrderingRebinds(Sources);
    std::set<StringRef> Reported;
    for (const Texture &One : Parts.Textures) {
      if (Whole.isEditable(One.Where.File))
        Reported.insert(Decided.groupOf(One.Id));
      // The driver says which files it may not edit, if they have findings.
      if (Whole.isAnalysed(One.Where.File) && !isSilenced(One.Where))
        addFinding(One.Id, One.Where, &One);
    }
    const auto ReportHelper = [&](const NodeId &Node, const Place &Where) {
      if (isReported(Where) && Reported.insert(Decided.groupOf(Node)).second)
        addFinding(Node, Where, nullptr);
    };
    for (const NodeEdit &One : Parts.Edits)
      ReportHelper(One.Node, One.Where);
    for (const LegacyCall &One : Parts.LegacyCalls)
      if (!Whole.Files.text(One.Where.File).contains(LegacyHeader))
        ReportHelper(One.Node, One.Where);
  }

  /// A header that may not be edited stops the build, even of a file that calls
  /// nothing in it.
  void reportLibraries() {
    std::set<std::pair<Place, StringRef>> Includes;
    for (const auto &[Header, Where] : Parts.LibraryUses)
      if (isReported(Where) && Includes.emplace(Where, Header).second)
        Findings.emplace_back(LibraryHeader, Where, quotedFileName(Header))
            .Concerns = {Where};
    // The driver says which of these files it passed over.
    llvm::StringSet<> Files;
    for (const NodeEdit &One : Parts.Edits)
      if (const StringRef File = One.Where.File;
          One.Role == Purpose::NamesRuntime && Whole.isAnalysed(File) &&
          !Whole.isEditable(File) && !Files.contains(File) &&
          !Whole.looksGuarded(Whole.Files.tokens(File).at(One.Where.Offset),
                              {ReferencesRemovedIn})) {
        Files.insert(File);
        addFinding(One.Node, One.Where, nullptr);
      }
  }

  void reportDriverCalls() {
    std::set<Place> Calls;
    for (const auto &[Name, Where] : findUnservedCalls(Sources))
      if (isReported(Where) && Calls.insert(Where).second)
        Findings
            .emplace_back(DriverCall, Where, Name,
                          StringRef(Name).contains("Surf")
                              ? "cuSurfObjectCreate"
                              : "cuTexObjectCreate")
            .Concerns = {Where};
  }

  ProjectFacts &Sources;
  Project &Whole;
  StringRef CheckName;
  Rewrite Parts;
  Verdicts Decided;
  llvm::StringMap<StringRef> Names;
  /// By each group's leader.
  llvm::DenseMap<StringRef, std::shared_ptr<Fix>> Fixes;
  llvm::DenseMap<StringRef, std::vector<Place>> Unread;
  std::map<NodeId, Place> Rebinds;
  std::vector<Finding> Findings;
};

} // namespace

std::vector<Finding> makePlan(ProjectFacts &Sources, StringRef CheckName) {
  return Planner(Sources, CheckName).run();
}

} // namespace clang::tidy::cuda::texture
