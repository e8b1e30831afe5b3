// A module is a source that the driver loads, and that no program links. Its
// host finds its textures by name, so they must stay references.

#pragma once

#include "checks/texture/reference/plan/CallGraph.h"

namespace clang::tidy::cuda::texture {

struct Module {
  std::string MainFile;
  /// One for each side and configuration.
  std::vector<const UnitFacts *> Units;
  /// A command of nvcc compiles the file where it is. Otherwise a host may
  /// compile a copy of its text, with no way to a header.
  bool CanInclude = false;
};

/// Modules that share code, and so are fixed together.
using ModuleGroup = std::vector<Module>;

/// Those that can take the named form. The textures of the others are
/// restricted, since no other form would be found by name.
std::vector<ModuleGroup> findModules(ProjectFacts &Sources,
                                     const CallGraph &Graph,
                                     StringRef CheckName, Rewrite &Parts);

/// Gives the group its findings and their one fix, and takes its code out of
/// `Parts`.
std::vector<Finding> planNamedForm(ProjectFacts &Sources,
                                   const ModuleGroup &Group,
                                   StringRef CheckName, Rewrite &Parts);

/// The calls of the driver API that need a reference which no module has.
std::vector<Mention> findUnservedCalls(ProjectFacts &Sources);

} // namespace clang::tidy::cuda::texture
