// The names of the removed API, and what each becomes.

#pragma once

#include "clang/AST/Type.h"

namespace clang::tidy::cuda {

/// The first major version of CUDA without texture references.
inline constexpr unsigned ReferencesRemovedIn = 12;

/// The removed host functions.
std::vector<StringRef> legacyFunctionNames();

/// The runtime's name for a host function such as `cudaBindTexture`, or empty.
StringRef newFunctionName(StringRef Old);

/// The runtime's name for `texture`, `surface` or one of their base classes, or
/// empty.
StringRef newTypeName(StringRef Old, bool AsSlot = false);

/// `tex2D`, `surf1Dwrite` and the like.
bool isAccessName(StringRef Name);

/// `cuTexRefSetArray`, `cuModuleGetTexRef` and the like.
bool isDriverReferenceName(StringRef Name);

/// Declared by the prelude or by the CUDA toolkit, not by the program or a
/// library.
bool isFromToolkit(const Decl &Declaration);

/// Whether the unit is a module that keeps its references on every toolkit.
/// Those of CUDA 11 then count as no removed class.
bool hasNamedForm(const ASTContext &Context);

/// `texture` or `surface`, as the toolkit has them.
bool isLegacyTemplate(const TemplateDecl *Template);

/// The name of the removed class that `Type` is, or empty.
StringRef legacyClassName(QualType Type);

/// Whether it is one of those classes, behind any pointers and references.
bool refersToLegacyClass(QualType Type);

} // namespace clang::tidy::cuda
