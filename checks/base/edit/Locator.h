// Between the locations of one parse, and places and tokens, which outlive it.

#pragma once

#include "checks/base/edit/Finding.h"
#include "checks/base/source/FileStore.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Basic/SourceManager.h"
#include <map>

namespace clang::tidy::cuda {

class Locator {
public:
  Locator(SourceManager &SM, const LangOptions &Language)
      : SM(SM), Language(Language),
        Files(SM.getFileManager().getVirtualFileSystemPtr()) {}

  SourceManager &SM;
  const LangOptions &Language;
  FileStore Files;

  /// Empty for text that is in no file, such as a pasted name.
  const std::string &path(FileID File);
  /// Where the token is written, which may be in a macro's body.
  Place spelled(SourceLocation Loc);
  /// Where a reader would look for it.
  Place reported(SourceLocation Loc) { return spelled(SM.getFileLoc(Loc)); }
  /// The token at `spelled(Loc)`; false if that is in no file.
  Cursor token(SourceLocation Loc) { return token(spelled(Loc)); }
  Cursor token(const Place &Where) {
    return Files.tokens(Where.File).at(Where.Offset);
  }
  /// The way back, also to a file that the parse has not read.
  SourceLocation locate(const Place &Where);

  /// Whether it is written outside every macro's body; an argument counts.
  bool isPlain(SourceLocation Loc) const;
  /// Where `Tokens` stand in a file. Invalid if a macro's body supplies a part.
  CharSourceRange writtenRange(SourceRange Tokens) const;
  /// The text of `writtenRange`, or nothing.
  StringRef writtenText(SourceRange Tokens) const;

private:
  std::map<FileID, std::string> Paths;
  llvm::StringMap<FileID> IDs;
};

} // namespace clang::tidy::cuda
