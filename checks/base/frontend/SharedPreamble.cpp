#include "checks/base/frontend/SharedPreamble.h"
#include "clang/AST/ASTContext.h"

namespace clang::tidy::cuda {

std::function<std::vector<Decl *>()> &preambleShortlist() {
  static std::function<std::vector<Decl *>()> Shortlist;
  return Shortlist;
}

std::function<std::vector<Decl *>(ArrayRef<DeclarationName>)> &preambleUsers() {
  static std::function<std::vector<Decl *>(ArrayRef<DeclarationName>)> Users;
  return Users;
}

std::vector<Decl *> parsedDeclarations(ASTContext &Context) {
  const TranslationUnitDecl &Unit = *Context.getTranslationUnitDecl();
  if (!preambleShortlist())
    return {Unit.decls_begin(), Unit.decls_end()};
  std::vector<Decl *> Parsed;
  for (Decl *Declared : Unit.noload_decls())
    if (!Declared->isFromASTFile())
      Parsed.push_back(Declared);
  return Parsed;
}

const Decl &outermost(const Decl &Inner) {
  const Decl *Outer = &Inner;
  while (!Outer->getDeclContext()->getRedeclContext()->isTranslationUnit())
    Outer = cast<Decl>(Outer->getDeclContext()->getRedeclContext());
  return *Outer;
}

} // namespace clang::tidy::cuda
