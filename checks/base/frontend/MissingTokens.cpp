// nvcc does without some tokens. It takes `Step<T>::apply<2>(x)`, in which
// clang sees two comparisons, and `"r"(a) "r"(b)` in inline assembly. This
// slips clang the `template` or the comma, as a token that is in no file.

#include "checks/base/frontend/Adaptations.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"

namespace clang::tidy::cuda {
namespace {

using TokenWatcher = llvm::unique_function<void(const Token &)>;

/// The preprocessor has one watcher, and no way to ask for it. clangd's must
/// stay, and an explicit instantiation may name a private member.
TokenWatcher &watcherOf(Preprocessor &PP);
template <TokenWatcher Preprocessor::*Member> struct WatcherAccess {
  friend TokenWatcher &watcherOf(Preprocessor &PP) { return PP.*Member; }
};
template struct WatcherAccess<&Preprocessor::OnToken>;

struct CallOfTemplate {
  StringRef Name;
  /// `f(a.x < b, c > (d))` has the same shape.
  bool HasComma = false;
};

/// Reads `name<...>(`. The text ends with a null.
std::optional<CallOfTemplate> readCall(const char *At) {
  const auto Skip = [&](auto IsSkipped) {
    const char *Start = At;
    while (IsSkipped(*At))
      ++At;
    return StringRef(Start, At - Start);
  };
  const auto IsSpace = [](char C) { return isWhitespace(C); };
  Skip(IsSpace);
  CallOfTemplate Call{
      Skip([](char C) { return isAsciiIdentifierContinue(C); })};
  Skip(IsSpace);
  if (Call.Name.empty() || Call.Name == "operator" || At[0] != '<' ||
      At[1] == '<')
    return std::nullopt;
  int Angles = 0, Parentheses = 0;
  do {
    const char C = *At++;
    if (!C || StringRef(";{}\"#").contains(C) ||
        (C == '/' && (*At == '/' || *At == '*')) ||
        (Parentheses == 0 &&
         (StringRef(")?=|&").contains(C) || (C == '-' && *At == '>'))))
      return std::nullopt;
    Parentheses += (C == '(') - (C == ')');
    if (Parentheses == 0) {
      Angles += (C == '<') - (C == '>');
      Call.HasComma |= C == ',' && Angles == 1;
    }
  } while (Angles > 0);
  Skip(IsSpace);
  return *At == '(' ? std::optional(Call) : std::nullopt;
}

class TokenSupplier : public SemaConsumer {
public:
  void InitializeSema(Sema &S) override {
    TokenWatcher Earlier = std::move(watcherOf(S.PP));
    S.PP.setTokenWatcher([this, &PP = S.PP, Earlier = std::move(Earlier)](
                             const Token &Next) mutable {
      if (Earlier)
        Earlier(Next);
      if (Next.isOneOf(tok::coloncolon, tok::period, tok::arrow) &&
          lacksKeyword(Next, PP.getSourceManager()))
        supply(tok::kw_template, Next.getLocation(), PP);
      if (lacksComma(Next, PP.getSourceManager()))
        supply(tok::comma, Next.getLocation(), PP);
      if (Next.is(tok::less) && Previous == tok::identifier)
        LastTemplate = LastName;
      if (Next.is(tok::identifier))
        LastName = Next.getIdentifierInfo()->getName();
      Previous = Next.getKind();
    });
  }

  void HandleTagDeclDefinition(TagDecl *Tag) override {
    for (const Decl *Member : Tag->noload_decls())
      if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member))
        MemberTemplates.insert(Template->getIdentifier());
    Identifiers = &Tag->getASTContext().Idents;
  }

private:
  bool lacksKeyword(const Token &Access, const SourceManager &SM) const {
    const bool FollowsArguments =
        Previous == tok::greater || Previous == tok::greatergreater;
    const bool IsScope = Access.is(tok::coloncolon);
    if (IsScope && !FollowsArguments && Previous != tok::identifier)
      return false;
    const std::optional<CallOfTemplate> Call = readCall(
        SM.getCharacterData(Access.getLocation()) + Access.getLength());
    if (!Call || SM.isInSystemHeader(Access.getLocation()))
      return false;
    // A class from a preamble is not known here.
    if (!Call->HasComma && !IsScope)
      return true;
    // `Step<T>::Step<T>()` is a constructor.
    if (!Call->HasComma && FollowsArguments)
      return Call->Name != LastTemplate;
    return Identifiers &&
           MemberTemplates.contains(&Identifiers->get(Call->Name));
  }

  bool lacksComma(const Token &Next, const SourceManager &SM) {
    if (Next.isOneOf(tok::kw_asm, tok::semi))
      AssemblyDepth = Next.is(tok::kw_asm);
    if (AssemblyDepth == 0)
      return false;
    AssemblyDepth += Next.is(tok::l_paren) - Next.is(tok::r_paren);
    if (Next.isNot(tok::r_paren) || AssemblyDepth != 2)
      return false;
    const char *After = SM.getCharacterData(Next.getLocation()) + 1;
    while (isWhitespace(*After) || *After == '\\')
      ++After;
    return *After == '"';
  }

  static void supply(tok::TokenKind Kind, SourceLocation Loc,
                     Preprocessor &PP) {
    auto Added = std::make_unique<Token[]>(1);
    Added[0].startToken();
    Added[0].setKind(Kind);
    if (const char *Keyword = tok::getKeywordSpelling(Kind))
      Added[0].setIdentifierInfo(PP.getIdentifierInfo(Keyword));
    Added[0].setLocation(Loc);
    PP.EnterTokenStream(std::move(Added), 1, /*DisableMacroExpansion=*/true,
                        /*IsReinject=*/true);
  }

  tok::TokenKind Previous = tok::eof;
  /// In an `asm` statement, one more than the open parentheses.
  int AssemblyDepth = 0;
  StringRef LastName, LastTemplate;
  IdentifierTable *Identifiers = nullptr;
  llvm::DenseSet<const IdentifierInfo *> MemberTemplates;
};

} // namespace

std::unique_ptr<ASTConsumer> createTokenSupplier() {
  return std::make_unique<TokenSupplier>();
}

} // namespace clang::tidy::cuda
