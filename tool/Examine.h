// What a run does with a project: report on it, fix it, or port it.

#pragma once

#include "tool/report/Summary.h"

namespace clang::tidy::cuda::tool {

llvm::Expected<ExitCode> examineProject(const Options &Opts);

} // namespace clang::tidy::cuda::tool
