// Reads and writes compile_commands.json.

#pragma once

#include "checks/base/build/Build.h"
#include "checks/base/cuda/Job.h"
#include "tool/input/Options.h"

namespace clang::tidy::cuda::tool {

struct DatabaseEntry {
  std::string File, Folder;
  std::vector<std::string> Arguments;

  CUDA_TIDY_FIELDS(File, Folder, Arguments)
};

/// What a run of the build has shown. It stands in for a database.
struct BuildRecord {
  std::vector<DatabaseEntry> Entries;
  std::vector<LinkedBinary> Binaries;
  std::vector<std::string> MadeFiles, ReadBuildFiles;

  CUDA_TIDY_FIELDS(Entries, Binaries, MadeFiles, ReadBuildFiles)
};

/// The one that `-p` names, or else the nearest to the inputs; empty if there
/// is none, or if flags were given instead.
llvm::Expected<std::string> findDatabase(const Options &Opts);

llvm::Expected<std::vector<DatabaseEntry>>
readDatabase(const std::string &Path);

/// Writes the jobs as clang commands. `Target` is a file, a folder or `-`.
/// Returns the path that was written.
llvm::Expected<std::string> exportDatabase(llvm::ArrayRef<Job> Jobs,
                                           llvm::StringRef Target,
                                           llvm::StringRef InputDatabase);

} // namespace clang::tidy::cuda::tool
