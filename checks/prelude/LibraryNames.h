#ifndef CUDA_TIDY_CHECKS_PRELUDE_LIBRARYNAMES_H
#define CUDA_TIDY_CHECKS_PRELUDE_LIBRARYNAMES_H

#include "clang/AST/ASTConsumer.h"
#include <memory>

namespace clang::tidy::cuda {

/// A program for CUB 3 may define `Sum` and say `using namespace cub`. This
/// withdraws the prelude's `cub::Sum`, which would make the name ambiguous.
std::unique_ptr<ASTConsumer> createLibraryNameWithdrawer();

} // namespace clang::tidy::cuda

#endif
