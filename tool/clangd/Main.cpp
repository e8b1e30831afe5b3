// cuda-tidy-clangd: clangd with our checks, set up for code written for nvcc.

#include "checks/base/check/TidyCheck.h"
#include "checks/base/cuda/Toolkit.h"
#include "tool/clangd/Checks.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace clang::clangd {

int clangdMain(int Count, char **Arguments);

namespace remote {

struct NoIndex {};

/// clangd asks for this, and the real one would need gRPC.
std::unique_ptr<NoIndex> getClient(llvm::StringRef, llvm::StringRef) {
  llvm::errs() << "cuda-tidy-clangd cannot use a remote index\n";
  return nullptr;
}

} // namespace remote
} // namespace clang::clangd

int main(int Count, char **Original) {
  using namespace clang::tidy::cuda;
  projectFinder() = editor::findProject;

  // clangd would look for clang's own headers beside this program.
  std::string Resources = "--resource-dir=" + clangResources();
  std::vector<char *> Arguments(Original, Original + Count);
  if (llvm::none_of(Arguments, [](llvm::StringRef Argument) {
        return Argument.ltrim('-').starts_with("resource-dir");
      }))
    Arguments.insert(Arguments.begin() + 1, Resources.data());
  Arguments.push_back(nullptr);
  return clang::clangd::clangdMain(int(Arguments.size()) - 1, Arguments.data());
}
