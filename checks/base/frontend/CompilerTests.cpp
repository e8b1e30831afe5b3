#include "checks/base/frontend/Respelling.h"
#include "checks/base/source/TokenizedFile.h"

namespace clang::tidy::cuda {

static bool testsCompiler(const Directive *Line) {
  return llvm::any_of(Line->tokens(), [](const RawToken &Token) {
    return Token.Text.starts_with("__clang") ||
           Token.Text.starts_with("__GNUC") ||
           Token.Text.contains("COMPILER_IS");
  });
}

/// A quick test that spares most files the lexer.
static bool hasErrorDirective(StringRef Text) {
  for (size_t At = Text.find("error"); At != StringRef::npos;
       At = Text.find("error", At + 1))
    if (Text.take_front(At).rtrim(" \t").ends_with("#"))
      return true;
  return false;
}

std::vector<Respelling> blankCompilerErrors(StringRef Text) {
  std::vector<Respelling> Blanks;
  if ((!Text.contains("__clang") && !Text.contains("__GNUC")) ||
      !hasErrorDirective(Text))
    return Blanks;
  const TokenizedFile File(Text);
  for (const Directive &Line : File.directives()) {
    bool IsAboutCompiler = false;
    for (const Branch *In = Line.Hash->InBranch; In && Line.Name == "error";
         In = In->Parent)
      IsAboutCompiler |= llvm::any_of(In->Conditions, testsCompiler);
    if (!IsAboutCompiler)
      continue;
    std::string Blank = Line.Hash.textUpTo(Line.End).str();
    for (char &C : Blank)
      C = C == '\n' ? C : ' ';
    Blanks.push_back({Line.Hash->Offset, std::move(Blank)});
  }
  return Blanks;
}

} // namespace clang::tidy::cuda
