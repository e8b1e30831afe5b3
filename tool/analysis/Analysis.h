// Runs the checks on one parse.

#ifndef CUDA_TIDY_TOOL_ANALYSIS_ANALYSIS_H
#define CUDA_TIDY_TOOL_ANALYSIS_ANALYSIS_H

#include "tool/Finding.h"
#include "tool/Options.h"
#include "tool/analysis/Parse.h"
#include "tool/preamble/Preamble.h"

namespace clang::tidy::cuda::tool {

struct Analysis {
  /// The first error, if the file does not parse. Nothing else is then set.
  std::optional<Note> Error;
  /// From every check but the texture rewrite, which is planned from `Units`.
  std::vector<Finding> Findings;
  std::vector<texture::UnitFacts> Units;
  /// Each file but the system's headers, with the hash of what was parsed.
  std::vector<std::pair<std::string, uint64_t>> Files;
  /// The other side could see other code.
  bool SidesMayDiffer = false;

  static Analysis failure(Note Why) { return {std::move(Why), {}, {}, {}}; }
  auto members() {
    return std::tie(Error, Findings, Units, Files, SidesMayDiffer);
  }
};

/// An analysis, with what it depends on. This is what the cache holds.
struct Outcome {
  Analysis Found;
  std::vector<Observation> Observed;
  /// The cache key of the preamble's footprint, if one was used.
  std::string FootprintKey;
  /// If set, the preamble does not suit the unit, and `Found` is void.
  std::string Mismatch;

  auto members() { return std::tie(Found, Observed, FootprintKey, Mismatch); }
};

/// `Shared` may be null. Clang may crash on its input, so call this in a
/// worker.
Outcome analyse(const Parse &Unit, const Preamble *Shared,
                const Options &Given);

} // namespace clang::tidy::cuda::tool

#endif
