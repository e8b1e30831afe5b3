// The manual's page for each check, which is built into the program.

#ifndef CUDA_TIDY_TOOL_REPORT_CHECKPAGES_H
#define CUDA_TIDY_TOOL_REPORT_CHECKPAGES_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace clang::tidy::cuda::tool {

/// Enabled or not, in order.
std::vector<std::string> allChecks();

/// Markdown. The `cuda-` of the name may be left out.
llvm::Expected<llvm::StringRef> checkPage(llvm::StringRef Check);

/// A page's first paragraph, on one line and without its links.
std::string firstParagraph(llvm::StringRef Page);

} // namespace clang::tidy::cuda::tool

#endif
