#ifndef CUDA_TIDY_CHECKS_PRELUDE_SPACEDCHEVRONS_H
#define CUDA_TIDY_CHECKS_PRELUDE_SPACEDCHEVRONS_H

#include "clang/AST/ASTConsumer.h"
#include <memory>

namespace clang {
class Preprocessor;
} // namespace clang

namespace clang::tidy::cuda {

/// Parses `kernel << <1, 1 >> >()` as a launch. The chevrons are joined in
/// memory, no offset moves, and the text is put back before any check reads it.
std::unique_ptr<ASTConsumer> createChevronJoiner(Preprocessor &PP);

} // namespace clang::tidy::cuda

#endif
