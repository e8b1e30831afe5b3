// Text that clang cannot parse as it is written. It is changed in memory, no
// offset moves, and it is put back before any check reads it.

#pragma once

#include "clang/AST/ASTConsumer.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda {

/// Other text of the same length.
struct Respelling {
  size_t Offset;
  std::string Text;
};

/// Joins the chevrons of `kernel << <1, 1 >> >()`.
std::vector<Respelling> joinChevrons(StringRef Text);

/// Blanks the template argument that CUB 3's collectives no longer take.
std::vector<Respelling> blankArchitectures(StringRef Text);

/// Blanks each `#error` that depends on which compiler reads it. The build's
/// compiler is not clang.
std::vector<Respelling> blankCompilerErrors(StringRef Text);

/// Blanks what is no valid C++ in the toolkit's headers.
std::vector<Respelling> blankLibraryFaults(StringRef Text);

using FindRespellings = std::vector<Respelling>(StringRef Text);

/// `InUserFiles` are not applied to system headers.
std::unique_ptr<ASTConsumer>
createRespeller(Preprocessor &PP, ArrayRef<FindRespellings *> Everywhere,
                ArrayRef<FindRespellings *> InUserFiles);

} // namespace clang::tidy::cuda
