#ifndef CUDA_TIDY_CHECKS_PRELUDE_REMOVEDFIELDS_H
#define CUDA_TIDY_CHECKS_PRELUDE_REMOVEDFIELDS_H

#include "clang/AST/ASTConsumer.h"
#include <memory>

namespace clang::tidy::cuda {

/// Gives `cudaDeviceProp` back the fields that CUDA 13 took from it.
std::unique_ptr<ASTConsumer> createFieldRestorer();

} // namespace clang::tidy::cuda

#endif
