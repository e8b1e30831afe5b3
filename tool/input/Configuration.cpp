#include "tool/input/Configuration.h"
#include "clang-tidy/GlobList.h"
#include "llvm/ADT/StringExtras.h"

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

Configuration::Configuration(const Options &Opts) {
  ClangTidyOptions Defaults = ClangTidyOptions::getDefaults(), Overrides;
  Defaults.Checks = "-*,cuda-*";
  Defaults.HeaderFilterRegex = ".*";
  Overrides.Checks = Opts.Checks;
  Provider = std::make_unique<OptionsProvider>(ClangTidyGlobalOptions(),
                                               Defaults, Overrides);
}

std::vector<const CheckEntry *>
enabledChecks(const ClangTidyOptions &Settings) {
  const GlobList Globs(Settings.Checks.value_or(""));
  std::vector<const CheckEntry *> Enabled;
  for (const CheckEntry &Entry : allChecks())
    if (Globs.contains(Entry.Name))
      Enabled.push_back(&Entry);
  return Enabled;
}

} // namespace clang::tidy::cuda::tool
