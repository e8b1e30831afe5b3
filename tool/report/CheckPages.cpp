#include "tool/report/CheckPages.h"
#include "checks/Checks.h"
#include "checks/base/cuda/RuntimeFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace clang::tidy::cuda::tool {

llvm::Expected<StringRef> checkPage(StringRef Check) {
  static const EmbeddedFile Pages[] = {
#include "CheckPages.inc"
  };
  for (const EmbeddedFile &Page : Pages)
    if (Page.Name == (Check + ".md").str() ||
        Page.Name == ("cuda-" + Check + ".md").str())
      return Page.Contents;
  return llvm::createStringError(
      "there is no page on '" + Check + "'; the checks are " +
      llvm::join(llvm::map_range(allChecks(), std::mem_fn(&CheckEntry::Name)),
                 ", "));
}

std::string firstParagraph(StringRef Page) {
  std::string Text = Page.split("\n\n").second.split("\n\n").first.trim().str();
  llvm::replace(Text, '\n', ' ');
  const llvm::Regex Link(R"(\[([^]]*)\]\([^)]*\))");
  while (Link.match(Text))
    Text = Link.sub("\\1", Text);
  return Text;
}

} // namespace clang::tidy::cuda::tool
