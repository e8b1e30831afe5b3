// Everything that a run finds in a project, merged and planned.

#ifndef CUDA_TIDY_TOOL_ANALYSIS_SURVEY_H
#define CUDA_TIDY_TOOL_ANALYSIS_SURVEY_H

#include "tool/Finding.h"
#include "tool/input/Selection.h"
#include <map>

namespace clang::tidy::cuda::tool {

struct UnparsedFile {
  std::string File;
  Note FirstError;
};

struct Survey {
  /// In order of place, each once however many files include it.
  std::vector<Finding> Findings;
  /// The fix of all findings that are `IsInRewrite`.
  Fix Rewrite;
  /// Its parts, each of which can be applied alone.
  std::map<unsigned, Fix> RewriteParts;
  unsigned ParameterTextures = 0, SlotTextures = 0;
  std::vector<UnparsedFile> Unparsed;
  size_t FileCount = 0;

  const Fix &editsOf(const Finding &One) const {
    return One.IsInRewrite ? RewriteParts.at(One.RewritePart) : One.Edits;
  }
};

llvm::Expected<Survey> surveyProject(const Selection &Selected,
                                     const Options &Given, FileStore &Files);

} // namespace clang::tidy::cuda::tool

#endif
