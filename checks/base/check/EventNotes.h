// Reports on two events of a trace that lack a barrier between them.

#pragma once

#include "checks/base/check/Unit.h"
#include "checks/base/flow/trace/Trace.h"

namespace clang::tidy::cuda {

/// Where `One` is, in the innermost function that is running for both.
inline SourceLocation placeBeside(const Event &One, const Event &Other) {
  return One.placeIn(commonCall(*One.In, *Other.In));
}

/// Notes `One` at `Call`, and also where it is in the callee.
void noteEvent(Draft &Found, const Event &One, SourceLocation Call,
               const Twine &Text);

/// Notes the barrier that is missing, with a fix if there is a place before
/// `Later` and after `Earlier` that all threads pass. Returns whether it found
/// the place.
bool suggestBarrier(Draft &Found, const Event &Earlier, const Event &Later,
                    Unit &Code);

} // namespace clang::tidy::cuda
