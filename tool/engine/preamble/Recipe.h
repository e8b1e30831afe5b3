// Decides which units can share a preamble, and what goes into it.

#pragma once

#include "tool/engine/Parse.h"
#include "tool/engine/preamble/Preamble.h"
#include <map>

namespace clang::tidy::cuda::tool {

struct Recipe {
  /// A unit's parse, less all that is the project's own.
  Parse Shared;
  std::vector<std::string> Headers;
  /// A header is left out if one of these would change what it includes. This
  /// only saves time, so it is no part of the key.
  std::vector<std::string> ProjectFolders;

  std::string key() const;
};

/// Leaves out the macros that look like the project's, but for `Needed`.
Recipe recipeFor(const Parse &Unit, const std::set<std::string> &Needed);

/// The macros of `Unit` that `Built` mentions, and was built without.
std::set<std::string> missingMacros(const Parse &Unit, const Contents &Built);

/// Whether a search folder of the project has a header that `Basis` sought.
bool isShadowed(const Footprint &Basis, llvm::StringRef Folder, Observer &Disk);

/// The search folders that a recipe leaves out.
std::vector<std::string> projectFolders(const Job &Work);

/// Knows the system headers that units with the same flags have in common.
class CommonHeaders {
public:
  explicit CommonHeaders(llvm::ArrayRef<Parse> Units);

  /// The lists to try for one of the units, the longest first.
  std::vector<std::vector<std::string>> choicesFor(const Parse &Unit) const;

private:
  /// By the key of the bare recipe, and whether the units use Thrust or CUB.
  std::map<std::pair<std::string, bool>, std::vector<std::string>> Lists;
};

} // namespace clang::tidy::cuda::tool
