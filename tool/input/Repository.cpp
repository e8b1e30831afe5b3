#include "tool/input/Repository.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <unistd.h>

namespace clang::tidy::cuda::tool {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

StringRef repositoryOf(StringRef Path) {
  for (; !Path.empty(); Path = llvm::sys::path::parent_path(Path))
    for (const StringRef Marker : {"/.git", "/.hg", "/.svn", "/.jj"})
      if (fs::exists(Path + Marker))
        return Path;
  return {};
}

/// A hook is told which checkout to use, and that may not be this one.
static std::vector<StringRef> environmentForGit() {
  std::vector<StringRef> Variables;
  for (char **Entry = environ; *Entry; ++Entry)
    if (!llvm::is_contained({"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"},
                            StringRef(*Entry).split('=').first))
      Variables.emplace_back(*Entry);
  return Variables;
}

llvm::Expected<std::vector<std::string>> ignoredPaths(StringRef Top) {
  std::vector<std::string> Paths;
  if (!fs::exists(Top + "/.git/HEAD") && !fs::is_regular_file(Top + "/.git"))
    return Paths;
  const llvm::ErrorOr<std::string> Git = llvm::sys::findProgramByName("git");
  if (!Git)
    return Paths;
  llvm::SmallString<128> Output;
  if (const std::error_code Error =
          fs::createTemporaryFile("cuda-tidy", "", Output))
    return llvm::errorCodeToError(Error);
  const llvm::FileRemover Remover(Output);
  // A checkout's monitor is a program, and we run none of the project's.
  if (llvm::sys::ExecuteAndWait(
          *Git,
          {"git", "-C", Top, "-c", "core.fsmonitor=false", "ls-files", "-z",
           "--others", "--ignored", "--exclude-standard", "--directory"},
          environmentForGit(), {StringRef(), Output.str(), StringRef()}) != 0)
    return llvm::createStringError("'git ls-files' fails there");
  const auto Listing = llvm::MemoryBuffer::getFile(Output);
  if (!Listing)
    return llvm::errorCodeToError(Listing.getError());
  for (const StringRef Name : llvm::split((*Listing)->getBuffer(), '\0'))
    if (!Name.empty())
      Paths.push_back((Top + "/" + Name.rtrim('/')).str());
  return Paths;
}

} // namespace clang::tidy::cuda::tool
