#include "tool/analysis/Configuration.h"
#include "clang-tidy/ClangTidy.h"
#include "llvm/Support/Regex.h"

namespace clang::tidy::cuda {

std::unique_ptr<ClangTidyOptionsProvider>
createOptionsProvider(const Options &Given) {
  ClangTidyOptions Defaults = ClangTidyOptions::getDefaults(), Overrides;
  Defaults.Checks = "-*,cuda-*";
  Defaults.HeaderFilterRegex = ".*";
  // Only our checks are run, whatever else the configuration enables.
  Overrides.Checks = Given.Checks + ",-clang-analyzer-*,-clang-diagnostic-*";
  return std::make_unique<FileOptionsProvider>(ClangTidyGlobalOptions(),
                                               Defaults, Overrides);
}

std::vector<std::string> Configuration::enabledChecks(StringRef File) {
  return getCheckNames(Provider->getOptions(File), false, false);
}

bool Configuration::passesHeaderFilter(StringRef Header) {
  const ClangTidyOptions Found = Provider->getOptions(Header);
  const auto Matches = [&](const std::optional<std::string> &Pattern) {
    return Pattern && !Pattern->empty() && llvm::Regex(*Pattern).match(Header);
  };
  return Matches(Found.HeaderFilterRegex) &&
         !Matches(Found.ExcludeHeaderFilterRegex);
}

} // namespace clang::tidy::cuda
