#include "tool/analysis/Configuration.h"
#include "clang-tidy/ClangTidy.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace clang::tidy::cuda::tool {

namespace {

/// `-*,bugprone-*` was written for other checks, and so was its header filter;
/// a bare `-*` is meant for all.
bool choosesOnlyOtherChecks(StringRef Globs) {
  SmallVector<StringRef> Items;
  llvm::SplitString(Globs, Items, ", \t\r\n");
  return !Globs.contains("cuda") && llvm::any_of(Items, [](StringRef Glob) {
    return !Glob.starts_with("-");
  });
}

class OptionsProvider : public FileOptionsProvider {
public:
  using FileOptionsProvider::FileOptionsProvider;

  std::vector<OptionsSource> getRawOptions(StringRef File) override {
    std::vector<OptionsSource> Sources =
        FileOptionsProvider::getRawOptions(File);
    for (auto &[Found, Origin] : Sources)
      if (StringRef(Origin).ends_with(".clang-tidy") && Found.Checks &&
          choosesOnlyOtherChecks(*Found.Checks))
        Found.Checks = Found.HeaderFilterRegex =
            Found.ExcludeHeaderFilterRegex = std::nullopt;
    return Sources;
  }
};

} // namespace

std::unique_ptr<ClangTidyOptionsProvider>
createOptionsProvider(const Options &Given) {
  ClangTidyOptions Defaults = ClangTidyOptions::getDefaults(), Overrides;
  Defaults.Checks = "-*,cuda-*";
  Defaults.HeaderFilterRegex = ".*";
  // Only our checks are run, whatever else the configuration enables.
  Overrides.Checks = Given.Checks + ",-clang-analyzer-*,-clang-diagnostic-*";
  return std::make_unique<OptionsProvider>(ClangTidyGlobalOptions(), Defaults,
                                           Overrides);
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

} // namespace clang::tidy::cuda::tool
