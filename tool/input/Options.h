#pragma once

#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace clang::tidy::cuda::tool {

enum class Action {
  Report,
  Fix,
  Diff,
  ExportDatabase,
  ListChecks,
  Explain,
  None
};

enum class Format { Text, Json, Sarif, GitHub };

struct Options {
  Action Requested = Action::Report;
  /// With `Fix` or `Diff`.
  bool Ports = false;
  bool UnsafeFixes = false, FixesErrors = false;
  /// Files and folders.
  std::vector<std::string> Inputs;
  /// What follows `--`, if it is there.
  std::optional<std::vector<std::string>> CompilerFlags;
  std::string Database, Root, CudaPath, Checks, VendorFolder, ExportedDatabase;
  std::vector<std::string> Excludes;
  /// Groups and checks; empty for all.
  std::vector<std::string> Only;
  std::string BuildCommand;
  /// How long the build may print nothing, in seconds; 0 for any time.
  unsigned BuildPatience = 0;
  unsigned Jobs = 1;
  /// For one parse, in seconds; 0 for none.
  unsigned Timeout = 0;

  Format Output = Format::Text;
  std::string ExplainedCheck, ExportedFixes;
  /// A git revision; empty to report on all lines.
  std::string Since;
  /// From 0.
  unsigned Shard = 0, ShardCount = 1;

  /// Empty if nothing is to be kept between runs.
  std::string CacheFolder;
  uint64_t CacheBytes = 0;
  bool UsesPreambles = true, IsVerbose = false;
  bool PrintsFacts = false, SkipsProofs = false;

  bool makesFixes() const {
    return Requested == Action::Fix || Requested == Action::Diff ||
           !ExportedFixes.empty();
  }
};

/// Answers `--help` itself, and exits after `--help-list` and `--version`.
llvm::Expected<Options> parseOptions(int Count, const char **Arguments);

} // namespace clang::tidy::cuda::tool
