// The end of a run's output, and its exit code.

#pragma once

#include "checks/base/edit/ChangeSet.h"
#include "tool/engine/Survey.h"

namespace clang::tidy::cuda::tool {

enum ExitCode : int { Clean = 0, FindingsRemain = 1, CouldNotRun = 2 };

class Summary {
public:
  /// `Left` is of the text as `Changes` leave it. It refers to `Made`.
  Summary(const Options &Opts, const Survey &Left, ArrayRef<Finding> Made = {},
          ArrayRef<FileChange> Changes = {}, std::string RuntimeCopy = "");

  /// Whether the build passed after the edits, if it was run.
  std::optional<bool> HasBuilt;
  bool HadNothingToBuild = false;
  /// The findings that `--since` has left out.
  size_t Older = 0;

  void print(llvm::raw_ostream &Out) const;
  ExitCode exitCode() const;

private:
  static std::string count(size_t Number, const std::string &Noun);
  bool hasChanges() const;
  std::string describeChange() const;
  std::string describeKinds() const;
  std::string describeRest() const;
  /// What was not read, or was passed over.
  std::vector<std::string> describeGaps() const;
  StringRef describeBuild() const;
  void printPort(llvm::raw_ostream &Out) const;
  void printCosts(llvm::raw_ostream &Out) const;

  const Options &Opts;
  ArrayRef<Finding> Made;
  std::vector<std::string> ChangedSources, ChangedBuildFiles;
  /// Sentences on what the fixes cost.
  std::vector<std::string> Costs;
  /// Where code counts on a warp running in step, if the port ends that.
  std::vector<std::string> InLockstep;
  std::string RuntimeCopy;
  /// For each check, how many findings of each kind have a safe fix.
  std::map<std::string, llvm::StringMap<size_t>> Fixable;
  size_t Files = 0, Unparsed = 0, Unchecked = 0, Unported = 0;
  /// The findings that are left. A port counts those of `Bugs` apart.
  size_t Safe = 0, Unsafe = 0, Manual = 0, Bugs = 0;
  bool NeedsRuntime = false;
  /// Whether the copy gains a file, and whether one that it has changes.
  bool ExtendsCopy = false, UpdatesCopy = false;
};

} // namespace clang::tidy::cuda::tool
