// Gives a source its commands: the database's, or else a guess.
#pragma once

#include "checks/base/cuda/Job.h"
#include "tool/input/Database.h"
#include "clang/Tooling/CompilationDatabase.h"
#include <map>

namespace clang::tidy::cuda::tool {

struct UnreadTarget {
  /// The file that has such code.
  std::string File;
  DeviceTarget Target;
  enum { NotReadable, NoneAsked, NotAsked } Why;
};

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
  /// `Work` for each of its command's targets that selects other code.
  std::vector<Job> forEachTarget(const Job &Work);
  /// A target under which `Work` has code that none of those reads.
  std::optional<UnreadTarget> findUnreadTarget(const Job &Work);
  /// Those that can be made for a source, whether or not the run has it.
  std::vector<Job> jobsFor(const std::string &File);

private:
  CompilerCommand borrowCommand(const std::string &File);
  TargetTests targetTestsOf(const Job &Work);

  const Options &Opts;
  IncludeGraph &Graph;
  std::map<std::pair<std::string, std::string>, Toolkit> Toolkits;
  std::unique_ptr<tooling::CompilationDatabase> Neighbours;
  llvm::StringMap<TargetTests> TestsByFile;
};

} // namespace clang::tidy::cuda::tool
