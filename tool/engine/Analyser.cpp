#include "tool/engine/Analyser.h"
#include "checks/base/source/Paths.h"
#include "tool/engine/Progress.h"
#include "tool/engine/preamble/Library.h"
#include "tool/input/Configuration.h"

namespace clang::tidy::cuda::tool {
namespace {

/// A parse on its way to a result.
struct Request {
  const Parse *Task = nullptr;
  std::string Key;
  /// The header lists that are still to be tried, and the project's macros that
  /// have turned out to matter to them.
  std::vector<std::vector<std::string>> Choices;
  std::set<std::string> Macros;
  /// Why the last choice was given up.
  std::string Setback;
  std::optional<Analysis> Result;

  Recipe recipe() const {
    Recipe Next = recipeFor(*Task, Macros);
    Next.Headers = Choices.front();
    return Next;
  }
};

class Analyser {
public:
  explicit Analyser(const Options &Opts)
      : Opts(Opts), Configured(Opts), Store(Opts), Pool(Opts.Jobs),
        Preambles(Store, Disk, Pool) {}

  std::vector<Analysis> run(ArrayRef<Job> Jobs) {
    std::vector<Parse> Tasks;
    for (const Job &Work : Jobs) {
      const ClangTidyOptions Settings = Configured.optionsFor(Work.File);
      const ClangTidyOptions::ArgList None;
      Tasks.push_back({Work, Side::Device,
                       Settings.ExtraArgsBefore.value_or(None),
                       Settings.ExtraArgs.value_or(None)});
    }
    std::vector<Analysis> Results = analyseTasks(Tasks);

    std::vector<Parse> HostTasks;
    std::vector<Analysis *> Halves;
    for (auto [Task, Done] : llvm::zip(Tasks, Results))
      if (Task.Work.Kind == SourceKind::Cuda && Done.SidesMayDiffer) {
        HostTasks.emplace_back(Task).Seen = Side::Host;
        Halves.push_back(&Done);
      }
    for (auto [Device, Host] : llvm::zip(Halves, analyseTasks(HostTasks)))
      addSide(*Device, std::move(Host));

    Store.prune();
    Meter.clear();
    if (Opts.PrintsStatistics)
      printStatistics();
    return Results;
  }

private:
  static void addSide(Analysis &Both, Analysis Host) {
    if (Host.Error) {
      Both = std::move(Host);
      return;
    }
    llvm::move(Host.Units, std::back_inserter(Both.Units));
  }

  std::vector<Analysis> analyseTasks(ArrayRef<Parse> Tasks) {
    Meter.expect(Tasks.size());
    std::vector<Request> Requests(Tasks.size());
    std::vector<Request *> Misses;
    for (auto [Task, Asked] : llvm::zip(Tasks, Requests)) {
      Asked.Task = &Task;
      if (!recall(Asked))
        Misses.push_back(&Asked);
    }
    if (Opts.UsesPreambles && !Misses.empty()) {
      // Of all units, so that the lists are the same whichever have changed.
      const CommonHeaders Common(Tasks);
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
    const Job &Work = Asked.Task->Work;
    std::vector<std::string> Parts = Asked.Task->arguments();
    Parts.push_back(Work.Folder);
    Parts.push_back(configurationAsText(Configured.optionsFor(Work.File)));
    Parts.emplace_back(Opts.UsesPreambles ? "shared" : "plain");
    Asked.Key = cacheKey(Parts);
    std::optional<Outcome> Old = Store.loadRecord<Outcome>(Asked.Key);
    if (!Old || !Disk.stillHold(Old->Observed) ||
        (!Old->FootprintKey.empty() &&
         !Preambles.holds(Old->FootprintKey, Work)))
      return false;
    ++Recalled;
    finish(Asked, std::move(Old->Found));
    return true;
  }

  void plan(Request &Asked, const CommonHeaders &Common) {
    const Job &Work = Asked.Task->Work;
    // Findings in system headers need those headers' text.
    if (Work.Kind == SourceKind::C ||
        Configured.optionsFor(Work.File).SystemHeaders.value_or(false))
      return;
    Asked.Choices = Common.choicesFor(*Asked.Task);
    if (Asked.Choices.empty())
      return;
    // A later run will want the bare wrapper again, whatever its files are.
    const bool WillBeReused =
        Asked.Choices.front().empty() && !Opts.CacheFolder.empty();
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
    if (!Preambles.holds(Place.FootprintKey, Asked.Task->Work))
      return retreat(Asked, "a header of the project hides a system header");

    std::set<std::string> Missing = missingMacros(*Asked.Task, *Place.Built);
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
                Outcome Done =
                    analyse(*Asked.Task, Place ? Place->Built.get() : nullptr,
                            Configured.optionsFor(Asked.Task->Work.File));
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
      Done.Found = {Note{{}, toString(std::move(Problem))}};
    else if (!RecordReader(Bytes).read(Done))
      Done = {{Note{{}, "its analysis gave no result"}}, {}, {}, {}};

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
          displayPath(Asked.Task->Work.File) + ": note: " +
          (WasShared ? "shares fewer headers: " : "parsed in full: ") +
          Asked.Setback);
    // A crash observes nothing, and may not happen again.
    if (!Done.Observed.empty())
      Store.store(Asked.Key, Bytes);
    finish(Asked, std::move(Done.Found));
  }

  void finish(Request &Asked, Analysis Found) {
    Asked.Result = std::move(Found);
    Meter.advance(Asked.Task->Work.File);
  }

  void printStatistics() const {
    for (const std::string &Line : Setbacks)
      llvm::errs() << Line << '\n';
    llvm::errs() << "Analyses: " << Recalled << " cached, " << Shared
                 << " over a preamble, " << Plain
                 << " plain. Preambles built: " << Preambles.buildCount()
                 << ".\n";
  }

  const Options &Opts;
  Configuration Configured;
  Cache Store;
  Observer Disk;
  Workers Pool;
  PreambleLibrary Preambles;
  Progress Meter;
  unsigned Recalled = 0, Shared = 0, Plain = 0;
  std::set<std::string> Setbacks;
};

} // namespace

std::vector<Analysis> analyseAll(ArrayRef<Job> Jobs, const Options &Opts) {
  return Analyser(Opts).run(Jobs);
}

} // namespace clang::tidy::cuda::tool
