// The prelude declares what CUDA 12 and 13 removed, so that old code has an
// AST. A frontend plugin adds it to every parse in this process.

#ifndef CUDA_TIDY_CHECKS_PRELUDE_PRELUDE_H
#define CUDA_TIDY_CHECKS_PRELUDE_PRELUDE_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace clang::tidy::cuda {

struct EmbeddedFile {
  llvm::StringRef Name;
  llvm::StringRef Contents;
};

/// The folder in which the prelude's files appear. It exists only in memory.
inline constexpr llvm::StringLiteral PreludeFolder = "/cuda-tidy-prelude";

/// Names in this namespace are found only when ordinary lookup finds nothing,
/// so they never clash with a project's own.
inline constexpr llvm::StringLiteral FallbackNamespace = "__cuda_tidy";

llvm::ArrayRef<EmbeddedFile> preludeFiles();

/// `Base`, with the prelude's files laid over it.
std::unique_ptr<llvm::vfs::FileSystem>
withPrelude(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Base);

bool isInPrelude(SourceLocation Loc, const SourceManager &SM);

} // namespace clang::tidy::cuda

#endif
