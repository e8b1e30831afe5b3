// A project's build files together: which sees whose variables, and what a word
// may stand for.

#pragma once

#include "checks/base/build/VersionTests.h"
#include "checks/base/source/FileStore.h"
#include <set>

namespace clang::tidy::cuda {

/// A program or a library, as a run of the build made it.
struct LinkedBinary {
  std::string Path;
  bool IsShared = false;
  /// A C compiler linked it, without C++'s library.
  bool LacksCxxLibrary = false;
  /// Of its objects and its archives.
  std::vector<std::string> Sources = {};

  CUDA_TIDY_FIELDS(Path, IsShared, LacksCxxLibrary, Sources)
};

/// A word, with where it is written.
struct PlacedWord {
  const BuildStatement *In;
  const BuildWord *Word;
};

class Build {
public:
  /// It also reads the files that those at `Paths` include, and leaves out
  /// those that are generated.
  Build(ArrayRef<std::string> Paths, FileStore &Store, unsigned ToolkitVersion);

  const unsigned ToolkitVersion;

  const std::deque<BuildFile> &files() const { return Files; }
  bool has(StringRef Path) const { return ByPath.lookup(Path); }
  /// In the order of the files and of their text.
  ArrayRef<const BuildStatement *> statements() const { return Statements; }
  /// Whether it is in effect with the toolkit in use.
  Certainty certainty(const BuildStatement &One) const;

  /// Whether the toolkit has a say in it, or it is a removal that always holds.
  bool asksToolkit(const BuildStatement &One) const;

  /// Whether variables can pass from one file to the other.
  bool share(const BuildFile &A, const BuildFile &B) const;
  /// The statements that may give the variable its value as `From` sees it.
  std::vector<const BuildStatement *> settersOf(StringRef Name,
                                                const BuildFile &From) const;
  /// Those that may read what `Setter` gives.
  std::vector<const BuildStatement *>
  usersOf(const BuildStatement &Setter) const;
  /// The words, and those of each variable that they mention, at any remove.
  std::vector<PlacedWord> expand(const BuildStatement &In,
                                 ArrayRef<BuildWord> Words) const;
  /// The file names of the programs that a command may start with.
  std::vector<StringRef> programsOf(const BuildStatement &Command) const;
  bool runsNvcc(const BuildStatement &Command) const;
  /// Whether a word of a statement that may be in effect holds `Text`.
  bool mentions(StringRef Text) const;

private:
  using Index = llvm::StringMap<std::vector<const BuildStatement *>>;

  const BuildFile *add(const std::string &Path, BuildLanguage Language,
                       FileStore &Store);
  StringRef onlyValueOf(StringRef Name, const BuildFile &From) const;
  void followIncludes(const BuildFile &File, FileStore &Store);
  const std::set<const BuildFile *> &family(const BuildFile &File) const;

  std::deque<BuildFile> Files;
  llvm::StringMap<const BuildFile *> ByPath;
  std::vector<const BuildStatement *> Statements;
  Index Setters, Users;
  std::map<const BuildFile *, std::vector<const BuildFile *>> Included,
      Includers;
  mutable std::map<const BuildFile *, std::set<const BuildFile *>> Families;
  mutable llvm::DenseMap<const BuildBranch *, Certainty> Certainties;
};

} // namespace clang::tidy::cuda
