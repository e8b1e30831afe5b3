// The last line of a run, and its exit code.

#ifndef CUDA_TIDY_TOOL_REPORT_SUMMARY_H
#define CUDA_TIDY_TOOL_REPORT_SUMMARY_H

#include "tool/analysis/Survey.h"
#include "tool/fix/ChangeSet.h"

namespace clang::tidy::cuda::tool {

enum ExitCode : int { Clean = 0, FindingsRemain = 1, CouldNotRun = 2 };

class Summary {
public:
  explicit Summary(const Options &Given) : Given(Given) {}

  /// What was fixed adds up over passes; the rest is the last pass's.
  void add(const Survey &Pass, llvm::ArrayRef<FileChange> Changes);
  void print(llvm::raw_ostream &Out) const;
  ExitCode exitCode() const;

private:
  std::string describeForms() const;
  std::string describeRest() const;

  const Options &Given;
  std::set<std::string> ChangedFiles;
  size_t Fixed = 0, Parameters = 0, Slots = 0;
  size_t Files = 0, Unparsed = 0, Safe = 0, Unsafe = 0, Manual = 0;
  bool NeedsRuntime = false;
};

} // namespace clang::tidy::cuda::tool

#endif
