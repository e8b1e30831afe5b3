// What can be told of a whole project from one quick pass over its bytes: which
// files may spell a word, and which may include a file. A large repository has
// little CUDA, so only the files that this names are ever lexed.

#pragma once

#include "checks/base/source/FileStore.h"
#include <mutex>
#include <set>

namespace clang::tidy::cuda {

/// Of one file, with its comments and strings. It may say yes wrongly, and
/// never no.
class FileSketch {
public:
  explicit FileSketch(StringRef Text);

  bool maySpell(uint64_t HashOfWord) const;
  static uint64_t hashOf(StringRef Word);

  /// As they are written between the quotes or the brackets.
  std::vector<std::string> IncludedNames;
  /// It has a name of CUDA's, or a launch.
  bool MayUseCuda = false;

private:
  void add(StringRef Word);

  /// A Bloom filter.
  std::vector<uint64_t> Bits;
};

/// Such as `cudaMalloc`, `cuInit` and `thrust`.
bool isCudaWord(StringRef Word);

/// The identifiers in a symbol such as `_ZN2ns4nameEv`.
SmallVector<StringRef> namesInSymbol(StringRef Mangled);

/// By real paths.
struct ProjectFiles {
  /// The sources and headers, in order.
  std::vector<std::string> Code;
  /// What else an include may mean.
  std::vector<std::string> Others;
  /// Each link to a file, with its target.
  std::vector<std::pair<std::string, std::string>> Links;
};

/// It reads no file until it is asked about their text. Threads may share it.
class ProjectIndex {
public:
  using Sketches = llvm::StringMap<std::shared_ptr<const FileSketch>>;

  /// `Earlier` are taken as they are.
  explicit ProjectIndex(ProjectFiles Listed, Sketches Earlier = Sketches());

  const ProjectFiles Files;
  /// The files with this last part in their path, in any letter case.
  ArrayRef<StringRef> named(StringRef FileName) const;

  std::vector<StringRef> maySpell(StringRef Word) const;
  std::vector<StringRef> mayUseCuda() const;
  /// `Paths`, and each file that may lead to one of them by its includes.
  std::set<StringRef> withIncluders(std::vector<StringRef> Paths) const;
  /// Those that have been made so far.
  Sketches sketches() const;
  bool hasSketch(StringRef Path) const;

private:
  void read() const;
  void read(StringRef Path, std::vector<std::string> &Pending) const;

  llvm::StringMap<SmallVector<StringRef, 1>> ByFileName;
  /// By a link's target.
  llvm::StringMap<SmallVector<std::string, 1>> LinkNames;

  mutable std::mutex Guard;
  mutable bool IsRead = false;
  mutable Sketches Made;
  mutable std::vector<std::pair<StringRef, const FileSketch *>> Sketched;
  /// By the included file's name, in lower case.
  mutable llvm::StringMap<std::vector<StringRef>> Includers;
};

} // namespace clang::tidy::cuda
