// The one answer to "whose file is this?". It goes by the folder that holds the
// file, never by the file's name.

#pragma once

#include "clang/Basic/SourceManager.h"

namespace clang::tidy::cuda {

/// The folder in which the prelude's files appear. It exists only in memory.
inline constexpr llvm::StringLiteral PreludeFolder = "/cuda-tidy-prelude";

/// In the heading of each header that is copied, before the runtime's version.
inline constexpr llvm::StringLiteral CopiedPartMark = "Part of cufetch ";

enum class Owner {
  Project,
  /// cufetch, installed or copied into the project.
  Runtime,
  /// CUDA's own API, as the toolkit or clang declares it.
  Toolkit,
  /// Our declarations of what CUDA removed.
  Prelude,
  /// Thrust, CUB, and any other system header.
  Library,
};

/// These take real paths.
Owner ownerOfFolder(StringRef Folder);
Owner ownerOf(StringRef File);
/// A macro's text belongs to the file that expands it.
Owner ownerOf(SourceLocation Loc, const SourceManager &SM);

inline bool isProjectCode(SourceLocation Loc, const SourceManager &SM) {
  return Loc.isValid() && !SM.isInSystemHeader(Loc) &&
         ownerOf(Loc, SM) == Owner::Project;
}

/// Whether `Loc` is in a main file that no other unit is expected to see. A
/// header that is parsed by itself, as editors do, has users out of sight.
bool isInMainSource(SourceLocation Loc, const SourceManager &SM);

} // namespace clang::tidy::cuda
