#ifndef CUDA_TIDY_CHECKS_PRELUDE_FALLBACKLOOKUP_H
#define CUDA_TIDY_CHECKS_PRELUDE_FALLBACKLOOKUP_H

#include "clang/AST/ASTConsumer.h"
#include <memory>

namespace clang::tidy::cuda {

/// Makes a name that the program never declares resolve to the one in
/// `FallbackNamespace`. A global called `texture` thus stays valid.
std::unique_ptr<ASTConsumer> createFallbackLookup();

} // namespace clang::tidy::cuda

#endif
