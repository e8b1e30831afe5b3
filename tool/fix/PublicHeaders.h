// A header that is installed leaves the copy of the runtime behind.

#pragma once

#include "checks/base/build/Build.h"
#include "tool/input/Selection.h"

namespace clang::tidy::cuda::tool {

/// One for each public header among the files of `Includes`, which lead to the
/// folder `Copy` by relative paths.
std::vector<FileWarning> warnOfPublicHeaders(ArrayRef<Edit> Includes,
                                             StringRef Copy,
                                             const Selection &Selected,
                                             const Build &Files);

} // namespace clang::tidy::cuda::tool
