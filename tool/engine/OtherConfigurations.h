// Parses the configurations that compile what a check has asked to see.

#pragma once

#include "checks/base/check/Project.h"
#include "tool/engine/Analyser.h"
#include "tool/engine/IncludeTrail.h"
#include "tool/engine/Variants.h"

namespace clang::tidy::cuda::tool {

class OtherConfigurations {
public:
  /// `Files` has the text as `Edited`.
  OtherConfigurations(Analyser &Parser, ArrayRef<Job> Jobs, const Texts &Edited,
                      FileStore &Files)
      : Parser(Parser), Jobs(Jobs), Edited(Edited), Files(Files) {}

  /// The units that parse without errors, and that no earlier call gave. They
  /// have only the facts of the checks that asked.
  std::vector<UnitRecord> readFor(ArrayRef<Finding> Findings, Project &Whole);

private:
  struct View {
    const Job *Work;
    Side Seen = Side::Device;
    Variant Varied = {};
    AnalysisPointer Parsed = {};
  };

  void addReaders(Project &Whole);
  std::vector<View *> parse(std::vector<View> Added);
  bool holdsWanted(Cursor First, Cursor End) const;
  VariantFinder &finderOf(const View &One);

  Analyser &Parser;
  ArrayRef<Job> Jobs;
  const Texts &Edited;
  FileStore &Files;
  std::set<Place> Wanted;
  std::set<std::string> Askers;
  IncludeTrail Trail;
  std::set<const Job *> Readers;
  std::deque<View> Views;
  std::map<std::string, VariantFinder> Finders;
};

} // namespace clang::tidy::cuda::tool
