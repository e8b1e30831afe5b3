// The manual's page for each check, which is built into the program.

#pragma once

#include "llvm/Support/Error.h"

namespace clang::tidy::cuda::tool {

/// Markdown. The `cuda-` of the name may be left out.
llvm::Expected<llvm::StringRef> checkPage(llvm::StringRef Check);

/// A page's first paragraph, on one line and without its links.
std::string firstParagraph(llvm::StringRef Page);

} // namespace clang::tidy::cuda::tool
