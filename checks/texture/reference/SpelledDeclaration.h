// A texture's declaration as tokens. The AST has neither the place of `const`
// nor anything from an inactive branch, so slots are written from these.

#pragma once

#include "checks/texture/reference/Facts.h"

namespace clang::tidy::cuda::texture {

/// Each end is one past the last token.
struct SpelledDeclarator {
  Cursor Name, NameEnd, Arguments, ArgumentsEnd, End;

  bool hasInitializer() const { return End != NameEnd; }
};

struct SpelledDeclaration {
  Cursor Begin, Const;
  bool IsTypedef = false, IsExtern = false, HasMemorySpace = false;
  std::vector<SpelledDeclarator> Declarators;
};

/// The first of the specifiers that precede `Type`.
Cursor firstSpecifier(Cursor Type);

/// The `__constant__` of the declaration that starts at `Begin`.
NodeEdit storageEdit(Cursor Begin, const NodeId &Node);

/// Reads `specifiers type name [initializer], ...` up to its `;`, or to the end
/// of the macro that holds it. In `NAME(x)`, a macro makes the name.
std::optional<SpelledDeclaration>
readDeclaration(Cursor Begin, llvm::function_ref<bool(StringRef)> IsMacro);

/// The slot form's edits, less the storage and the type: `const` goes, and
/// constructor arguments move to a `CUFETCH_SLOT_DEFAULTS`. An announced
/// slot has one even without arguments.
std::vector<NodeEdit> slotEdits(const SpelledDeclaration &Declaration,
                                const NodeId &Node);

} // namespace clang::tidy::cuda::texture
