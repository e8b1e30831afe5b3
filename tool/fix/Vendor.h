#pragma once

#include "checks/base/edit/ChangeSet.h"
#include "tool/input/Selection.h"

namespace clang::tidy::cuda::tool {

/// If the run is to copy the runtime and something includes it: adds the copy
/// to `Changes`, and points their includes at it by relative paths. Returns its
/// folder, which is named `cufetch`, or else nothing.
llvm::Expected<std::string> vendorRuntime(const Selection &Selected,
                                          ArrayRef<Job> Jobs,
                                          const Options &Opts,
                                          std::vector<FileChange> &Changes);

} // namespace clang::tidy::cuda::tool
