#include "tool/input/ChangedLines.h"
#include "checks/base/source/Paths.h"
#include "tool/input/Repository.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda::tool {

using llvm::StringRef;

/// From a line such as `@@ -3,2 +4,5 @@`.
static std::pair<unsigned, unsigned> linesOfHunk(StringRef Header) {
  const auto [Start, Length] =
      Header.split('+').second.split(' ').first.split(',');
  unsigned First = 0, Count = 1;
  llvm::to_integer(Start, First);
  llvm::to_integer(Length, Count);
  return {First, Count == 0 ? First + 1 : First + Count - 1};
}

/// git writes a name with unusual bytes as a C string.
static std::string unquoted(StringRef Name) {
  if (!Name.consume_front("\""))
    return Name.str();
  std::string Plain;
  for (Name = Name.drop_back(); !Name.empty(); Name = Name.drop_front()) {
    const bool IsEscaped = Name.size() > 1 && Name.consume_front("\\");
    const size_t Control =
        IsEscaped ? StringRef("abtnvfr").find(Name[0]) : StringRef::npos;
    if (unsigned Byte = 0;
        IsEscaped && !Name.take_front(3).getAsInteger(8, Byte)) {
      Plain += char(Byte);
      Name = Name.substr(2);
    } else {
      Plain += Control == StringRef::npos ? Name[0] : char('\a' + Control);
    }
  }
  return Plain;
}

llvm::Expected<ChangedLines> ChangedLines::since(StringRef Revision,
                                                 StringRef Folder) {
  const StringRef Top = repositoryOf(Folder);
  if (!isGitCheckout(Top))
    return llvm::createStringError("--since needs a git checkout, and '" +
                                   displayPath(Folder) + "' is in none");
  std::string Commit, Patch, Unknown;
  if (llvm::Error Problem =
          runGit(Top, {"rev-parse", "--verify", "--end-of-options",
                       (Revision + "^{commit}").str()})
              .moveInto(Commit))
    return llvm::createStringError(
        "--since '" + Revision + "' names no commit in this checkout (" +
        toString(std::move(Problem)) +
        "); a shallow clone may need 'git fetch --unshallow'");
  // Unlike `diff`, this heeds none of the user's settings for how a patch
  // looks.
  if (llvm::Error Problem =
          runGit(Top, {"diff-index", "--patch", "--unified=0", "--find-renames",
                       "--no-prefix", "--text", "--ignore-cr-at-eol",
                       "--ignore-submodules", StringRef(Commit).trim(), "--"})
              .moveInto(Patch))
    return Problem;
  if (llvm::Error Problem =
          runGit(Top, {"ls-files", "-z", "--others", "--exclude-standard"})
              .moveInto(Unknown))
    return Problem;

  ChangedLines Found;
  std::string File;
  bool IsInHeading = false;
  for (StringRef Line : llvm::split(Patch, '\n')) {
    IsInHeading |= Line.starts_with("diff --git ");
    if (IsInHeading && Line.consume_front("+++ "))
      File = realPath(Top + "/" + unquoted(Line.rtrim('\t')));
    if (Line.starts_with("@@ ")) {
      IsInHeading = false;
      Found.Changes[File].push_back(linesOfHunk(Line));
    }
  }
  for (const StringRef Name : llvm::split(Unknown, '\0'))
    if (!Name.empty())
      Found.Changes[realPath(Top + "/" + Name)].emplace_back(0, ~0U);
  return Found;
}

bool ChangedLines::has(StringRef File, unsigned Line) const {
  const auto Found = Changes.find(File);
  return Found != Changes.end() &&
         llvm::any_of(Found->second, [&](const auto &Lines) {
           return Lines.first <= Line && Line <= Lines.second;
         });
}

} // namespace clang::tidy::cuda::tool
