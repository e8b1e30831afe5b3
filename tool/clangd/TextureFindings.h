// `cuda-texture-reference` for one open file. It plans as `cuda-tidy --fix
// FILE` does, and offers a rewrite only if that file is all that it concerns.

#ifndef CUDA_TIDY_TOOL_CLANGD_TEXTUREFINDINGS_H
#define CUDA_TIDY_TOOL_CLANGD_TEXTUREFINDINGS_H

#include "clang/Basic/Diagnostic.h"

namespace clang {
class ASTContext;
class Preprocessor;
} // namespace clang

namespace clang::tidy::cuda::editor {

struct TextureFinding {
  /// In the main file.
  SourceLocation Loc;
  std::string Message;
  std::vector<std::pair<SourceLocation, std::string>> Notes;
  std::vector<FixItHint> Fix;
};

std::vector<TextureFinding>
findTextures(ASTContext &Unit, const Preprocessor &PP, bool HasErrors);

} // namespace clang::tidy::cuda::editor

#endif
