// Reports for programs to read. docs/ci.md describes each.

#pragma once

#include "checks/base/edit/ChangeSet.h"
#include "tool/engine/Survey.h"

namespace clang::tidy::cuda::tool {

void printJson(const Survey &Found, FileStore &Files, llvm::raw_ostream &Out);
void printSarif(const Survey &Found, FileStore &Files, llvm::raw_ostream &Out);
/// GitHub Actions' workflow commands.
void printAnnotations(const Survey &Found, FileStore &Files,
                      llvm::raw_ostream &Out);

/// With U+FFFD for the bytes that are not UTF-8.
std::string asUnicode(llvm::StringRef Text);

/// The folder from which a CI service expects paths: its checkout if it names
/// one, or else the working folder.
std::string checkoutFolder();

/// Gives the edits of each finding's fix. Of the small, safe fixes that need
/// one `#include`, the first that is asked for adds it.
class FixLister {
public:
  explicit FixLister(const IncludePlacer &Includes) : Includes(Includes) {}
  /// Call it once for each finding. A large fix that several share goes only to
  /// the first few, lest the report grow as a square; the others get nothing.
  std::vector<FileChange> changesFor(const Finding &One);
  /// Whether the last call gave nothing for that reason.
  bool WasWithheld = false;

private:
  const IncludePlacer &Includes;
  std::vector<Edit> AddedLines;
  llvm::DenseMap<const Fix *, size_t> EditsGiven;
};

/// Where a failure is shown: at its error, or else at the top of the file.
Place placeOf(const UnparsedFile &Failed);

} // namespace clang::tidy::cuda::tool
