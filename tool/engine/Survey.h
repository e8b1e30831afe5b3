// Everything that a run finds in a project.

#pragma once

#include "checks/base/edit/ChangeSet.h"
#include "tool/input/Selection.h"

namespace clang::tidy::cuda::tool {

struct UnparsedFile {
  std::string File;
  Note FirstError;
};

struct Survey {
  /// In order of place, each once however many files include it.
  std::vector<Finding> Findings;
  /// For the `#include` lines of their fixes.
  IncludePlacer Includes;
  std::vector<UnparsedFile> Unparsed;
  size_t FileCount = 0;
};

/// The result refers to the arguments.
llvm::Expected<Survey> surveyProject(const Selection &Selected,
                                     const Options &Opts, FileStore &Files);

} // namespace clang::tidy::cuda::tool
