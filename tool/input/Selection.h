// Decides which sources a run reads, and with what command.

#pragma once

#include "checks/base/source/FileStore.h"
#include "tool/input/JobMaker.h"
#include "tool/input/Omissions.h"
#include "tool/input/RuntimeCopy.h"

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
  std::vector<UnreadTarget> UnreadTargets;
  std::vector<Failure> Failures;
  std::vector<Omission> Omissions;
  /// The folders that the run is about.
  std::vector<std::string> Folders;
  /// Where `--vendor` says or, in a port, the copy that is there already.
  RuntimeCopy Runtime;

  /// In order.
  std::vector<std::string> BuildFiles;
  std::vector<LinkedBinary> Binaries;
  /// Of the toolkit that builds the project.
  unsigned ToolkitVersion = 0;
  /// A build file has changed since the database was written.
  bool IsDatabaseStale = false;
};

/// `Learned` is null unless the build has been run.
llvm::Expected<Selection> selectSources(const Options &Opts,
                                        const BuildRecord *Learned = nullptr);

} // namespace clang::tidy::cuda::tool
