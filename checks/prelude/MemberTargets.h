#ifndef CUDA_TIDY_CHECKS_PRELUDE_MEMBERTARGETS_H
#define CUDA_TIDY_CHECKS_PRELUDE_MEMBERTARGETS_H

#include "clang/AST/ASTConsumer.h"
#include <memory>

namespace clang {
class Preprocessor;
} // namespace clang

namespace clang::tidy::cuda {

/// nvcc lets a member's definition add `__device__` to a plain declaration;
/// clang sees two functions. This copies such attributes to the declaration
/// just before the definition is parsed.
std::unique_ptr<ASTConsumer> createMemberTargetCopier(Preprocessor &PP);

} // namespace clang::tidy::cuda

#endif
