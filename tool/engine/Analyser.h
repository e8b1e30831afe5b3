// Gets each analysis in the cheapest way that gives the same result: from this
// run's memory, from the cache, over a shared preamble, or by a plain parse.
#pragma once

#include "tool/engine/Analysis.h"
#include "tool/engine/Progress.h"
#include "tool/engine/preamble/Library.h"
#include "tool/input/Configuration.h"

namespace clang::tidy::cuda::tool {

using AnalysisPointer = std::shared_ptr<const Analysis>;

class Analyser {
public:
  Analyser(const Options &Opts, Configuration &Configured)
      : Opts(Opts), Configured(Configured), Store(Opts),
        Pool(Opts.Jobs, Opts.Timeout), Preambles(Store, Disk, Pool) {}

  /// Call it first, with all jobs of the run. Their preambles are then the
  /// same whichever of them are parsed.
  void expect(ArrayRef<Job> Jobs) { Expected = Jobs; }

  /// A parse of `Work` that reads `Edited` in place of those files.
  Parse parseOf(const Job &Work, Side Seen, const Texts &Edited);
  /// The results are in the order of `Tasks`.
  std::vector<AnalysisPointer> analyse(ArrayRef<Parse> Tasks);
  /// The same for jobs, with both sides where they may differ.
  std::vector<Analysis> analyseJobs(ArrayRef<Job> Jobs, const Texts &Edited);
  /// Ends the run.
  void finish();

private:
  struct Request;

  std::string keyOf(const Parse &Task);
  bool recall(Request &Asked);
  void plan(Request &Asked);
  void demandNext(const Request &Asked);
  void advance(Request &Asked);
  void retreat(Request &Asked, std::string Why);
  void start(Request &Asked, const PreambleLibrary::Shelf *Place);
  void receive(Request &Asked, bool WasShared,
               llvm::Expected<std::string> Output);
  void keep(const Request &Asked, Analysis Found);

  const Options &Opts;
  Configuration &Configured;
  Cache Store;
  Observer Disk;
  Workers Pool;
  PreambleLibrary Preambles;
  Progress Meter;
  std::vector<Job> Expected;
  std::optional<CommonHeaders> Common;
  std::map<std::string, AnalysisPointer> Results;
  unsigned Recalled = 0, Shared = 0, Plain = 0;
  std::set<std::string> Remarks;
};

} // namespace clang::tidy::cuda::tool
