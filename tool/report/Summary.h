// The last line of a run, and its exit code.

#pragma once

#include "checks/base/edit/ChangeSet.h"
#include "tool/engine/Survey.h"

namespace clang::tidy::cuda::tool {

enum ExitCode : int { Clean = 0, FindingsRemain = 1, CouldNotRun = 2 };

class Summary {
public:
  /// `Left` is of the text as `Changes` leave it.
  Summary(const Options &Opts, const Survey &Left, ArrayRef<Finding> Made = {},
          ArrayRef<FileChange> Changes = {}, bool IsVendored = false);
  void print(llvm::raw_ostream &Out) const;
  ExitCode exitCode() const;

private:
  std::string describeKinds() const;
  std::string describeRest() const;

  const Options &Opts;
  std::set<std::string> ChangedFiles;
  size_t Fixed = 0;
  /// For each check, how many findings of each kind have a safe fix.
  std::map<std::string, llvm::StringMap<size_t>> Fixable;
  size_t Files = 0, Unparsed = 0, Unported = 0, Safe = 0, Unsafe = 0,
         Manual = 0;
  bool NeedsRuntime = false, IsVendored;
};

} // namespace clang::tidy::cuda::tool
