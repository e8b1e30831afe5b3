// The tool names every file by its real path, so that two routes to one header
// are one file.

#ifndef CUDA_TIDY_TOOL_INPUT_PATHS_H
#define CUDA_TIDY_TOOL_INPUT_PATHS_H

#include "llvm/ADT/Twine.h"
#include <string>

namespace clang::tidy::cuda::tool {

/// `Path` from `Base` (by default the working folder), with links resolved as
/// far as it exists.
std::string realPath(const llvm::Twine &Path, llvm::StringRef Base = {});

bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

/// The way from `Folder` to `Path`; both are real paths.
std::string relativePath(llvm::StringRef Path, llvm::StringRef Folder);

/// Relative to the working folder if it lies there.
std::string displayPath(llvm::StringRef Path);

} // namespace clang::tidy::cuda::tool

#endif
