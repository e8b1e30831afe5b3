// Everything that a run finds in a project.
#pragma once

#include "checks/base/edit/ChangeSet.h"
#include "tool/engine/Analyser.h"
#include "tool/input/Selection.h"

namespace clang::tidy::cuda::tool {

struct UnparsedFile {
  std::string File;
  Note FirstError;
  enum {
    LeftAlone,
    /// With `--fix-errors`, what the errors cannot affect is still found.
    Unchecked,
    /// The build does not compile it, and it spells nothing that was removed.
    Unused,
  } State = LeftAlone;
};

/// Of one state of the project's text.
struct Survey {
  std::shared_ptr<FileStore> Files;
  std::shared_ptr<IncludeGraph> Graph;
  std::shared_ptr<Project> Whole;
  /// In order of place, each once however many files include it.
  std::vector<Finding> Findings;
  std::vector<UnparsedFile> Unparsed;
  /// Those of them whose errors all lie in functions, less those functions.
  std::vector<UnitRecord> PartlyParsed;
  std::vector<Omission> Omissions;
  size_t FileCount = 0;
};

class Surveyor {
public:
  /// It and its surveys refer to the arguments.
  Surveyor(const Selection &Selected, const Options &Opts)
      : Selected(Selected), Configured(Opts), Parser(Opts, Configured),
        Opts(Opts) {}

  const Selection &Selected;
  Configuration Configured;
  Analyser Parser;

  /// The distinct jobs for which a check is on.
  ArrayRef<Job> jobs() const { return Jobs; }
  /// Reads the project, with `Edited` in place of those files. The first call
  /// must be for the text on disk.
  llvm::Expected<Survey> survey(const Texts &Edited = {},
                                const std::vector<Setback> &Setbacks = {});
  /// Fills in the findings again, as after a setback.
  void decide(Survey &Found);

private:
  llvm::Error chooseJobs();
  llvm::Error add(MutableArrayRef<Job> Analysed, std::vector<Analysis> Results,
                  ProjectInput &Input, Survey &Found);
  void describeProject(ProjectInput &Input, const Survey &Found);
  std::vector<Finding> decideAll(Project &Whole);
  void addUnfixable(Survey &Found);
  void dropUneditable(Survey &Found) const;
  void dropUnwanted(Survey &Found);

  const Options &Opts;
  std::vector<Job> Jobs;
  llvm::StringMap<std::vector<const Job *>> JobsByCheck;
  NameSet MainFiles;
  /// The flags for which a finding has been made in a build file.
  NameSet Explained;
  bool HasBegun = false;
};

} // namespace clang::tidy::cuda::tool
