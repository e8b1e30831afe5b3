// The tool parses many units over one precompiled set of system headers. A walk
// of all declarations would load the whole set, which costs more than the
// parse.

#pragma once

#include "clang/AST/DeclarationName.h"
#include <functional>
#include <vector>

namespace clang {
class ASTContext;
class Decl;
} // namespace clang

namespace clang::tidy::cuda {

/// Set while a unit is parsed over a shared preamble. It gives those of the
/// preamble's declarations, at any depth, that can bear on the program's
/// code: what the unit instantiated, namesakes of its own declarations, and
/// whatever mentions textures or constant memory.
std::function<std::vector<Decl *>()> &preambleShortlist();

/// Set along with it. It gives those of the preamble's top-level declarations
/// that the unit has included, or none if no header there spells any of the
/// names.
std::function<std::vector<Decl *>(llvm::ArrayRef<DeclarationName>)> &
preambleUsers();

/// The unit's top-level declarations, but for those of a shared preamble.
std::vector<Decl *> parsedDeclarations(ASTContext &Context);

/// The declaration at global scope that is `Inner`, or holds it.
const Decl &outermost(const Decl &Inner);

} // namespace clang::tidy::cuda
