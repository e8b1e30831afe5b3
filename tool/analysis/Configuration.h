// `.clang-tidy` files and `--checks`, read as clang-tidy reads them.

#ifndef CUDA_TIDY_TOOL_ANALYSIS_CONFIGURATION_H
#define CUDA_TIDY_TOOL_ANALYSIS_CONFIGURATION_H

#include "clang-tidy/ClangTidyOptions.h"
#include "tool/Options.h"

namespace clang::tidy::cuda::tool {

/// Unlike in clang-tidy, our checks are on by default.
std::unique_ptr<ClangTidyOptionsProvider>
createOptionsProvider(const Options &Given);

class Configuration {
public:
  explicit Configuration(const Options &Given)
      : Provider(createOptionsProvider(Given)) {}

  ClangTidyOptions optionsFor(llvm::StringRef File) {
    return Provider->getOptions(File);
  }
  std::vector<std::string> enabledChecks(llvm::StringRef File);
  bool passesHeaderFilter(llvm::StringRef Header);

private:
  std::unique_ptr<ClangTidyOptionsProvider> Provider;
};

} // namespace clang::tidy::cuda::tool

#endif
