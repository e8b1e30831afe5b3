#include "tool/report/Formats.h"
#include "tool/input/Paths.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Process.h"

namespace clang::tidy::cuda::tool {

std::string asUnicode(llvm::StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

std::string checkoutFolder() {
  const std::string Here = realPath(".");
  const std::string Checkout =
      realPath(llvm::sys::Process::GetEnv("GITHUB_WORKSPACE").value_or("."));
  return isWithin(Here, Checkout) ? Checkout : Here;
}

std::vector<FileChange> changesFor(const Finding &One, const Survey &Found,
                                   FileStore &Files) {
  ChangeSet Alone;
  Alone.add(Found.editsOf(One));
  return llvm::expectedToOptional(Alone.changes(Files))
      .value_or(std::vector<FileChange>());
}

Place placeOf(const UnparsedFile &Failed) {
  return Failed.FirstError.Where.isValid() ? Failed.FirstError.Where
                                           : Place{Failed.File, 0};
}

} // namespace clang::tidy::cuda::tool
