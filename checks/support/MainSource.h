#ifndef CUDA_TIDY_CHECKS_SUPPORT_MAINSOURCE_H
#define CUDA_TIDY_CHECKS_SUPPORT_MAINSOURCE_H

#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda {

inline bool isSourceFile(StringRef Path) {
  return llvm::is_contained({".cu", ".cpp", ".cc", ".cxx", ".c++", ".C", ".c"},
                            llvm::sys::path::extension(Path));
}

/// False for a header that is parsed by itself, as editors do. It has users
/// that are out of sight.
inline bool mainFileIsSource(const SourceManager &SM) {
  return isSourceFile(
      SM.getFilename(SM.getLocForStartOfFile(SM.getMainFileID())));
}

/// Whether no other translation unit is expected to see `Loc`.
inline bool isInMainSource(SourceLocation Loc, const SourceManager &SM) {
  return SM.isInMainFile(Loc) && mainFileIsSource(SM);
}

} // namespace clang::tidy::cuda

#endif
