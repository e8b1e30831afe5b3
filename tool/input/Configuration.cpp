#include "tool/input/Configuration.h"
#include "checks/base/source/Paths.h"
#include "clang-tidy/GlobList.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda::tool {
namespace {

SmallVector<StringRef> splitGlobs(StringRef Globs) {
  SmallVector<StringRef> Items;
  llvm::SplitString(Globs, Items, ", \t\r\n");
  return Items;
}

/// `-*,bugprone-*` was written for other checks, and so was its header filter;
/// a bare `-*` is meant for all.
bool choosesOnlyOtherChecks(StringRef Globs) {
  return !Globs.contains("cuda") &&
         llvm::any_of(splitGlobs(Globs),
                      [](StringRef Glob) { return !Glob.starts_with("-"); });
}

/// Empty if all that concerns our checks is right.
std::string findMistake(const ClangTidyOptions &Settings) {
  const std::string Globs = Settings.Checks.value_or("");
  for (StringRef Glob : splitGlobs(Globs)) {
    Glob.consume_front("-");
    if (Glob.starts_with("cuda-") &&
        llvm::none_of(allChecks(), [&](const CheckEntry &Entry) {
          return GlobList(Glob).contains(Entry.Name);
        }))
      return "there is no check '" + Glob.str() +
             "'; see 'cuda-tidy --list-checks'";
  }
  for (const std::optional<std::string> &Filter :
       {Settings.HeaderFilterRegex, Settings.ExcludeHeaderFilterRegex})
    if (std::string Why;
        Filter && !Filter->empty() && !llvm::Regex(*Filter).isValid(Why))
      return "the header filter '" + *Filter +
             "' is no regular expression: " + Why;
  llvm::StringSet<> Known;
  for (const CheckEntry &Entry : allChecks()) {
    CheckOptions Asked(Entry.Name, Settings);
    Entry.Factory(Asked);
    if (!Asked.Problems.empty())
      return Asked.Problems.front();
    Known.insert_range(Asked.Values.keys());
  }
  for (const StringRef Key : Settings.CheckOptions.keys())
    if (Key.starts_with("cuda-") && !Known.contains(Key))
      return "there is no option '" + Key.str() + "'";
  return "";
}

ClangTidyOptions readFile(llvm::MemoryBufferRef File,
                          std::vector<std::string> &Problems) {
  const std::string Name = displayPath(File.getBufferIdentifier());
  llvm::ErrorOr<ClangTidyOptions> Read =
      parseConfigurationWithDiags(File, [&](const llvm::SMDiagnostic &Fault) {
        if (Fault.getKind() == llvm::SourceMgr::DK_Error)
          Problems.push_back(llvm::formatv(
              "{0}:{1}: {2}", Name, Fault.getLineNo(), Fault.getMessage()));
      });
  if (!Read) {
    Problems.push_back(Name + " does not parse");
    return {};
  }
  if (Read->Checks && choosesOnlyOtherChecks(*Read->Checks)) {
    Read->Checks = Read->HeaderFilterRegex = Read->ExcludeHeaderFilterRegex =
        std::nullopt;
    // `--dump-config` writes it, so it says nothing about the project's style.
    if (Read->FormatStyle == "none")
      Read->FormatStyle.reset();
  }
  if (const std::string Mistake = findMistake(*Read); !Mistake.empty())
    Problems.push_back(Name + ": " + Mistake);
  return *Read;
}

/// A check that is named is on whatever the configuration says. One of a named
/// group stays as it is, and all others are off.
std::string globsFor(ArrayRef<std::string> Only,
                     std::vector<std::string> &Problems) {
  llvm::StringSet<> Known{"port", "bugs"};
  std::string Globs;
  for (const CheckEntry &Entry : allChecks()) {
    Known.insert(Entry.Name);
    if (llvm::is_contained(Only, Entry.Name))
      Globs += ("," + Entry.Name).str();
    else if (!llvm::is_contained(
                 Only, Entry.Group == CheckGroup::Port ? "port" : "bugs"))
      Globs += (",-" + Entry.Name).str();
  }
  for (const std::string &Name : Only)
    if (!Known.contains(Name))
      Problems.push_back("--only: '" + Name +
                         "' is not 'port', 'bugs' or a check; "
                         "see 'cuda-tidy --list-checks'");
  return Globs;
}

class OptionsProvider : public FileOptionsProvider {
public:
  OptionsProvider(const ClangTidyOptions &Defaults,
                  const ClangTidyOptions &Overrides,
                  std::vector<std::string> &Problems)
      : FileOptionsProvider({}, Defaults, Overrides) {
    ConfigHandlers.front().second = [&Problems](llvm::MemoryBufferRef File) {
      return readFile(File, Problems);
    };
  }
};

} // namespace

Configuration::Configuration(const Options &Opts) {
  ClangTidyOptions Defaults = ClangTidyOptions::getDefaults(), Overrides;
  Defaults.Checks = "-*,cuda-*";
  Defaults.HeaderFilterRegex = ".*";
  Defaults.FormatStyle = "file";
  Overrides.Checks = Opts.Checks;
  if (const std::string Mistake = findMistake(Overrides); !Mistake.empty())
    Problems.push_back("--checks: " + Mistake);
  if (!Opts.Only.empty())
    *Overrides.Checks += globsFor(Opts.Only, Problems);
  Provider = std::make_unique<OptionsProvider>(Defaults, Overrides, Problems);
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
