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

std::vector<FileChange> FixLister::changesFor(const Finding &One) {
  constexpr size_t MostRepeatedEdits = 2000;
  WasWithheld = One.Repair && EditsGiven[One.Repair.get()] > MostRepeatedEdits;
  if (!One.Repair || WasWithheld)
    return {};
  EditsGiven[One.Repair.get()] += One.Repair->Edits.size();
  Fix Own = *One.Repair;
  if (!Own.IsUnsafe && Own.Basis < FixBasis::WholeSource) {
    std::vector<Edit> Present = Own.Edits;
    llvm::append_range(Present, AddedLines);
    for (const Edit &Line :
         Includes.linesFor(std::exchange(Own.Includes, {}), Present))
      Own.Edits.push_back(AddedLines.emplace_back(Line));
  }
  std::vector<FileChange> Changes = ChangeSet(Own).changes(Includes);
  for (FileChange &Change : Changes)
    Change.Edits = joinAtOnePlace(Change.Edits);
  return Changes;
}

Place placeOf(const UnparsedFile &Failed) {
  return Failed.FirstError.Where.isValid() ? Failed.FirstError.Where
                                           : Place{Failed.File, 0};
}

} // namespace clang::tidy::cuda::tool
