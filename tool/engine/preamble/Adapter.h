#pragma once

#include "tool/engine/preamble/Preamble.h"

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace clang::tidy::cuda::tool {

/// Sets the compiler to start from `Shared`, which must be mounted.
void startFromPreamble(const Contents &Shared, CompilerInstance &Compiler);

/// Runs `Checks` so that they load little of the preamble. If `Mismatch` is set
/// afterwards, what they found may differ from a plain parse, and is void.
std::unique_ptr<ASTConsumer>
adaptToPreamble(std::unique_ptr<ASTConsumer> Checks, const Contents &Shared,
                CompilerInstance &Compiler, std::string &Mismatch);

} // namespace clang::tidy::cuda::tool
