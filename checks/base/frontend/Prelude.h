// The prelude declares what CUDA 12 and 13 removed, so that old code has an
// AST. A frontend plugin adds it to every parse in this process.

#pragma once

#include "checks/base/source/Ownership.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace clang {
class Preprocessor;
} // namespace clang

namespace clang::tidy::cuda {

/// Names in this namespace are found only when ordinary lookup finds nothing,
/// so they never clash with a project's own.
inline constexpr llvm::StringLiteral FallbackNamespace = "__cuda_tidy";

/// A class that converts from and to anything.
inline constexpr llvm::StringLiteral AnyValueClass = "__cuda_tidy_anything";

/// Each part of this file is read only if its `demandMacro` is defined.
inline constexpr llvm::StringLiteral OnDemandFile = "on_demand.h";
/// For a row's full name, or a header's.
std::string demandMacro(StringRef Name);

/// Reads one of the prelude's files next, as if `Loc` included it.
void enterPreludeFile(const Twine &Name, SourceLocation Loc, Preprocessor &PP);

/// Each file's text, by its name in `PreludeFolder`.
const std::map<std::string, std::string> &preludeFiles();

/// `Base`, with the prelude's files laid over it.
std::unique_ptr<llvm::vfs::FileSystem>
withPrelude(IntrusiveRefCntPtr<llvm::vfs::FileSystem> Base);

} // namespace clang::tidy::cuda
