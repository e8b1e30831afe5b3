// Gives a source its commands: the database's, or else a guess.
#pragma once

#include "checks/base/cuda/Job.h"
#include "tool/input/Database.h"
#include "clang/Tooling/CompilationDatabase.h"
#include <map>

namespace clang::tidy::cuda::tool {

class JobMaker {
public:
  /// It refers to `Opts` and `Graph`.
  JobMaker(const Options &Opts, std::vector<DatabaseEntry> Entries,
           IncludeGraph &Graph)
      : Entries(std::move(Entries)), Opts(Opts), Graph(Graph) {}

  const std::vector<DatabaseEntry> Entries;
  /// Where the includes that the fixes add are found, if not as usual.
  SearchPath RuntimeFolders;

  /// Fills in the file, the folder and the command.
  static llvm::Error read(const DatabaseEntry &Entry, Job &Work);
  /// Fills in the rest, and returns what `Work` includes.
  llvm::Expected<IncludeClosure> complete(Job &Work);
  /// For a source that the database lacks.
  llvm::Expected<IncludeClosure> guess(const std::string &File, Job &Work);
  /// Those that can be made for a source, whether or not the run has it.
  std::vector<Job> jobsFor(const std::string &File);

private:
  CompilerCommand borrowCommand(const std::string &File);

  const Options &Opts;
  IncludeGraph &Graph;
  std::map<std::pair<std::string, std::string>, Toolkit> Toolkits;
  std::unique_ptr<tooling::CompilationDatabase> Neighbours;
};

} // namespace clang::tidy::cuda::tool
