// The one resolver of includes. It goes by the text alone, so it also follows
// inactive branches, and stands in for the build system where there is none.

#pragma once

#include "checks/base/source/ProjectIndex.h"
#include <set>

namespace clang::tidy::cuda {

/// Each search flag, such as `-iquote`, with its folder, which is absolute.
using SearchPath = std::vector<std::pair<std::string, std::string>>;

/// The flag of a guessed folder, which is searched after all the system's. Its
/// path ends with the mark when clang is given it.
inline constexpr llvm::StringLiteral GuessedFlag = "-guessed",
                                     GuessedMark = "/./.";

struct Include {
  std::string Name;
  bool IsAngled = false;
  unsigned Offset = 0;
  /// With its quotes, and with the backslashes that `Name` has as slashes.
  std::string Spelling = {};
};

/// What one file's tokens show, outside `#if 0`.
struct FileOutline {
  std::vector<Include> Includes;
  bool MentionsCuda = false, HasLaunches = false, MentionsReferences = false;
  /// A macro names one of its headers.
  bool HasComputedInclude = false;
};

struct IncludeClosure {
  /// The project's files, less the one that it starts from.
  std::set<std::string> Included;
  /// The names that are not the project's, in the order they are met.
  std::vector<std::string> Libraries;
  /// What would find the headers that the given search path does not.
  SearchPath GuessedFolders;
  /// The spellings that only Windows finds, each with the name that is meant.
  std::map<std::string, std::string> Respellings;
  bool MentionsCuda = false;
  /// It may include more than the text shows.
  bool IsOpen = false;

  /// Whether one of `Libraries` is in this folder, such as `thrust`.
  bool uses(StringRef Library) const;
};

class IncludeGraph {
public:
  explicit IncludeGraph(FileStore &Files) : Files(Files) {}

  FileStore &Files;

  /// Lets `closure` guess that an include means one of these files.
  void know(std::shared_ptr<const ProjectIndex> All) { Known = std::move(All); }
  const FileOutline &outline(StringRef Path);

  struct Resolution {
    /// Empty if the search finds nothing.
    std::string Path;
    bool IsSystem = false;
  };
  /// Searches as a compiler does.
  Resolution resolve(const Include &Line, StringRef Includer,
                     const SearchPath &Folders,
                     ArrayRef<std::string> SystemFolders = {}) const;

  using EdgeVisitor = llvm::function_ref<void(
      StringRef Includer, const Include &Line, StringRef Included)>;
  /// All that `Source` includes under any condition. No guess stands in for a
  /// header that `SystemFolders` have.
  IncludeClosure closure(const std::string &Source, SearchPath Folders,
                         ArrayRef<std::string> SystemFolders = {},
                         EdgeVisitor Visit = nullptr);

private:
  bool isInAny(ArrayRef<std::string> Folders, StringRef Name) const;
  StringRef nearestNamed(StringRef Name, StringRef Source,
                         bool IgnoresCase = false) const;
  std::string inOtherCase(StringRef Name, StringRef Source,
                          ArrayRef<std::string> SystemFolders) const;

  llvm::StringMap<FileOutline> Outlines;
  std::shared_ptr<const ProjectIndex> Known;
};

} // namespace clang::tidy::cuda
