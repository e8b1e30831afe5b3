// Every file goes by its real path, so that two routes to one header are one
// file.

#pragma once

#include "llvm/ADT/Twine.h"
#include <string>

namespace clang::tidy::cuda {

/// `Path` from `Base` (by default the working folder), with links resolved as
/// far as it exists.
std::string realPath(const llvm::Twine &Path, llvm::StringRef Base = {});

bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

/// The way from `Folder` to `Path`; both are real paths.
std::string relativePath(llvm::StringRef Path, llvm::StringRef Folder);

/// Relative to the working folder if it lies there.
std::string displayPath(llvm::StringRef Path);

enum class FileRole { CudaSource, CxxSource, CSource, Header, Other };

/// The one list of file extensions.
FileRole roleOf(llvm::StringRef Path);
/// A header whose extension says that it is CUDA.
bool isCudaHeader(llvm::StringRef Path);

/// A program in a language that has bindings to CUDA's driver.
bool isScript(llvm::StringRef Path);

inline bool isSource(llvm::StringRef Path) {
  return roleOf(Path) < FileRole::Header;
}

} // namespace clang::tidy::cuda
