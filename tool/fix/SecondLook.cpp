#include "tool/fix/SecondLook.h"
#include "checks/Checks.h"
#include "checks/base/source/Paths.h"
#include "tool/engine/Variants.h"
#include "tool/fix/Comparison.h"
#include "tool/fix/Relevance.h"

namespace clang::tidy::cuda::tool {
namespace {

/// One way in which a build reads a source.
struct View {
  const Job *Work;
  Side Seen = Side::Device;
  Variant Varied = {};
  /// The view that this is a variant of, or else null.
  const View *Origin = nullptr;
  /// Null for a host side that reads the same text as the device's: that is
  /// parsed as it was only if it has errors now.
  AnalysisPointer Before = {};
};

struct PlacedFault : Fault {
  /// Null if it is one of the link.
  View *In;
};

class SecondLook {
public:
  SecondLook(ArrayRef<const Fix *> Fixes, const Survey &Found,
             const Texts &Current, Surveyor &Reader)
      : Fixes(Fixes), Found(Found), Whole(*Found.Whole), Current(Current),
        Reader(Reader), Parser(Reader.Parser), Complete(revise(Fixes)) {}

  std::vector<Rejection> run() {
    addViews();
    addVariants();

    std::vector<Rejection> Rejections = rejectOverLimit();
    if (Rejections.empty())
      Rejections = findVetoes();
    if (!Rejections.empty())
      return Rejections;
    std::set<const View *> Blamed;
    std::set<Place> Places;
    // Later faults of a view often follow from its first.
    for (const PlacedFault &One : findFaults(Fixes, nullptr))
      if (Blamed.insert(One.In).second && Places.insert(One.Why.Where).second)
        Rejections.push_back({findCulprit(One), explain(One)});
    return Rejections;
  }

private:
  Revision revise(ArrayRef<const Fix *> Some) const {
    ChangeSet Chosen;
    for (const Fix *One : Some)
      Chosen.add(*One);
    return Revision(Chosen.changes(Whole.Includes));
  }

  bool reads(const Job &Work, const std::string &File) const {
    return llvm::any_of(Whole.unitsOf(File),
                        [&](const ProjectUnit *User) {
                          return User->MainFile == Work.File;
                        }) ||
           Work.mayRead(File);
  }

  bool readsAny(const Job &Work, const Revision &Edited) const {
    return llvm::any_of(Edited.texts(), [&](const auto &Text) {
      return reads(Work, Text.first);
    });
  }

  Parse parseOf(const View &One, const Revision &Edited) const {
    Parse Task = Parser.parseOf(*One.Work, One.Seen, Current);
    for (const auto &[Path, Text] : Edited.texts())
      if (reads(*One.Work, Path))
        Task.Replaced[Path] = Text;
    One.Varied.applyTo(Task, Whole.Files, [&](const Place &Where) {
      return Edited.forward(Where).Offset;
    });
    if (One.Origin)
      One.Varied.applyToNewLines(
          Task, *One.Origin->Before->Meant,
          [&](const Place &Where) { return Edited.isNewText(Where); });
    return Task;
  }

  std::vector<AnalysisPointer> parse(ArrayRef<View *> Some,
                                     const Revision &Edited) {
    std::vector<Parse> Tasks;
    for (const View *One : Some)
      Tasks.push_back(parseOf(*One, Edited));
    return Parser.analyse(Tasks);
  }

  void parseAsBefore(ArrayRef<View *> Some) {
    for (auto [One, Done] : llvm::zip(Some, parse(Some, Revision())))
      One->Before = Done;
  }

  /// The run's own jobs, and any other source that reads an edited file.
  void addViews() {
    std::set<std::string> Sources;
    for (const Job &Work : Reader.jobs()) {
      Sources.insert(Work.File);
      Views.push_back({&Work});
    }
    for (const auto &[Path, Text] : Complete.texts())
      for (const ProjectUnit *User : Whole.unitsOf(Path))
        if (isSource(User->MainFile) && Sources.insert(User->MainFile).second)
          for (Job &Work : Reader.Selected.Commands->jobsFor(User->MainFile))
            Views.push_back({&Bystanders.emplace_back(std::move(Work))});
    const auto Devices = llvm::to_vector(llvm::make_pointer_range(Views));
    parseAsBefore(Devices);

    std::vector<View *> Hosts;
    for (const View *One : Devices)
      if (One->Work->Kind == SourceKind::Cuda &&
          readsAny(*One->Work, Complete)) {
        View &Host = Views.emplace_back(View{One->Work, Side::Host});
        if (One->Before->SidesMayDiffer)
          Hosts.push_back(&Host);
      }
    parseAsBefore(Hosts);
  }

  /// A variant may come to more `#if`s, so this goes by rounds.
  void addVariants() {
    std::vector<View *> Round;
    std::set<std::string> Headers;
    for (View &One : Views)
      if (One.Before && readsAny(*One.Work, Complete)) {
        Round.push_back(&One);
        Headers.insert(One.Work->ProjectHeaders.begin(),
                       One.Work->ProjectHeaders.end());
      }

    Relevance Edits(Whole, Complete, std::move(Headers));
    std::map<std::string, VariantFinder> Finders;
    const auto Matters = [&](Cursor First, Cursor End) {
      return Edits.matters(First, End);
    };
    const auto FinderOf = [&](const View *One) -> VariantFinder & {
      return Finders
          .try_emplace(One->Work->File, Whole.Files, Matters,
                       VariantFinder::AllSides)
          .first->second;
    };
    while (!Round.empty()) {
      llvm::erase_if(Round,
                     [](const View *One) { return !One->Before->Meant; });
      std::vector<const Meanings *> Parses;
      for (const View *One : Round)
        FinderOf(One).note(*Parses.emplace_back(&*One->Before->Meant));
      Edits.note(Parses);
      std::vector<View *> Next;
      llvm::erase_if(Round, [&](const View *One) {
        const size_t Known = Next.size();
        for (Variant &Varied :
             FinderOf(One).next(One->Varied, *One->Before->Meant, *One->Work))
          Next.push_back(&Views.emplace_back(
              View{One->Work, One->Seen, std::move(Varied), One}));
        return Next.size() == Known;
      });
      parseAsBefore(Next);
      llvm::append_range(Round, Next);
    }
    for (const auto &[Source, Finder] : Finders)
      if (Finder.isOverLimit())
        OverLimit.insert(Source);
  }

  std::vector<Rejection> rejectOverLimit() const {
    std::vector<Rejection> Rejections;
    for (const View &One : Views)
      if (!One.Origin && OverLimit.count(One.Work->File))
        for (const Fix *Each : Fixes)
          if (llvm::any_of(Each->Edits, [&](const Edit &Part) {
                return reads(*One.Work, Part.Where.File);
              }))
            Rejections.push_back(
                {Each,
                 {{One.Work->File, 0},
                  llvm::formatv(
                      "more than {0} different sides of '#if's bear on this "
                      "file's fixes, which is past the limit",
                      VariantFinder::MostSides)}});
    return Rejections;
  }

  /// The fixes that the checks withdraw once they have seen the variants.
  std::vector<Rejection> findVetoes() {
    ProjectInput Input = Whole.Input;
    for (const View &One : Views)
      if (One.Origin && !One.Varied.isForOldToolkit())
        llvm::append_range(Input.Parsed, One.Before->Units);
    if (Input.Parsed.size() == Whole.Input.Parsed.size())
      return {};
    Survey Wider = Found;
    Wider.Whole =
        std::make_shared<Project>(std::move(Input), *Found.Files, *Found.Graph);
    Wider.Whole->Setbacks = Whole.Setbacks;
    Reader.decide(Wider);
    std::map<std::pair<Place, StringRef>, const Finding *> Verdicts;
    for (const Finding &One : Wider.Findings)
      Verdicts[{One.Where, One.Check}] = &One;

    std::vector<Rejection> Vetoes;
    for (const Finding &One : Found.Findings) {
      const Finding *Other =
          One.IsFixed ? Verdicts[{One.Where, One.Check}] : nullptr;
      const bool HasFix = Other && Other->Repair &&
                          Other->Repair->IsUnsafe <= One.Repair->IsUnsafe;
      // Edits that are right for two configurations are the same for both.
      if (!Other || (HasFix && Other->HasFallenBack <= One.HasFallenBack &&
                     (One.HasFallenBack || !One.Repair->HasFallback ||
                      llvm::includes(One.Repair->Edits, Other->Repair->Edits))))
        continue;
      Note Why{One.Where, "another configuration needs another fix"};
      if ((!Other->Repair || Other->HasFallenBack) && !Other->Notes.empty())
        Why = {Other->Notes.back().Where,
               "in another configuration, " + Other->Notes.back().Message};
      Vetoes.push_back(
          {One.Repair.get(), std::move(Why), HasFix ? One.Where : Place()});
    }
    return Vetoes;
  }

  std::set<Place> portedBy(ArrayRef<const Fix *> Some) const {
    const std::set<const Fix *> Made(Some.begin(), Some.end());
    std::set<Place> Ported;
    for (const Finding &One : Found.Findings)
      if (Made.count(One.Repair.get()) &&
          findCheck(One.Check).Group == CheckGroup::Port) {
        Ported.insert(One.Where);
        Ported.insert(One.Concerns.begin(), One.Concerns.end());
      }
    return Ported;
  }

  /// No build may have this variant, if it has errors as it stands. Then only
  /// the code that it alone compiles says something.
  static bool isTelling(const Fault &One, const View &In) {
    if (!In.Origin || In.Before->Meant->Errors.empty())
      return true;
    const FileMeanings *File =
        In.Origin->Before->Meant->find(One.Why.Where.File);
    return One.Why.Where.isValid() && !One.MayBeOld &&
           (!File || File->skips(One.Why.Where.Offset));
  }

  /// The faults that `Some` of the fixes make, in one view or else in all.
  std::vector<PlacedFault> findFaults(ArrayRef<const Fix *> Some, View *Only) {
    const Revision Edited = revise(Some);
    std::vector<View *> Readers, Doubtful;
    for (View &One : Views)
      if ((!Only || Only == &One) && readsAny(*One.Work, Edited))
        Readers.push_back(&One);
    const std::vector<AnalysisPointer> Results = parse(Readers, Edited);
    for (const auto &[One, After] : llvm::zip(Readers, Results))
      if (!One->Before && (!After->Meant || !After->Meant->Errors.empty()))
        Doubtful.push_back(One);
    parseAsBefore(Doubtful);

    const std::set<Place> Ported = portedBy(Some);
    Comparison Judge(Whole.Files, Edited, Some, Ported);
    std::vector<PlacedFault> Faults;
    std::map<const View *, const Meanings *> Afterwards;
    for (const auto &[One, After] : llvm::zip(Readers, Results)) {
      if (!One->Before || !One->Before->Meant)
        continue;
      if (!After->Meant) {
        Faults.push_back({{{{One->Work->File, 0},
                            "the result could not be parsed (" +
                                After->Error->Message + ")"}},
                          One});
        continue;
      }
      Afterwards[One] = &*After->Meant;
      for (Fault &Each : Judge.faultsIn(*One->Before->Meant, *After->Meant))
        if (isTelling(Each, *One))
          Faults.push_back({std::move(Each), One});
    }
    if (Only || !Faults.empty())
      return Faults;

    std::vector<std::pair<const Meanings *, const Meanings *>> Units;
    for (const View &One : Views)
      if (One.Before && One.Before->Meant && One.Before->Meant->Errors.empty())
        Units.emplace_back(&*One.Before->Meant, Afterwards.count(&One)
                                                    ? Afterwards[&One]
                                                    : &*One.Before->Meant);
    for (Fault &Each : Judge.faultsAcross(Units))
      Faults.push_back({std::move(Each), nullptr});
    return Faults;
  }

  static size_t distance(const Fix &Suspect, const Fault &One) {
    size_t Least = SIZE_MAX;
    for (const Edit &Part : Suspect.Edits)
      for (const Place &Where : llvm::concat<const Place>(
               ArrayRef(One.Why.Where), ArrayRef(One.Related)))
        if (Where.File == Part.Where.File)
          Least = std::min<size_t>(
              Least, llvm::AbsoluteDifference(Where.Offset, Part.Where.Offset));
    return Least;
  }

  /// Adds fixes, the nearest first, until the fault is there.
  const Fix *findCulprit(const PlacedFault &Wanted) {
    std::vector<std::pair<size_t, size_t>> Order;
    for (const auto &[Index, One] : llvm::enumerate(Fixes))
      if (!Wanted.In || readsAny(*Wanted.In->Work, revise(One)))
        Order.emplace_back(distance(*One, Wanted), Index);
    llvm::sort(Order);
    SmallVector<const Fix *> Suspects;
    for (const auto &[Distance, Index] : Order)
      Suspects.push_back(Fixes[Index]);
    if (Suspects.empty())
      return Fixes.front();

    const auto Recurs = [&](size_t Count) {
      return llvm::any_of(
          findFaults(ArrayRef(Suspects).take_front(Count), Wanted.In),
          [&](const Fault &One) { return One.Why.Where == Wanted.Why.Where; });
    };
    size_t Harmless = 0, Faulty = Suspects.size();
    for (size_t Count = 1; Faulty - Harmless > 1;
         Count = std::min(2 * Count, (Harmless + Faulty) / 2))
      (Recurs(Count) ? Faulty : Harmless) = Count;
    return Suspects[Faulty - 1];
  }

  static Note explain(const PlacedFault &One) {
    Note Why = One.Why;
    if (!One.In)
      return Why;
    if (!Why.Where.isValid())
      Why.Where = {One.In->Work->File, 0};
    if (Why.Where.File != One.In->Work->File)
      Why.Message +=
          " in '" + llvm::sys::path::filename(One.In->Work->File).str() + "'";
    if (!One.In->Varied.Pins.empty())
      Why.Message += " with " + One.In->Varied.describe();
    return Why;
  }

  const ArrayRef<const Fix *> Fixes;
  const Survey &Found;
  Project &Whole;
  const Texts &Current;
  Surveyor &Reader;
  Analyser &Parser;
  /// The text with all the fixes.
  const Revision Complete;
  std::deque<Job> Bystanders;
  std::deque<View> Views;
  /// The sources that have too many configurations to be read in each.
  std::set<std::string> OverLimit;
};

} // namespace

std::vector<Rejection> takeSecondLook(ArrayRef<const Fix *> Fixes,
                                      const Survey &Found, const Texts &Current,
                                      Surveyor &Reader) {
  return SecondLook(Fixes, Found, Current, Reader).run();
}

} // namespace clang::tidy::cuda::tool
