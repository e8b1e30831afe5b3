// All the units of a run, and the project's files as text: which units reach
// each file, and where a name is spelled. It reads no more than it is asked
// about.

#pragma once

#include "checks/base/build/Build.h"
#include "checks/base/check/Unit.h"
#include "checks/base/cuda/Guards.h"
#include "checks/base/cuda/Job.h"

namespace clang::tidy::cuda {

struct ProjectInput {
  /// One for each side and each configuration of each file that parsed.
  std::vector<UnitRecord> Parsed;
  /// Main files that did not parse.
  std::vector<std::string> FailedFiles;
  /// Lists all sources and headers, and tells the include graph of them. Unset,
  /// or it gives null, where the rest of the project is out of sight.
  std::function<std::shared_ptr<const ProjectIndex>()> ListFiles;
  /// Code that the list lacks, and that may use what the project declares.
  std::vector<std::string> Outsiders;
  std::function<bool(StringRef)> IsEditable = [](StringRef) { return true; };
  /// Where checks print their plans, if anywhere.
  llvm::raw_ostream *Debug = nullptr;
  /// For testing the second look: a plan may leave out what proves it right.
  bool SkipsProofs = false;
  /// The build's commands, by the names of the checks that are on for them.
  llvm::StringMap<std::vector<const Job *>> Jobs;
  std::vector<std::string> BuildFiles;
  /// Programs in other languages, which may load the project's kernels.
  std::vector<std::string> Scripts;
  /// What a run of the build has linked, if there was one.
  ArrayRef<LinkedBinary> Binaries;
  /// As `CUDART_VERSION`; 0 where no build is in sight.
  unsigned ToolkitVersion = 0;
};

/// The fix of a finding failed the second look.
struct Setback {
  std::string Check;
  Place Where;
  /// A clause, such as "'width' would mean something else".
  Note Why;
  /// There is to be no fix. Otherwise the check offers its fallback.
  bool IsFinal = true;
};

/// A main file, with all that it includes under any condition.
struct ProjectUnit {
  /// For a check that is off there, a unit that parsed counts as unread.
  enum { Parsed, Failed, Unread } State;
  std::string MainFile;
  std::vector<const UnitRecord *> Records = {};
  std::optional<UnitText> Text = {};
  bool HasComputedInclude = false;
};

class Project {
public:
  Project(ProjectInput Input, FileStore &Files, IncludeGraph &Graph);
  Project(const Project &) = delete;

  const ProjectInput Input;
  FileStore &Files;
  IncludePlacer Includes;
  NoLintComments Comments;
  std::vector<Setback> Setbacks;

  /// The check's findings, in the order of their places.
  std::vector<Finding> decide(Check &Decider);

  const Build &build();

  /// Whether a file that a parsed unit may include spells a texture reference.
  /// Unlike all that follows, this does not read the rest of the project.
  bool mentionsReferences();

  /// No file that is not known here belongs to the project.
  bool seesAllFiles() { return read(), Listing != nullptr; }
  /// Empty for a file that is not the project's.
  ArrayRef<ProjectUnit *> unitsOf(StringRef File);
  /// The first of them in this state.
  const ProjectUnit *findUnit(StringRef File,
                              decltype(ProjectUnit::State) State);
  bool isAnalysed(StringRef File) {
    return findUnit(File, ProjectUnit::Parsed);
  }
  bool isEditable(StringRef File) {
    return !unitsOf(File).empty() && Input.IsEditable(File);
  }
  /// A macro's `#include` may name any header that no source is seen to
  /// include.
  bool shareUnit(StringRef File, StringRef Other);

  /// Where `Name` is code or a macro's text, compiled or not. Neither `#if 0`
  /// nor a macro's own parameter counts.
  std::vector<Cursor> spellings(StringRef Name) { return lookUp(Names, Name); }
  /// String literals that are `Name`, or a symbol mangled from it.
  std::vector<Cursor> strings(StringRef Name) { return lookUp(Strings, Name); }
  /// Where a macro near `File` pastes a part of `Name` to something else.
  std::vector<Cursor> pastings(StringRef Name, StringRef File);
  Cursor findPasting(StringRef Name, StringRef File) {
    const std::vector<Cursor> All = pastings(Name, File);
    return All.empty() ? Cursor() : All.front();
  }
  /// All that it includes, under any condition.
  const UnitText &textOf(ProjectUnit &Reader);
  /// `looksGuarded`, in every parsed unit that reads it.
  bool looksGuarded(Cursor Use, Removal Gone);

private:
  /// Files' paths and tokens' offsets, since most files' tokens are not kept.
  using Index = llvm::StringMap<std::vector<std::pair<StringRef, unsigned>>>;

  void read();
  std::set<std::string> reach(const ProjectUnit &From,
                              IncludeGraph::EdgeVisitor Visit = nullptr);
  void add(ProjectUnit &Added);
  void addUnread(StringRef Path);
  void index(StringRef Path);
  std::vector<Cursor> lookUp(const Index &In, StringRef Name);

  IncludeGraph &Graph;
  std::optional<Build> BuildFiles;
  std::deque<ProjectUnit> Units;
  llvm::StringMap<ProjectUnit *> ParsedUnits;
  bool IsRead = false;
  std::shared_ptr<const ProjectIndex> Listing;
  /// The units that reach each file, so far as they have been found.
  llvm::StringMap<std::vector<ProjectUnit *>> UnitsByFile;
  /// The files for which that is all, and those that have been lexed.
  llvm::StringSet<> Settled, Indexed;
  /// The names whose files have been lexed.
  llvm::StringSet<> Sought;
  Index Names, Strings, Prefixes, Suffixes;
};

} // namespace clang::tidy::cuda
