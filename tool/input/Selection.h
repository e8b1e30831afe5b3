// Decides which sources a run reads, and with what command.

#pragma once

#include "checks/base/cuda/Job.h"
#include "checks/base/source/FileStore.h"
#include "tool/input/Workspace.h"

namespace clang::tidy::cuda::tool {

/// A source that could not be analysed.
struct Failure {
  std::string File, Message;
};

struct Selection {
  Workspace Around;
  std::unique_ptr<IncludeGraph> Graph;
  /// Empty if none is used.
  std::string Database;
  /// In order of their files.
  std::vector<Job> Jobs;
  /// Sources that the database lacks, and whose flags are guessed.
  std::vector<std::string> Unlisted;
  std::vector<Failure> Failures;
};

llvm::Expected<Selection> selectSources(const Options &Opts, FileStore &Files);

} // namespace clang::tidy::cuda::tool
