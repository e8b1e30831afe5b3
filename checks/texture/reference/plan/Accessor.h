// A launch in another file, or above the texture's declaration, cannot name it.
// It then calls a function that stands beside the kernel and returns the
// object.

#pragma once

#include "checks/texture/reference/plan/CallGraph.h"

namespace clang::tidy::cuda::texture {

struct Accessor {
  /// It is in the kernel's namespace.
  std::string Name;
  /// Its definition, and a declaration after each of the kernel's.
  std::vector<Edit> Edits;
};

/// Nothing if some
/// declaration of the kernel is not plain enough to be followed.
std::optional<Accessor> planAccessor(ProjectFacts &Sources,
                                     const CallGraph &Graph,
                                     const GraphFunction &Launched,
                                     const Texture &One);

} // namespace clang::tidy::cuda::texture
