// Runs the checks on one job.

#ifndef CUDA_TIDY_TOOL_ANALYSIS_ANALYSIS_H
#define CUDA_TIDY_TOOL_ANALYSIS_ANALYSIS_H

#include "tool/Finding.h"
#include "tool/Options.h"
#include "tool/input/Job.h"

namespace clang::tidy::cuda::tool {

struct Analysis {
  /// The first error, if the file does not parse. Nothing else is then set.
  std::optional<Note> Error;
  /// From every check but the texture rewrite, which is planned from `Units`.
  std::vector<Finding> Findings;
  std::vector<texture::UnitFacts> Units;
  /// Each file but the system's headers, with the hash of what was parsed.
  std::vector<std::pair<std::string, uint64_t>> Files;

  auto members() { return std::tie(Error, Findings, Units, Files); }
};

/// Clang may crash on its input, so call this in a worker.
Analysis analyse(const Job &Work, const Options &Given);

} // namespace clang::tidy::cuda::tool

#endif
