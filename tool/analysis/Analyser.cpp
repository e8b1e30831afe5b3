#include "tool/analysis/Analyser.h"
#include "tool/analysis/Configuration.h"
#include "tool/input/Paths.h"
#include "tool/preamble/Library.h"
#include "tool/report/Progress.h"

namespace clang::tidy::cuda::tool {
namespace {

/// A parse on its way to a result.
struct Request {
  const Parse *Unit = nullptr;
  std::string Key;
  /// The header lists that are still to be tried, and the project's macros that
  /// have turned out to matter to them.
  std::vector<std::vector<std::string>> Choices;
  std::set<std::string> Macros;
  /// Why the last choice was given up.
  std::string Setback;
  std::optional<Analysis> Result;

  Recipe recipe() const {
    Recipe Next = recipeFor(*Unit, Macros);
    Next.Headers = Choices.front();
    return Next;
  }
};

class Analyser {
public:
  explicit Analyser(const Options &Given)
      : Given(Given), Configured(Given), Kept(Given), Pool(Given.Jobs),
        Preambles(Kept, Disk, Pool) {}

  std::vector<Analysis> run(ArrayRef<Job> Jobs) {
    std::vector<Parse> Units;
    for (const Job &Work : Jobs) {
      const ClangTidyOptions Settings = Configured.optionsFor(Work.File);
      const ClangTidyOptions::ArgList None;
      Units.push_back({Work, Side::Device,
                       Settings.ExtraArgsBefore.value_or(None),
                       Settings.ExtraArgs.value_or(None)});
    }
    std::vector<Analysis> Results = analyseUnits(Units);

    std::vector<Parse> HostUnits;
    std::vector<Analysis *> Halves;
    for (auto [Unit, Done] : llvm::zip(Units, Results))
      if (Unit.Work.Kind == SourceKind::Cuda && Done.SidesMayDiffer) {
        HostUnits.emplace_back(Unit).Seen = Side::Host;
        Halves.push_back(&Done);
      }
    for (auto [Device, Host] : llvm::zip(Halves, analyseUnits(HostUnits)))
      addSide(*Device, std::move(Host));

    Kept.prune();
    Shown.clear();
    if (Given.PrintsStatistics)
      printStatistics();
    return Results;
  }

private:
  static void addSide(Analysis &Both, Analysis Host) {
    if (Host.Error) {
      Both = std::move(Host);
      return;
    }
    llvm::move(Host.Findings, std::back_inserter(Both.Findings));
    llvm::move(Host.Units, std::back_inserter(Both.Units));
    llvm::move(Host.Files, std::back_inserter(Both.Files));
  }

  std::vector<Analysis> analyseUnits(ArrayRef<Parse> Units) {
    Shown.expect(Units.size());
    std::vector<Request> Requests(Units.size());
    std::vector<Request *> Misses;
    for (auto [Unit, Asked] : llvm::zip(Units, Requests)) {
      Asked.Unit = &Unit;
      if (!recall(Asked))
        Misses.push_back(&Asked);
    }
    if (Given.UsesPreambles && !Misses.empty()) {
      // Of all units, so that the lists are the same whichever have changed.
      const CommonHeaders Common(Units);
      for (Request *Asked : Misses)
        plan(*Asked, Common);
    }
    for (Request *Asked : Misses)
      advance(*Asked);
    Pool.finish();

    std::vector<Analysis> Results;
    Results.reserve(Requests.size());
    for (Request &Asked : Requests)
      Results.push_back(std::move(Asked.Result).value_or(Analysis()));
    return Results;
  }

  bool recall(Request &Asked) {
    const Job &Work = Asked.Unit->Work;
    std::vector<std::string> Parts = Asked.Unit->arguments();
    Parts.push_back(Work.Folder);
    Parts.push_back(configurationAsText(Configured.optionsFor(Work.File)));
    Parts.emplace_back(Given.UsesPreambles ? "shared" : "plain");
    Asked.Key = cacheKey(Parts);
    std::optional<Outcome> Old = Kept.loadRecord<Outcome>(Asked.Key);
    if (!Old || !Disk.stillHold(Old->Observed) ||
        (!Old->FootprintKey.empty() &&
         !Preambles.holds(Old->FootprintKey, Work)))
      return false;
    ++Recalled;
    finish(Asked, std::move(Old->Found));
    return true;
  }

  void plan(Request &Asked, const CommonHeaders &Common) {
    const Job &Work = Asked.Unit->Work;
    // Findings in system headers need those headers' text.
    if (Work.Kind == SourceKind::C ||
        Configured.optionsFor(Work.File).SystemHeaders.value_or(false))
      return;
    Asked.Choices = Common.choicesFor(*Asked.Unit);
    if (Asked.Choices.empty())
      return;
    // A later run will want the bare wrapper again, whatever its files are.
    const bool WillBeReused =
        Asked.Choices.front().empty() && !Given.CacheFolder.empty();
    Preambles.find(Asked.recipe()).Demand += WillBeReused ? 2 : 1;
  }

  /// Starts the parse, or the build that it has to wait for.
  void advance(Request &Asked) {
    if (Asked.Choices.empty())
      return start(Asked, nullptr);
    const Recipe Wanted = Asked.recipe();
    const PreambleLibrary::Shelf &Place = Preambles.find(Wanted);
    if (Place.HasFailed)
      return retreat(Asked, "the shared headers do not compile");
    if (!Place.Built) {
      if (Place.Demand < 2)
        return retreat(Asked, Asked.Setback);
      return Preambles.build(Wanted, [this, &Asked] { advance(Asked); });
    }
    if (!Preambles.holds(Place.FootprintKey, Asked.Unit->Work))
      return retreat(Asked, "a header of the project hides a system header");

    std::set<std::string> Missing = missingMacros(*Asked.Unit, *Place.Built);
    if (Missing.empty())
      return start(Asked, &Place);
    Asked.Setback =
        "system headers mention its macro '" + *Missing.begin() + "'";
    const size_t Known = Asked.Macros.size();
    Asked.Macros.merge(Missing);
    if (Asked.Macros.size() == Known)
      return retreat(Asked, Asked.Setback);
    ++Preambles.find(Asked.recipe()).Demand;
    advance(Asked);
  }

  void retreat(Request &Asked, std::string Why) {
    Asked.Setback = std::move(Why);
    Asked.Choices.erase(Asked.Choices.begin());
    if (!Asked.Choices.empty())
      ++Preambles.find(Asked.recipe()).Demand;
    advance(Asked);
  }

  void start(Request &Asked, const PreambleLibrary::Shelf *Place) {
    Pool.add({[this, &Asked, Place] {
                Outcome Done = analyse(
                    *Asked.Unit, Place ? Place->Built.get() : nullptr, Given);
                if (Place)
                  Done.FootprintKey = Place->FootprintKey;
                return serialize(Done);
              },
              [this, &Asked, Place](llvm::Expected<std::string> Output) {
                receive(Asked, Place != nullptr, std::move(Output));
              }});
  }

  void receive(Request &Asked, bool WasShared,
               llvm::Expected<std::string> Output) {
    std::string Bytes;
    Outcome Done;
    if (llvm::Error Problem = std::move(Output).moveInto(Bytes))
      Done.Found = Analysis::failure({{}, toString(std::move(Problem))});
    else if (!RecordReader(Bytes).read(Done))
      Done = {
          Analysis::failure({{}, "its analysis gave no result"}), {}, {}, {}};

    if (!Done.Mismatch.empty())
      return retreat(Asked, Done.Mismatch);
    // Only a plain parse can say that a file is wrong.
    if (WasShared && Done.Found.Error) {
      Asked.Setback = Done.Found.Error->Message;
      Asked.Choices.clear();
      return advance(Asked);
    }
    ++(WasShared ? Shared : Plain);
    if (!Asked.Setback.empty())
      Setbacks.insert(
          displayPath(Asked.Unit->Work.File) + ": note: " +
          (WasShared ? "shares fewer headers: " : "parsed in full: ") +
          Asked.Setback);
    // A crash observes nothing, and may not happen again.
    if (!Done.Observed.empty())
      Kept.store(Asked.Key, Bytes);
    finish(Asked, std::move(Done.Found));
  }

  void finish(Request &Asked, Analysis Found) {
    Asked.Result = std::move(Found);
    Shown.advance(Asked.Unit->Work.File);
  }

  void printStatistics() const {
    for (const std::string &Line : Setbacks)
      llvm::errs() << Line << '\n';
    llvm::errs() << "Analyses: " << Recalled << " cached, " << Shared
                 << " over a preamble, " << Plain
                 << " plain. Preambles built: " << Preambles.buildCount()
                 << ".\n";
  }

  const Options &Given;
  Configuration Configured;
  Cache Kept;
  Observer Disk;
  Workers Pool;
  PreambleLibrary Preambles;
  Progress Shown;
  unsigned Recalled = 0, Shared = 0, Plain = 0;
  std::set<std::string> Setbacks;
};

} // namespace

std::vector<Analysis> analyseAll(ArrayRef<Job> Jobs, const Options &Given) {
  return Analyser(Given).run(Jobs);
}

} // namespace clang::tidy::cuda::tool
