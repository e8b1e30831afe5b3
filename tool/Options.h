#ifndef CUDA_TIDY_TOOL_OPTIONS_H
#define CUDA_TIDY_TOOL_OPTIONS_H

#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace clang::tidy::cuda::tool {

enum class Action { Report, Fix, Diff, ExportDatabase, ListChecks };

struct Options {
  Action Requested = Action::Report;
  bool UnsafeFixes = false;
  /// Files and folders.
  std::vector<std::string> Inputs;
  /// What follows `--`, if it is there.
  std::optional<std::vector<std::string>> CompilerFlags;
  std::string Database, Root, CudaPath, Checks, VendorFolder, ExportedDatabase;
  std::vector<std::string> Excludes;
  unsigned Jobs = 1;
};

/// Exits after `--help` and `--version`.
llvm::Expected<Options> parseOptions(int Count, const char **Arguments);

} // namespace clang::tidy::cuda::tool

#endif
