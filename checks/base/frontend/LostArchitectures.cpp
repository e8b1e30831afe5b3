#include "checks/base/cuda/RemovedSpellings.h"
#include "checks/base/frontend/Respelling.h"

namespace clang::tidy::cuda {

std::vector<Respelling> blankArchitectures(StringRef Text) {
  std::vector<Respelling> Blanks;
  if (!Text.contains("cub"))
    return Blanks;
  const TokenizedFile File(Text);
  for (Cursor At = File.begin(); At; ++At)
    for (const RawToken &Token : architectureArgument(At))
      Blanks.push_back({Token.Offset, std::string(Token.Text.size(), ' ')});
  return Blanks;
}

} // namespace clang::tidy::cuda
