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

bool isGitCheckout(StringRef Top) {
  return !Top.empty() &&
         (fs::exists(Top + "/.git/HEAD") || fs::is_regular_file(Top + "/.git"));
}

llvm::Expected<std::string> runGit(StringRef Top,
                                   llvm::ArrayRef<StringRef> Arguments) {
  const llvm::ErrorOr<std::string> Git = llvm::sys::findProgramByName("git");
  if (!Git)
    return llvm::createStringError("git is not installed");
  llvm::SmallString<128> Output;
  if (const std::error_code Error =
          fs::createTemporaryFile("cuda-tidy", "", Output))
    return llvm::errorCodeToError(Error);
  const llvm::FileRemover Remover(Output);
  // A checkout's monitor is a program, and we run none of the project's.
  std::vector<StringRef> Command{"git", "-C", Top, "-c",
                                 "core.fsmonitor=false"};
  llvm::append_range(Command, Arguments);
  if (llvm::sys::ExecuteAndWait(*Git, Command, environmentForGit(),
                                {StringRef(), Output.str(), StringRef()}) != 0)
    return llvm::createStringError("'git " + Arguments.front() +
                                   "' fails there");
  const auto Printed = llvm::MemoryBuffer::getFile(Output);
  if (!Printed)
    return llvm::errorCodeToError(Printed.getError());
  return (*Printed)->getBuffer().str();
}

llvm::Expected<std::vector<std::string>> ignoredPaths(StringRef Top) {
  std::vector<std::string> Paths;
  if (!isGitCheckout(Top) || !llvm::sys::findProgramByName("git"))
    return Paths;
  llvm::Expected<std::string> Listing =
      runGit(Top, {"ls-files", "-z", "--others", "--ignored",
                   "--exclude-standard", "--directory"});
  if (!Listing)
    return Listing.takeError();
  for (const StringRef Name : llvm::split(*Listing, '\0'))
    if (!Name.empty())
      Paths.push_back((Top + "/" + Name.rtrim('/')).str());
  return Paths;
}

} // namespace clang::tidy::cuda::tool
