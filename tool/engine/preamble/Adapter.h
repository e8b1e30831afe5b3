#pragma once

#include "tool/engine/preamble/Preamble.h"
#include "clang/Basic/SourceLocation.h"

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace clang::tidy::cuda::tool {

/// Sets the compiler to start from `Shared`, which must be mounted.
void startFromPreamble(const Contents &Shared, CompilerInstance &Compiler);

/// Runs `Checks` so that they load little of the preamble. If `Mismatch` is set
/// afterwards, what they found may differ from a plain parse, and is void.
/// After an error they run only if `Errors` is given, which lists the places
/// that the errors and their notes name.
std::unique_ptr<ASTConsumer>
adaptToPreamble(std::unique_ptr<ASTConsumer> Checks, const Contents &Shared,
                CompilerInstance &Compiler,
                const std::vector<SourceLocation> *Errors,
                std::string &Mismatch);

} // namespace clang::tidy::cuda::tool
