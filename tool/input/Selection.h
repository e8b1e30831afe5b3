// Decides which sources a run reads, and with what command.

#ifndef CUDA_TIDY_TOOL_INPUT_SELECTION_H
#define CUDA_TIDY_TOOL_INPUT_SELECTION_H

#include "tool/input/FileStore.h"
#include "tool/input/Job.h"
#include "tool/input/Workspace.h"

namespace clang::tidy::cuda::tool {

/// A source that could not be analysed.
struct Failure {
  std::string File, Message;
};

struct Selection {
  Workspace Project;
  /// Empty if none is used.
  std::string Database;
  /// In order of their files.
  std::vector<Job> Jobs;
  /// Sources that the database lacks, and whose flags are guessed.
  std::vector<std::string> Unlisted;
  std::vector<Failure> Failures;
};

llvm::Expected<Selection> selectSources(const Options &Given, FileStore &Files);

} // namespace clang::tidy::cuda::tool

#endif
