// One runner's part of a report. Each file is reported by exactly one shard,
// which also analyses the other shards' sources that can bear on that file.

#pragma once

#include "checks/base/source/FileStore.h"
#include "tool/engine/Analyser.h"

namespace clang::tidy::cuda::tool {

struct Shard {
  /// Its own jobs and those that it had to consult, in order, and the results.
  std::vector<Job> Jobs;
  std::vector<Analysis> Results;
  /// Its own main files.
  std::set<std::string> Sources;
  /// The files whose findings it reports. Those elsewhere may be incomplete.
  std::set<std::string> Reported;
};

/// `Jobs` are in order of their files.
Shard analyseShard(llvm::ArrayRef<Job> Jobs, const Options &Opts,
                   Analyser &Parser, FileStore &Files);

} // namespace clang::tidy::cuda::tool
