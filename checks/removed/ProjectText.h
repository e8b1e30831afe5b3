// The project's own files in one translation unit, as raw tokens.

#ifndef CUDA_TIDY_CHECKS_REMOVED_PROJECTTEXT_H
#define CUDA_TIDY_CHECKS_REMOVED_PROJECTTEXT_H

#include "checks/support/TokenizedFile.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include <deque>

namespace clang {
class FileEntry;
class Preprocessor;
} // namespace clang

namespace clang::tidy::cuda {

struct ProjectFile {
  FileID ID;
  SourceLocation Start;
  TokenizedFile Tokens;
};

/// One token of a project file.
struct Site {
  const ProjectFile *File = nullptr;
  size_t Index = 0;

  const RawToken *operator->() const { return &File->Tokens[Index]; }
  Site operator+(size_t Count) const { return {File, Index + Count}; }
  Site operator-(size_t Count) const { return {File, Index - Count}; }
  bool is(tok::TokenKind Kind) const { return (*this)->Kind == Kind; }
  SourceLocation begin() const;
  SourceLocation end() const;
  /// The first token of each argument, if this token opens a list of them, and
  /// then the one after the closing bracket. Empty if the list never closes.
  std::vector<Site> arguments() const;
};

class ProjectText {
public:
  ProjectText(const Preprocessor &PP, llvm::ArrayRef<FileID> Entered);

  const std::deque<ProjectFile> &files() const { return Files; }
  /// In the toolkit, the prelude or another system header.
  bool isForeign(SourceLocation Loc) const;
  /// The token that spells `Loc`, if the project has it.
  std::optional<Site> siteAt(SourceLocation Loc) const;
  /// The name's token in each `#define` of it, active or not.
  llvm::ArrayRef<Site> macroDefinitions(llvm::StringRef Name) const;
  /// Whether an `#include` in `File` would find a project's file of this name.
  bool hasOwnHeader(llvm::StringRef Name, const ProjectFile &File) const;
  const Preprocessor &preprocessor() const { return PP; }

private:
  bool isToolkitPath(llvm::StringRef Path) const;

  const Preprocessor &PP;
  llvm::StringRef Toolkit;
  std::deque<ProjectFile> Files;
  llvm::DenseMap<const FileEntry *, const ProjectFile *> ByEntry;
  llvm::StringMap<llvm::SmallVector<Site, 1>> Macros;
};

} // namespace clang::tidy::cuda

#endif
