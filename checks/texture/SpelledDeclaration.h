// A texture's declaration as tokens. The AST has neither the place of `const`
// nor anything from an inactive branch, so slots are written from these.

#ifndef CUDA_TIDY_CHECKS_TEXTURE_SPELLEDDECLARATION_H
#define CUDA_TIDY_CHECKS_TEXTURE_SPELLEDDECLARATION_H

#include "checks/support/TokenizedFile.h"
#include "checks/texture/Facts.h"

namespace clang::tidy::cuda::texture {

/// Token indices; each end is one past the last token.
struct SpelledDeclarator {
  size_t Name = 0, NameEnd = 0;
  size_t Arguments = 0, ArgumentsEnd = 0;
  size_t End = 0;

  bool hasInitializer() const { return End != NameEnd; }
};

struct SpelledDeclaration {
  size_t Begin = 0;
  std::optional<size_t> Const;
  bool IsTypedef = false, IsExtern = false, HasMemorySpace = false;
  std::vector<SpelledDeclarator> Declarators;
};

/// The first of the specifiers that precede the type at `Type`.
size_t firstSpecifier(const TokenizedFile &File, size_t Type);

/// Where `__constant__` goes in the declaration that starts at `Begin`.
unsigned storageOffset(const TokenizedFile &File, size_t Begin);

/// Reads `specifiers type name [initializer], ...` up to its `;`, or to the end
/// of the macro that holds it.
std::optional<SpelledDeclaration> readDeclaration(const TokenizedFile &File,
                                                  size_t Begin);

/// The slot form's edits, less the storage and the type: `const` goes, and
/// constructor arguments move to a `CUFETCH_SLOT_DEFAULTS`. An announced
/// slot has one even without arguments.
std::vector<Edit> slotEdits(const TokenizedFile &File, const std::string &Path,
                            const SpelledDeclaration &Declaration,
                            const NodeId &Node);

} // namespace clang::tidy::cuda::texture

#endif
