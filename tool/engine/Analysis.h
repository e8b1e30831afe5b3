// Runs the checks on one parse.

#pragma once

#include "checks/base/check/Unit.h"
#include "tool/engine/Meanings.h"
#include "tool/engine/Parse.h"
#include "tool/engine/preamble/Preamble.h"

namespace clang::tidy::cuda::tool {

struct Analysis {
  /// The first error, if the file does not parse. There are then no units,
  /// unless the parse was to go past errors.
  std::optional<Note> Error;
  /// One for each side that was parsed.
  std::vector<UnitRecord> Units = {};
  /// In spite of the error: all but the bodies that have errors.
  std::vector<UnitRecord> Rest = {};
  /// The other side could see other code.
  bool SidesMayDiffer = false;

  /// Of a thorough parse that came to its end, with or without errors.
  std::optional<Meanings> Meant = {};

  CUDA_TIDY_FIELDS(Error, Units, Rest, SidesMayDiffer, Meant)
};

/// An analysis, with what it depends on. This is what the cache holds.
struct Outcome {
  Analysis Found;
  std::vector<Observation> Observed;
  /// The cache key of the preamble's footprint, if one was used.
  std::string FootprintKey;
  /// If set, the preamble does not suit the unit, and `Found` is void.
  std::string Mismatch;

  CUDA_TIDY_FIELDS(Found, Observed, FootprintKey, Mismatch)
};

/// `Shared` may be null. Clang may crash on its input, so call this in a
/// worker.
Outcome runChecks(const Parse &Task, const Preamble *Shared,
                  const ClangTidyOptions &Settings);

} // namespace clang::tidy::cuda::tool
