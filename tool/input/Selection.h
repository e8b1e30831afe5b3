// Decides which sources a run reads, and with what command.

#pragma once

#include "checks/base/source/FileStore.h"
#include "tool/input/JobMaker.h"
#include "tool/input/Omissions.h"

namespace clang::tidy::cuda::tool {

/// A source that could not be analysed.
struct Failure {
  std::string File, Message;
};

struct Selection {
  Workspace Around;
  std::shared_ptr<FileStore> Files = std::make_shared<FileStore>();
  std::shared_ptr<IncludeGraph> Graph = std::make_shared<IncludeGraph>(*Files);
  std::unique_ptr<JobMaker> Commands;
  /// Empty if none is used.
  std::string Database;
  /// In order of their files.
  std::vector<Job> Jobs;
  /// Sources that the database lacks, and whose flags are guessed.
  std::vector<std::string> Unlisted;
  std::vector<Failure> Failures;
  std::vector<Omission> Omissions;
};

llvm::Expected<Selection> selectSources(const Options &Opts);

} // namespace clang::tidy::cuda::tool
