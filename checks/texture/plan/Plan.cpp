#include "checks/texture/plan/Plan.h"
#include "checks/texture/plan/Hazards.h"
#include "checks/texture/plan/HiddenCode.h"
#include "checks/texture/plan/ParameterProof.h"
#include "checks/texture/plan/SignatureEdits.h"

namespace clang::tidy::cuda::texture {
namespace {

constexpr unsigned ConstantBankBytes = 65536, SlotBytes = 16;

void mergeInto(Texture &Merged, const Texture &One) {
  Merged.IsDeclaredExtern |= One.IsDeclaredExtern;
  Merged.HasNamesake |= One.HasNamesake;
  Merged.IsUsedOnHost |= One.IsUsedOnHost;
  Merged.IsUsedInMergedCode |= One.IsUsedInMergedCode;
  llvm::append_range(Merged.ResultTypedefs, One.ResultTypedefs);
  llvm::append_range(Merged.Spellings, One.Spellings);
}

template <class Item> void sortAndUnique(std::vector<Item> &Items) {
  llvm::sort(Items);
  Items.erase(llvm::unique(Items), Items.end());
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
    llvm::append_range(All.Links, Facts.Parts.Links);
    llvm::append_range(All.Restrictions, Facts.Parts.Restrictions);
    llvm::append_range(All.Edits, Facts.Parts.Edits);
    llvm::append_range(All.Untyped, Facts.Parts.Untyped);
    llvm::append_range(All.LegacyCalls, Facts.Parts.LegacyCalls);
  }
  for (Texture &One : All.Textures) {
    sortAndUnique(One.Spellings);
    sortAndUnique(One.ResultTypedefs);
  }
  return All;
}

bool conflict(const Edit &Earlier, const Edit &Later) {
  if (Earlier.Where.File != Later.Where.File)
    return false;
  if (Earlier.Where.Offset == Later.Where.Offset && Earlier.Length == 0)
    return Later.Length == 0 && Earlier.Order == Later.Order;
  return Earlier.Where.Offset + Earlier.Length > Later.Where.Offset;
}

class Planner {
public:
  explicit Planner(const Project &Sources)
      : Sources(Sources), Parts(merge(Sources.Input.Units)) {}

  Plan run() {
    addHiddenCode(Sources, Parts);
    addProjectHazards(Sources, Parts);
    for (const Link &One : Parts.Links)
      Decided.add(One);
    for (const Restriction &One : Parts.Restrictions)
      Decided.add(One);
    for (const Texture &One : Parts.Textures)
      checkPermission(One.Id, One.Where);

    checkParameterEdits();

    const CallGraph Graph(Sources);
    const TextureNeeds Needs =
        proveParameterForm(Sources, Graph, Parts.Textures, Decided);
    llvm::append_range(Parts.Edits,
                       signatureEdits(Sources, Graph, Parts.Textures, Needs));
    chooseEdits();
    spareConstantMemory();

    for (const Edit &One : Parts.Edits)
      if (!Decided.whyBlocked(One.Node))
        Result.Groups[Decided.groupOf(One.Node)].Edits.push_back(One);
    for (const LegacyCall &One : Parts.LegacyCalls)
      if (!Decided.whyBlocked(One.Node))
        Result.Groups[Decided.groupOf(One.Node)].LegacyCalls.push_back(
            One.Where);
    report();
    return std::move(Result);
  }

private:
  bool isSilenced(const Place &Where) const {
    const ProjectFile *File = Sources.find(Where.File);
    return File && File->isSilenced(Where.Offset);
  }

  void checkPermission(const NodeId &Node, const Place &Where) {
    if (!Sources.isEditable(Where))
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
    std::map<std::pair<Place, Rank>, const Edit *> First;
    for (const Edit &One : Parts.Edits) {
      if (One.Condition != When::Parameter || One.Length != 0)
        continue;
      const Edit &Other =
          *First.try_emplace({One.Where, One.Order}, &One).first->second;
      if (Other.Text != One.Text)
        for (const NodeId &Node : {One.Node, Other.Node})
          Decided.add(
              Restriction{Node,
                          Limit::SlotOnly,
                          {One.Where, "its texel type differs between files"}});
    }
  }

  /// Keeps each edit of the chosen forms once, and blocks those that clash.
  void chooseEdits() {
    std::vector<Edit> &Edits = Parts.Edits;
    std::set<unsigned> Announced;
    for (const NodeId &Node : Parts.Untyped)
      Announced.insert(Decided.groupOf(Node));
    llvm::erase_if(Edits, [&](const Edit &One) {
      if (!Decided.whySlot(One.Node))
        return One.Condition != When::Always &&
               One.Condition != When::Parameter;
      return One.Condition == When::Parameter ||
             One.Condition == (Announced.count(Decided.groupOf(One.Node))
                                   ? When::QuietSlot
                                   : When::AnnouncedSlot);
    });
    llvm::sort(Edits, [](const Edit &A, const Edit &B) {
      return precedes(A, B) || (!precedes(B, A) && A.Node < B.Node);
    });
    std::vector<Edit> Chosen;
    for (Edit &One : Edits) {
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
    std::set<unsigned> Crowded;
    for (const UnitFacts &Facts : Sources.Input.Units) {
      const size_t Slots =
          llvm::count_if(Facts.Parts.Textures, [&](const Texture &One) {
            return Decided.whySlot(One.Id) != nullptr;
          });
      // Padding and inactive branches need some room too.
      if (Facts.ConstantBytes + SlotBytes * Slots + 1024 > ConstantBankBytes)
        Crowded.insert(Sources.unitOf(Facts));
    }
    for (Edit &One : Parts.Edits)
      if (const ProjectFile *File = Sources.find(One.Where.File);
          File && One.Text == SlotStorage &&
          llvm::any_of(File->Units,
                       [&](unsigned Index) { return Crowded.count(Index); }))
        One.Text = "__device__ ";
  }

  void explain(Finding &Found, const NodeId &Node, const Restriction &Cause) {
    const auto Other = Names.find(Cause.Node);
    if (Cause.Node != Node && Other != Names.end())
      Found.Message +=
          ", like '" + Other->second + "', with which it shares code";
    else
      Found.Message += ", because " + Cause.Why.Text;
    const std::string Subject =
        Other == Names.end() ? "" : "'" + Other->second + "': ";
    Found.Notes.push_back({Cause.Why.Where, Subject + Cause.Why.Text});
  }

  void addFinding(const NodeId &Node, const Place &Where, std::string Subject,
                  bool IsTexture) {
    Finding &Found = Result.Findings.emplace_back();
    Found.Where = Where;
    Found.Message = std::move(Subject);
    Found.Fix = Decided.groupOf(Node);
    if (const Restriction *Cause = Decided.whyBlocked(Node)) {
      Found.Message += "; it cannot be rewritten";
      explain(Found, Node, *Cause);
    } else if (!IsTexture) {
      Found.Result = Outcome::Helper;
      Found.Message += "; cufetch has the same operations";
    } else if (const Restriction *Cause = Decided.whySlot(Node)) {
      Found.Result = Outcome::Slot;
      Found.Message += "; it becomes an object in slot form";
      explain(Found, Node, *Cause);
    } else {
      Found.Result = Outcome::Parameter;
      Found.Message += "; it becomes an object in parameter form";
    }
  }

  void report() {
    for (const Texture &One : Parts.Textures)
      Names[One.Id] = One.Name;
    std::set<unsigned> Reported;
    for (const Texture &One : Parts.Textures) {
      if (!Sources.isEditable(One.Where))
        continue;
      Reported.insert(Decided.groupOf(One.Id));
      if (!isSilenced(One.Where))
        addFinding(
            One.Id, One.Where,
            (One.IsSurface ? "surface reference '" : "texture reference '") +
                One.Name + "' needs an API that CUDA 12 removed",
            /*IsTexture=*/true);
    }

    const auto ReportHelper = [&](const NodeId &Node, const Place &Where) {
      if (Sources.isEditable(Where) && !isSilenced(Where) &&
          Reported.insert(Decided.groupOf(Node)).second)
        addFinding(
            Node, Where,
            "this code needs the texture reference API, which CUDA 12 removed",
            /*IsTexture=*/false);
    };
    for (const Edit &One : Parts.Edits)
      ReportHelper(One.Node, One.Where);
    for (const LegacyCall &One : Parts.LegacyCalls)
      if (const ProjectFile *File = Sources.find(One.Where.File);
          File && !File->Text.contains("cufetch/legacy.cuh"))
        ReportHelper(One.Node, One.Where);
    reportDriverCalls();
  }

  void reportDriverCalls() {
    std::set<Place> Reported;
    for (const UnitFacts &Facts : Sources.Input.Units)
      for (const Mention &Call : Facts.DriverCalls)
        if (Sources.isEditable(Call.Where) && !isSilenced(Call.Where) &&
            Reported.insert(Call.Where).second)
          Result.Findings.push_back(
              {Call.Where,
               "'" + Call.Text +
                   "' needs a reference, which nvcc 12 and later cannot "
                   "declare; create an object with '" +
                   (StringRef(Call.Text).contains("Surf")
                        ? "cuSurfObjectCreate"
                        : "cuTexObjectCreate") +
                   "' and pass it to the kernel as a parameter",
               {}});
  }

  const Project &Sources;
  Rewrite Parts;
  Verdicts Decided;
  llvm::StringMap<std::string> Names;
  Plan Result;
};

} // namespace

Plan makePlan(const Project &Sources) { return Planner(Sources).run(); }

} // namespace clang::tidy::cuda::texture
