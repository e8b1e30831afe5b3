#ifndef CUDA_TIDY_CHECKS_PRELUDE_DIALECT_H
#define CUDA_TIDY_CHECKS_PRELUDE_DIALECT_H

namespace clang {
class CompilerInstance;
} // namespace clang

namespace clang::tidy::cuda {

/// Sets the compiler to accept what nvcc and its host compilers accept. Call it
/// before anything is added to the predefines.
void adoptNvccDialect(CompilerInstance &Compiler);

} // namespace clang::tidy::cuda

#endif
