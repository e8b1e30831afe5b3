#include "checks/base/frontend/Adaptations.h"
#include "checks/base/frontend/Prelude.h"
#include "clang/Lex/Lexer.h"
#include "clang/Sema/ExternalSemaSource.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"

namespace clang::tidy::cuda {
namespace {

DeclContextLookupResult findFallback(ASTContext &Context,
                                     DeclarationName Name) {
  // C has no namespaces, so there the name is a prefix.
  if (!Context.getLangOpts().CPlusPlus)
    return Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(
        (FallbackNamespace + "_" + Name.getAsString()).str()));
  const auto *Namespace = Context.getTranslationUnitDecl()
                              ->lookup(&Context.Idents.get(FallbackNamespace))
                              .find_first<NamespaceDecl>();
  return Namespace ? Namespace->lookup(Name) : DeclContextLookupResult();
}

bool mayPrecede(SourceLocation Name, tok::TokenKind Kind, const Sema &S) {
  if (Name.isMacroID())
    return true;
  const std::optional<Token> Next =
      Lexer::findNextToken(Name, S.getSourceManager(), S.getLangOpts());
  return Next && Next->is(Kind);
}

/// A global `saturate(float3)` overloads the removed `saturate(float)`, and
/// must not hide it. Ours are templates, so they never clash with it.
void revealOverloads(const LookupResult &Declared) {
  const Sema &S = Declared.getSema();
  if (!S.CurContext->getRedeclContext()->isTranslationUnit())
    return;
  for (NamedDecl *Found : findFallback(S.Context, Declared.getLookupName()))
    if (isa<FunctionTemplateDecl>(Found) &&
        mayPrecede(Declared.getNameLoc(), tok::l_paren, S))
      S.Context.getTranslationUnitDecl()->makeDeclVisibleInContext(Found);
}

class FallbackSource : public ExternalSemaSource {
public:
  bool LookupUnqualified(LookupResult &Result, Scope *) override {
    if (Result.getNameLoc().isInvalid())
      return false;
    if (Result.isForRedeclaration()) {
      revealOverloads(Result);
      return false;
    }
    const Sema &S = Result.getSema();
    for (NamedDecl *Found : findFallback(S.Context, Result.getLookupName()))
      if (Found->isInIdentifierNamespace(Result.getIdentifierNamespace()) &&
          (!isa<ClassTemplateDecl>(Found) ||
           mayPrecede(Result.getNameLoc(), tok::less, S)))
        Result.addDecl(Found);
    Result.resolveKind();
    return !Result.empty();
  }
};

/// `::name` never reaches the fallback, so the name becomes an ordinary global
/// once a file that spells it so is entered.
class RevealQualifiedNames : public PPCallbacks {
public:
  explicit RevealQualifiedNames(ASTContext &Context) : Context(Context) {}

  void FileChanged(SourceLocation Loc, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    const SourceManager &SM = Context.getSourceManager();
    const FileID File = SM.getFileID(Loc);
    // The main file is entered before the prelude, so it is read on return.
    if (Kind != SrcMgr::C_User ||
        findFallback(Context, &Context.Idents.get("__is_complete")).empty() ||
        !Read.insert(File).second)
      return;
    const StringRef Text = SM.getBufferData(File);
    for (size_t At = Text.find("::"); At != StringRef::npos;
         At = Text.find("::", At + 2))
      if (At == 0 ||
          (!isAsciiIdentifierContinue(Text[At - 1]) && Text[At - 1] != '>'))
        reveal(Text.substr(At + 2).take_while(
            [](char C) { return isAsciiIdentifierContinue(C); }));
  }

private:
  void reveal(StringRef Spelling) {
    const DeclarationName Name = &Context.Idents.get(Spelling);
    TranslationUnitDecl *Global = Context.getTranslationUnitDecl();
    if (!Global->lookup(Name).empty())
      return;
    for (NamedDecl *Found : findFallback(Context, Name))
      if (!isa<ClassTemplateDecl>(Found) || mentionsTemplate(Spelling))
        Global->makeDeclVisibleInContext(Found);
  }

  /// `Spelling` points into the file, whose text ends with a null.
  static bool mentionsTemplate(StringRef Spelling) {
    const char *Next = Spelling.end();
    while (isWhitespace(*Next))
      ++Next;
    return *Next == '<';
  }

  ASTContext &Context;
  llvm::DenseSet<FileID> Read;
};

class FallbackInstaller : public SemaConsumer {
public:
  void InitializeSema(Sema &S) override {
    Analysis = &S;
    S.addExternalSource(llvm::makeIntrusiveRefCnt<FallbackSource>());
    S.PP.addPPCallbacks(std::make_unique<RevealQualifiedNames>(S.Context));
  }

  /// `struct textureReference;` means the removed type, and must not hide it.
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    auto *Record = Group.isSingleDecl()
                       ? dyn_cast<CXXRecordDecl>(Group.getSingleDecl())
                       : nullptr;
    if (Record && Analysis && !Record->hasDefinition() &&
        findFallback(Analysis->Context, Record->getDeclName())
            .find_first<CXXRecordDecl>()) {
      Analysis->IdResolver.RemoveDecl(Record);
      Analysis->TUScope->RemoveDecl(Record);
      Record->getLexicalDeclContext()->removeDecl(Record);
    }
    return true;
  }

private:
  Sema *Analysis = nullptr;
};

} // namespace

std::unique_ptr<ASTConsumer> createFallbackLookup() {
  return std::make_unique<FallbackInstaller>();
}

} // namespace clang::tidy::cuda
