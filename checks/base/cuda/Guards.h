// Whether a project already keeps some code from the toolkits that would reject
// it, by a test of the version, or as a branch for another vendor.

#pragma once

#include "checks/base/source/Conditions.h"

namespace clang::tidy::cuda {

/// The prelude defines it, and no build does. Code under it stays in sight of
/// the analysis, whichever toolkit that uses.
inline constexpr llvm::StringLiteral AnalysisMacro = "__CUDA_TIDY__";

/// The builds that lack something.
struct Removal {
  /// The first major version of CUDA without it.
  unsigned Version = 0;
  /// Only targets whose warps do not run in step lack it.
  bool NeedsLockstep = false;
};

/// No build that lacks it compiles `Use`.
bool isGuarded(Cursor Use, Removal Gone, const UnitText &Text);

/// The same for code that was not compiled, going by the macros' names too:
/// `MY_CUDA_VERSION` or `BUILD_FOR_ROCM`. An unknown condition also counts if
/// another of its branches spells `Replacement`.
bool looksGuarded(Cursor Use, Removal Gone, const UnitText &Text,
                  StringRef Replacement = {});

/// The values that toolkits give a macro, the oldest first. There are none if
/// every build with nvcc leaves it as it is. Nothing for a project's option.
std::optional<std::vector<int64_t>> toolchainValues(StringRef Name);

/// CUDA 11.8 skips `Use`, and a later toolkit may compile it.
bool isOnlyForNewToolkits(Cursor Use, const UnitText &Text);

} // namespace clang::tidy::cuda
