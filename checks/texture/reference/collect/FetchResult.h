#pragma once

#include "clang/AST/Decl.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang::tidy::cuda::texture {

/// The type that a fetch from an object must spell out, where a reference
/// deduced it.
struct FetchResult {
  std::string Spelling;
  /// Typedefs that `Spelling` looks through, and that must be the same in
  /// every configuration.
  std::vector<const TypedefNameDecl *> Typedefs;
  /// `Spelling` is the project's typedef, and not one of CUDA's types.
  bool IsProjects = false;
};

/// Nothing if a macro or a template decides the type. `IsUniqueName` tells that
/// a typedef's name can mean nothing else in `Reader`.
std::optional<FetchResult>
fetchResult(const VarDecl &Texture, bool IsGather, const DeclContext &Reader,
            llvm::function_ref<bool(StringRef)> IsUniqueName);

} // namespace clang::tidy::cuda::texture
