// The files of a project as text: which units reach each, and where they spell
// a name that no AST accounts for.

#ifndef CUDA_TIDY_CHECKS_TEXTURE_PLAN_PROJECT_H
#define CUDA_TIDY_CHECKS_TEXTURE_PLAN_PROJECT_H

#include "checks/support/NoLint.h"
#include "checks/support/TokenizedFile.h"
#include "checks/texture/Facts.h"
#include "llvm/ADT/StringMap.h"
#include <functional>
#include <map>

namespace clang::tidy::cuda::texture {

inline constexpr llvm::StringLiteral CheckName = "cuda-texture-reference";

struct ProjectInput {
  /// One for each side and each configuration of each file that parsed.
  std::vector<UnitFacts> Units;
  /// Main files that did not parse.
  std::vector<std::string> FailedFiles;
  /// The project's other sources and headers.
  std::vector<std::string> OtherFiles;
  /// No file but these launches the project's kernels.
  bool SeesAllCallers = false;
  /// A file's null-terminated text, which must outlive the project.
  std::function<std::optional<StringRef>(const std::string &)> Read;
  std::function<bool(const std::string &)> IsEditable;
};

enum class UnitState { Parsed, Failed, Unread };

/// A main file, with all that it includes under any condition.
struct Unit {
  std::string MainFile;
  UnitState State = UnitState::Parsed;
};

class ProjectFile {
public:
  std::string Path;
  StringRef Text;
  bool IsEditable = false;
  /// Indices into `Project::units`, in order.
  std::vector<unsigned> Units;
  /// Whether a unit that parsed reaches it.
  bool IsAnalysed = false;
  bool HasOwnTemplates = false;
  unsigned IncludeLimit = ~0U;
  std::vector<Place> IncludeFrom;

  const TokenizedFile &tokens() const;
  bool sharesUnitWith(const ProjectFile &Other) const;
  bool wasSeen(unsigned Offset) const {
    return llvm::binary_search(Seen, Offset);
  }
  bool isSilenced(unsigned Offset) const;

private:
  friend class Project;
  std::vector<unsigned> Seen;
  std::vector<std::string> IncludedNames;
  mutable std::unique_ptr<TokenizedFile> Tokens;
  mutable std::optional<std::unique_ptr<NoLintComments>> Comments;
};

/// The functions that find a texture or a kernel by its name.
inline constexpr StringRef TextureLookups[] = {"cuModuleGetTexRef",
                                               "cuModuleGetSurfRef"};
inline constexpr StringRef RuntimeLookups[] = {"cudaGetTextureReference",
                                               "cudaGetSurfaceReference"};
inline constexpr StringRef KernelLookups[] = {
    "cuModuleGetFunction", "cuLibraryGetKernel", "cudaLibraryGetKernel",
    "dlsym", "GetProcAddress"};

struct Spelling {
  const ProjectFile *File;
  unsigned Index;
  bool WasSeen;

  const RawToken &token(int Ahead = 0) const {
    return File->tokens()[size_t(Index) + Ahead];
  }
  Place place() const { return {File->Path, token().Offset}; }
  /// Whether a parameter list and a body follow.
  bool startsDefinition() const {
    const std::optional<size_t> Close = File->tokens().closing(Index + 1);
    return token(1).Kind == tok::l_paren && Close &&
           File->tokens()[*Close + 1].Kind == tok::l_brace;
  }
  bool isMember() const {
    return token(-1).Kind == tok::period || token(-1).Kind == tok::arrow;
  }
};

class Project {
public:
  explicit Project(const ProjectInput &Input);

  const ProjectInput &Input;

  ArrayRef<Unit> units() const { return Units; }
  unsigned unitOf(const UnitFacts &Facts) const {
    return UnitIndices.lookup(Facts.MainFile);
  }
  const std::map<std::string, ProjectFile> &files() const { return Files; }
  /// Null for a system header.
  const ProjectFile *find(const std::string &Path) const;
  bool isEditable(const Place &Where) const;

  /// Where `Name` stands in an inactive branch, in a macro, or in a file that
  /// was not parsed; a lookup function's name, anywhere. `#if 0` does not
  /// count.
  ArrayRef<Spelling> hiddenSpellings(StringRef Name) const;
  /// String literals that are `Name`, or a symbol mangled from it.
  ArrayRef<Spelling> strings(StringRef Name) const;
  /// A macro near `File` that pastes a part of `Name` to something else.
  std::optional<Place> findPasting(StringRef Name,
                                   const ProjectFile &File) const;

private:
  ProjectFile *open(const std::string &Path);
  void addParsedUnits();
  void addUnparsedUnit(const std::string &MainFile, UnitState State);
  void followIncludes(unsigned Index, std::vector<ProjectFile *> Reached);
  ProjectFile *resolve(const ProjectFile &Includer, StringRef Name);
  void index(ProjectFile &File);

  std::vector<Unit> Units;
  llvm::StringMap<unsigned> UnitIndices;
  std::map<std::string, ProjectFile> Files;
  llvm::StringMap<std::vector<std::string>> PathsByFileName;
  llvm::StringMap<std::vector<Spelling>> Hidden, Strings, Prefixes, Suffixes;
};

} // namespace clang::tidy::cuda::texture

#endif
