#pragma once

namespace clang {
class VarDecl;
} // namespace clang

namespace clang::tidy::cuda {

/// Whether it is declared `__shared__`. Ask this and not for clang's attribute,
/// which a variable that may have a constructor lacks.
bool isShared(const VarDecl &Variable);

} // namespace clang::tidy::cuda
