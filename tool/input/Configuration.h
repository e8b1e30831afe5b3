// `.clang-tidy` files and `--checks`, read as clang-tidy reads them.

#pragma once

#include "checks/Checks.h"
#include "tool/input/Options.h"

namespace clang::tidy::cuda::tool {

/// Unlike in clang-tidy, our checks are on by default.
class Configuration {
public:
  explicit Configuration(const Options &Opts);

  ClangTidyOptions optionsFor(StringRef File) {
    return Provider->getOptions(File);
  }

private:
  std::unique_ptr<ClangTidyOptionsProvider> Provider;
};

std::vector<const CheckEntry *> enabledChecks(const ClangTidyOptions &Settings);

} // namespace clang::tidy::cuda::tool
