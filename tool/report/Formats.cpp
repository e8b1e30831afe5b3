#include "tool/report/Formats.h"
#include "checks/base/source/Paths.h"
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

std::vector<FileChange> changesFor(const Finding &One, const Survey &Found) {
  if (!One.Repair)
    return {};
  std::vector<FileChange> Changes =
      ChangeSet(*One.Repair).changes(Found.Includes);
  for (FileChange &Change : Changes)
    Change.Edits = joinAtOnePlace(Change.Edits);
  return Changes;
}

Place placeOf(const UnparsedFile &Failed) {
  return Failed.FirstError.Where.isValid() ? Failed.FirstError.Where
                                           : Place{Failed.File, 0};
}

} // namespace clang::tidy::cuda::tool
