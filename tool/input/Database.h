// Reads and writes compile_commands.json.

#pragma once

#include "checks/base/cuda/Job.h"
#include "tool/input/Options.h"

namespace clang::tidy::cuda::tool {

struct DatabaseEntry {
  std::string File, Folder;
  std::vector<std::string> Arguments;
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
