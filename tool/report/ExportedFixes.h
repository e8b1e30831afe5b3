#pragma once

#include "checks/base/edit/ChangeSet.h"
#include "tool/engine/Survey.h"

namespace clang::tidy::cuda::tool {

/// Writes clang-tidy's YAML to `Path`, or to the standard output for `-`. From
/// it `clang-apply-replacements` makes exactly `Changes`.
llvm::Error exportFixes(const Survey &Found, llvm::ArrayRef<FileChange> Changes,
                        llvm::StringRef Path);

} // namespace clang::tidy::cuda::tool
