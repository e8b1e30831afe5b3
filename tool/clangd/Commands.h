// Gives clangd the command that cuda-tidy would parse a file with.

#pragma once

#include "clang/Tooling/CompilationDatabase.h"

namespace clang::tidy::cuda::editor {

/// A command that defines this macro is unusable, and its value says why.
inline constexpr llvm::StringLiteral ProblemMacro = "__cuda_tidy_problem";

/// Respells nvcc's commands for clang. clangd would lose flags when it borrows
/// one of them for a header.
std::unique_ptr<tooling::CompilationDatabase>
translateNvcc(std::unique_ptr<tooling::CompilationDatabase> Listed);

/// Completes a command that is listed, borrowed or made up. `Configure` applies
/// the user's settings, which have the last word.
void adaptCommand(
    tooling::CompileCommand &Command, StringRef File,
    llvm::function_ref<void(tooling::CompileCommand &)> Configure);

} // namespace clang::tidy::cuda::editor
