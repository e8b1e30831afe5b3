// Copies the runtime into the project, and keeps that copy up to date.

#pragma once

#include "tool/fix/Fixer.h"

namespace clang::tidy::cuda::tool {

/// What is known before the fixes are made.
llvm::Expected<RuntimePlan>
planRuntime(const Selection &Selected, ArrayRef<Job> Jobs, const Options &Opts);

struct VendoredRuntime {
  /// It is named `cufetch`. Empty if the run has nothing to do with a copy.
  std::string Folder;
  /// Of the fixed text. They point its includes at the copy, by relative paths.
  std::vector<Edit> Includes;
  /// Of the copy's own files.
  std::vector<FileChange> Changes;
  std::vector<FileWarning> Warnings;
};

llvm::Expected<VendoredRuntime> vendorRuntime(const Selection &Selected,
                                              ArrayRef<Job> Jobs,
                                              const Options &Opts,
                                              const FixedProject &Done);

} // namespace clang::tidy::cuda::tool
