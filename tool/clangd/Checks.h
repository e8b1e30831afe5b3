// Sets our checks up for clangd.

#pragma once

#include "checks/base/check/Project.h"

namespace clang::tidy::cuda::editor {

inline bool isOurs(StringRef Check) { return Check.starts_with("cuda-"); }

/// Shows the checks the project around the open file, as `cuda-tidy FILE` does.
void findProject(ProjectInput &Input, IncludeGraph &Graph);

/// Turns on the checks that cuda-tidy would run on `File`.
void enableChecks(ClangTidyOptions &Options, StringRef File);

} // namespace clang::tidy::cuda::editor
