#ifndef CUDA_TIDY_CHECKS_SUPPORT_RUNTIMEFILES_H
#define CUDA_TIDY_CHECKS_SUPPORT_RUNTIMEFILES_H

#include "checks/prelude/Prelude.h"

namespace clang::tidy::cuda {

/// The runtime's headers, with names such as `cufetch/texture.cuh`.
llvm::ArrayRef<EmbeddedFile> runtimeFiles();

/// Whether one of them has `Name` as an identifier.
bool runtimeUsesName(llvm::StringRef Name);

} // namespace clang::tidy::cuda

#endif
