#include "tool/engine/Analyser.h"
#include "checks/base/source/Paths.h"

namespace clang::tidy::cuda::tool {

/// A parse on its way to a result.
struct Analyser::Request {
  const Parse *Task = nullptr;
  std::string Key;
  /// The header lists that are still to be tried, and the project's macros that
  /// have turned out to matter to them.
  std::vector<std::vector<std::string>> Choices = {};
  std::set<std::string> Macros = {};
  /// Why the last choice was given up.
  std::string Obstacle = {};

  Recipe recipe() const {
    Recipe Next = recipeFor(*Task, Macros);
    Next.Headers = Choices.front();
    return Next;
  }
};

Parse Analyser::parseOf(const Job &Work, Side Seen, const Texts &Edited) {
  const ClangTidyOptions Settings = Configured.optionsFor(Work.File);
  const ClangTidyOptions::ArgList None;
  Parse Task{Work, Seen, Settings.ExtraArgsBefore.value_or(None),
             Settings.ExtraArgs.value_or(None),
             Opts.makesFixes() || Opts.FixesErrors};
  Task.GoesPastErrors = Opts.FixesErrors;
  for (const auto &Text : Edited)
    if (Work.mayRead(Text.first))
      Task.Replaced.insert(Text);
  return Task;
}

std::vector<Analysis> Analyser::analyseJobs(ArrayRef<Job> Jobs,
                                            const Texts &Edited) {
  std::vector<Parse> Tasks, HostTasks;
  for (const Job &Work : Jobs)
    Tasks.push_back(parseOf(Work, Side::Device, Edited));
  std::vector<Analysis> Both;
  std::vector<size_t> Halves;
  for (const auto &[Task, Done] : llvm::zip(Tasks, analyse(Tasks))) {
    if (Task.Work.Kind == SourceKind::Cuda && Done->SidesMayDiffer &&
        (!Done->Error || !Done->Units.empty())) {
      HostTasks.emplace_back(Task).Seen = Side::Host;
      Halves.push_back(Both.size());
    }
    Both.push_back({Done->Error, Done->Units, Done->Rest});
  }
  for (const auto &[Index, Host] : llvm::zip(Halves, analyse(HostTasks))) {
    if (!Both[Index].Error)
      Both[Index].Error = Host->Error;
    if (Host->Units.empty())
      Both[Index].Rest = std::exchange(Both[Index].Units, {});
    llvm::append_range(Both[Index].Rest, Host->Rest);
    llvm::append_range(Both[Index].Units, Host->Units);
  }
  return Both;
}

std::vector<AnalysisPointer> Analyser::analyse(ArrayRef<Parse> Tasks) {
  std::vector<std::string> Keys;
  std::deque<Request> Misses;
  for (const Parse &Task : Tasks) {
    Request Asked{&Task, Keys.emplace_back(keyOf(Task))};
    if (Results.try_emplace(Asked.Key).second && !recall(Asked))
      Misses.push_back(std::move(Asked));
  }
  Meter.expect(Misses.size());
  if (Opts.UsesPreambles)
    for (Request &Asked : Misses)
      plan(Asked);
  for (Request &Asked : Misses)
    advance(Asked);
  Pool.finish();
  if (!Misses.empty())
    Meter.clear();
  const auto Found = llvm::map_range(
      Keys, [&](const std::string &Key) { return Results.at(Key); });
  return {Found.begin(), Found.end()};
}

std::string Analyser::keyOf(const Parse &Task) {
  std::vector<std::string> Parts = Task.arguments();
  Parts.push_back(Task.Work.Folder);
  Parts.push_back(Task.Definitions);
  Parts.push_back(configurationAsText(Configured.optionsFor(Task.Work.File)));
  Parts.emplace_back(Opts.UsesPreambles ? "shared" : "plain");
  Parts.emplace_back(Task.GoesPastErrors ? "past errors" : "");
  Parts.emplace_back(Task.Work.targets().empty() ? "no target" : "");
  for (const auto &[Spelling, Meant] : Task.Work.Respellings)
    Parts.insert(Parts.end(), {Spelling, Meant});
  for (const auto &[Path, Text] : Task.Replaced)
    Parts.insert(Parts.end(), {Path, *Text});
  return cacheKey(Parts);
}

bool Analyser::recall(Request &Asked) {
  std::optional<Outcome> Old = Store.loadRecord<Outcome>(Asked.Key);
  if (!Old || !Disk.stillHold(Old->Observed) ||
      (!Old->FootprintKey.empty() &&
       !Preambles.holds(Old->FootprintKey, Asked.Task->Work)))
    return false;
  ++Recalled;
  keep(Asked, std::move(Old->Found));
  return true;
}

void Analyser::plan(Request &Asked) {
  const Job &Work = Asked.Task->Work;
  // Findings in system headers need those headers' text.
  if (Work.Kind == SourceKind::C ||
      Configured.optionsFor(Work.File).SystemHeaders.value_or(false))
    return;
  if (!Common) {
    std::vector<Parse> All;
    for (const Job &Other : Expected) {
      All.push_back(parseOf(Other, Side::Device, {}));
      if (Other.Kind == SourceKind::Cuda)
        All.push_back(parseOf(Other, Side::Host, {}));
    }
    Common.emplace(All);
  }
  Asked.Choices = Common->choicesFor(*Asked.Task);
  demandNext(Asked);
}

void Analyser::demandNext(const Request &Asked) {
  if (Asked.Choices.empty())
    return;
  // A later run will want the bare wrapper again, whatever its files are.
  const bool WillBeReused =
      Asked.Choices.front().empty() && !Opts.CacheFolder.empty();
  Preambles.find(Asked.recipe()).Demand += WillBeReused ? 2 : 1;
}

/// Starts the parse, or the build that it has to wait for.
void Analyser::advance(Request &Asked) {
  if (Asked.Choices.empty())
    return start(Asked, nullptr);
  const Recipe Wanted = Asked.recipe();
  const PreambleLibrary::Shelf &Place = Preambles.find(Wanted);
  if (Place.HasFailed)
    return retreat(Asked, "the shared headers do not compile");
  if (!Place.Built) {
    if (Place.Demand < 2)
      return retreat(Asked, Asked.Obstacle);
    return Preambles.build(Wanted, [this, &Asked] { advance(Asked); });
  }
  if (!Preambles.holds(Place.FootprintKey, Asked.Task->Work))
    return retreat(Asked, "a header of the project hides a system header");
  std::set<std::string> Missing = missingMacros(*Asked.Task, *Place.Built);
  if (Missing.empty())
    return start(Asked, &Place);
  Asked.Obstacle =
      "system headers mention its macro '" + *Missing.begin() + "'";
  const size_t Known = Asked.Macros.size();
  Asked.Macros.merge(Missing);
  if (Asked.Macros.size() == Known)
    return retreat(Asked, Asked.Obstacle);
  ++Preambles.find(Asked.recipe()).Demand;
  advance(Asked);
}

void Analyser::retreat(Request &Asked, std::string Why) {
  Asked.Obstacle = std::move(Why);
  Asked.Choices.erase(Asked.Choices.begin());
  demandNext(Asked);
  advance(Asked);
}

void Analyser::start(Request &Asked, const PreambleLibrary::Shelf *Place) {
  const std::string &File = Asked.Task->Work.File;
  Pool.add({[this, &Asked, &File, Place] {
              Outcome Done =
                  runChecks(*Asked.Task, Place ? Place->Built.get() : nullptr,
                            Configured.optionsFor(File));
              if (Place)
                Done.FootprintKey = Place->FootprintKey;
              return serialize(Done);
            },
            [this, &Asked, Place](llvm::Expected<std::string> Output) {
              receive(Asked, Place != nullptr, std::move(Output));
            },
            displayPath(File)});
}

void Analyser::receive(Request &Asked, bool WasShared,
                       llvm::Expected<std::string> Output) {
  std::string Bytes;
  Outcome Done;
  if (llvm::Error Problem = std::move(Output).moveInto(Bytes)) {
    WasShared &= !Problem.isA<TimedOut>();
    Done.Found = {Note{{}, toString(std::move(Problem))}};
  } else if (!RecordReader(Bytes).read(Done)) {
    Done = {{Note{{}, "its analysis gave no result"}}, {}, {}, {}};
  }
  if (!Done.Mismatch.empty())
    return retreat(Asked, Done.Mismatch);
  // Only a plain parse can say that a file is wrong.
  if (WasShared && Done.Found.Error &&
      !(Asked.Task->ExpectsErrors && Done.Found.Meant)) {
    const Note &Error = *Done.Found.Error;
    Asked.Obstacle =
        Error.Message +
        (Error.Where.isValid() ? ", in " + displayPath(Error.Where.File) : "");
    Asked.Choices.clear();
    return advance(Asked);
  }
  ++(WasShared ? Shared : Plain);
  if (!Asked.Obstacle.empty() && Asked.Task->Replaced.empty())
    Remarks.insert(displayPath(Asked.Task->Work.File) + ": note: " +
                   (WasShared ? "shares fewer headers: " : "parsed in full: ") +
                   Asked.Obstacle);
  // A crash observes nothing, and may not happen again.
  if (!Done.Observed.empty())
    Store.store(Asked.Key, Bytes);
  keep(Asked, std::move(Done.Found));
  Meter.advance(Asked.Task->Work.File);
}

void Analyser::keep(const Request &Asked, Analysis Found) {
  Results[Asked.Key] = std::make_shared<const Analysis>(std::move(Found));
}

void Analyser::finish() {
  Store.prune();
  if (!Opts.IsVerbose)
    return;
  for (const std::string &Line : Remarks)
    llvm::errs() << Line << '\n';
  llvm::errs() << "Analyses: " << Recalled << " cached, " << Shared
               << " over a preamble, " << Plain
               << " plain. Preambles built: " << Preambles.buildCount()
               << ".\n";
}

} // namespace clang::tidy::cuda::tool
