// What version control knows about the project.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace clang::tidy::cuda::tool {

/// The top of the checkout that holds `Path`; empty if there is none.
llvm::StringRef repositoryOf(llvm::StringRef Path);

bool isGitCheckout(llvm::StringRef Top);
/// What git prints there.
llvm::Expected<std::string> runGit(llvm::StringRef Top,
                                   llvm::ArrayRef<llvm::StringRef> Arguments);

/// The files and folders that git ignores in the checkout at `Top`. There are
/// none if it is not git's, or if git is not installed.
llvm::Expected<std::vector<std::string>> ignoredPaths(llvm::StringRef Top);

} // namespace clang::tidy::cuda::tool
