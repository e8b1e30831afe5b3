// `.clang-tidy` files and `--checks`, read as clang-tidy reads them.
#pragma once

#include "checks/Checks.h"
#include "tool/input/Options.h"

namespace clang::tidy::cuda::tool {

/// Unlike in clang-tidy, our checks are on by default.
class Configuration {
public:
  explicit Configuration(const Options &Opts);
  Configuration(const Configuration &) = delete;

  ClangTidyOptions optionsFor(StringRef File) {
    return Provider->getOptions(File);
  }
  /// What is wrong with the settings that have been read so far.
  llvm::Error firstProblem() const {
    return Problems.empty() ? llvm::Error::success()
                            : llvm::createStringError(Problems.front());
  }

private:
  std::vector<std::string> Problems;
  std::unique_ptr<ClangTidyOptionsProvider> Provider;
};

std::vector<const CheckEntry *> enabledChecks(const ClangTidyOptions &Settings);

} // namespace clang::tidy::cuda::tool
