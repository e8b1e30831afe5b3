// Reads `#if` conditions as other toolkits would, to leave alone what a project
// already keeps from the toolkits that lack it.

#ifndef CUDA_TIDY_CHECKS_REMOVED_VERSIONGUARDS_H
#define CUDA_TIDY_CHECKS_REMOVED_VERSIONGUARDS_H

#include "checks/removed/ProjectText.h"
#include "checks/removed/RemovedApis.h"

namespace clang::tidy::cuda {

/// No toolkit that lacks `Api` compiles `Use`.
bool isGuarded(Site Use, const RemovedApi &Api, const ProjectText &Project);

/// CUDA 11.8 skips `Use`, and a later toolkit may compile it.
bool isOnlyForNewToolkits(Site Use, const ProjectText &Project);

/// `Use` depends on a condition that cannot be worked out but looks like a
/// guard: it names a version, or another of its branches uses the replacement.
bool looksGuarded(Site Use, const RemovedApi &Api, const ProjectText &Project);

} // namespace clang::tidy::cuda

#endif
