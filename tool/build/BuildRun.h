// The two runs of the command that `--build` gives.

#pragma once

#include "checks/base/edit/ChangeSet.h"
#include "tool/build/Supervisor.h"
#include "tool/input/Database.h"

namespace clang::tidy::cuda::tool {

struct BuildOutcome {
  int ExitCode = 0;
  /// Why it was not run to its end, if it was not.
  std::string Problem;
  /// What it printed.
  std::string Output;
  BuildRecord Record;

  bool hasPassed() const { return ExitCode == 0 && Problem.empty(); }

  CUDA_TIDY_FIELDS(ExitCode, Problem, Output, Record)
};

/// A recorded run. What it made stays until this is destroyed, since a parse
/// needs the generated headers; then all that it changed is put back.
struct LearningRun {
  BuildOutcome Outcome;
  std::unique_ptr<Supervisor> Keeper;
};

/// The build sees the files as `Trial` would leave them. `Project` has the
/// folders in which it may copy stand-ins.
Expected<LearningRun> learnFromBuild(const Options &Opts,
                                     ArrayRef<FileChange> Trial,
                                     const std::vector<std::string> &Project);

/// A plain run.
Expected<BuildOutcome> runBuild(const Options &Opts);

} // namespace clang::tidy::cuda::tool
