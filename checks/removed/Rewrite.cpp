#include "checks/removed/Rewrite.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/OperatorPrecedence.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda {
namespace {

using Edits = SmallVector<FixItHint, 3>;

FixItHint replace(Site First, Site Last, const Twine &Text) {
  return FixItHint::CreateReplacement(
      CharSourceRange::getCharRange(First.begin(), Last.end()), Text.str());
}

FixItHint replace(Site Token, const Twine &Text) {
  return replace(Token, Token, Text);
}

FixItHint insert(SourceLocation Loc, StringRef Text) {
  return FixItHint::CreateInsertion(Loc, Text);
}

/// Empty if the uses of one token want different replacements.
StringRef chooseReplacement(const Meaning &Means) {
  const RemovedApi &Api = *Means.Api;
  if (Api.UnsignedReplacement.empty())
    return Api.Replacement;
  const auto Choices = llvm::map_range(Means.Uses, [&](const Expr *Call) {
    return Call->getType()->isUnsignedIntegerType() ? Api.UnsignedReplacement
                                                    : Api.Replacement;
  });
  return !Choices.empty() && llvm::all_equal(Choices) ? *Choices.begin() : "";
}

Edits rename(const Finding &Found, StringRef Replacement) {
  const RemovedApi &Api = *Found.Means.Api;
  const Site Name = Found.At;
  if (Found.Means.IsPasted) {
    StringRef Prefix = Api.Name;
    if (!Prefix.consume_back(Name->Text) || !Replacement.consume_front(Prefix))
      return {};
    return {replace(Name, Replacement)};
  }
  if (Api.Kind == ApiKind::Name && Api.Arguments != 0 &&
      (Name + 1).arguments().size() != Api.Arguments + 1)
    return {};
  if (Api.Scope.empty() || !(Name - 1).is(tok::coloncolon))
    return {replace(Name, Replacement)};
  // An alias for the namespace will do, but not a path or a using-declaration.
  const Site Scope = Name - 2;
  if (!Scope->isIdentifier() || (Scope - 1)->Text == "using" ||
      ((Scope - 1).is(tok::coloncolon) && (Scope - 2)->isIdentifier()))
    return {};
  return {replace(Scope, Name, Replacement)};
}

/// `any(0.5f)` is true and `__any_sync(mask, 0.5f)` is not.
bool narrowsDifferently(const Expr *Use) {
  const auto *Call = cast<CallExpr>(Use);
  const QualType Type = Call->getArg(0)->IgnoreParenImpCasts()->getType();
  return !Type->isIntegerType() ||
         Call->getCalleeDecl()->getASTContext().getTypeSize(Type) > 32;
}

Edits addMask(const Finding &Found) {
  const RemovedApi &Api = *Found.Means.Api;
  const Site Open = Found.At + 1;
  if (!Open.is(tok::l_paren) || Found.Means.IsPasted ||
      (Api.IsCommonWord &&
       (Found.Means.Uses.empty() ||
        llvm::any_of(Found.Means.Uses, narrowsDifferently))))
    return {};
  const bool IsSpaced = (Open + 1)->Offset > Open->end();
  return {replace(Found.At, Api.Replacement),
          replace(Open, IsSpaced ? "(0xffffffff," : "(0xffffffff, ")};
}

Edits addMaskOperand(const Finding &Found) {
  const auto Within = [](Site String, size_t Column) {
    return String.begin().getLocWithOffset(int(Column));
  };
  // The instruction may end in a later piece of the string.
  size_t From = Found.Column;
  for (Site At = Found.At; At.is(tok::string_literal); ++At.Index, From = 0)
    if (const size_t End = At->Text.find(';', From); End != StringRef::npos)
      return {insert(Within(Found.At, Found.Column + 4), ".sync"),
              insert(Within(At, End), ", 0xffffffff")};
  return {};
}

/// Whether the tokens from `First` up to `End` are one postfix expression.
bool isPostfix(Site First, Site End) {
  if (First.File != End.File || First->Directive != End->Directive ||
      First->Branch != End->Branch || First.Index >= End.Index)
    return false;
  for (Site At = First; At.Index < End.Index; ++At.Index) {
    if (At.is(tok::l_paren) || At.is(tok::l_square) || At.is(tok::less))
      At.Index = At.File->Tokens.closing(At.Index).value_or(End.Index);
    else if (!At->isIdentifier() &&
             !llvm::is_contained(
                 {tok::period, tok::arrow, tok::coloncolon, tok::plusplus},
                 At->Kind))
      return false;
    if (At.Index >= End.Index)
      return false;
  }
  return true;
}

/// The token that starts the object, in the same text as the `.` that ends it.
std::optional<Site> findObject(SourceLocation Start, Site Dot,
                               const ProjectText &Project) {
  if (const std::optional<Site> At = Project.siteAt(Start);
      At && isPostfix(*At, Dot))
    return At;
  if (!Start.isMacroID())
    return std::nullopt;
  const SourceManager &SM = Project.preprocessor().getSourceManager();
  if (SM.isMacroArgExpansion(Start))
    if (const std::optional<Site> At =
            findObject(SM.getImmediateSpellingLoc(Start), Dot, Project))
      return At;
  SourceLocation Caller;
  return SM.isAtStartOfImmediateMacroExpansion(Start, &Caller)
             ? findObject(Caller, Dot, Project)
             : std::nullopt;
}

Edits readAttribute(const Finding &Found, const ProjectText &Project) {
  const Site Dot = Found.At - 1;
  if (needsLValue(Found) || Found.Means.IsInDeviceCode ||
      Found.Means.IsPasted || !(Dot.is(tok::period) || Dot.is(tok::arrow)))
    return {};
  const std::optional<Site> Object =
      Found.Means.Uses.empty()
          ? simpleBase(Found.At)
          : findObject(Found.Means.Uses.front()->getBeginLoc(), Dot, Project);
  if (!Object)
    return {};
  return {insert(Object->begin(), Dot.is(tok::arrow)
                                      ? "cufetch::deviceAttribute(*"
                                      : "cufetch::deviceAttribute("),
          replace(Dot, ", "),
          replace(Found.At, Found.Means.Api->Replacement + ")")};
}

bool mentionsFunctorTypedef(const ProjectFile &File) {
  return llvm::any_of(File.Tokens.tokens(), [](const RawToken &Token) {
    return Token.Text == "result_type" || Token.Text == "not1" ||
           Token.Text == "not2" || Token.Text.ends_with("argument_type");
  });
}

/// Whether the class that opens at `Body` spells `Result` as the type that its
/// every `operator()` returns.
bool returnsAsDeclared(Site Body, Site Result, Site ResultEnd) {
  const size_t Length = ResultEnd.Index - Result.Index;
  const size_t End = Body.File->Tokens.closing(Body.Index).value_or(0);
  bool IsFound = false;
  for (Site At = Body; At.Index < End; ++At.Index) {
    if (At->Text != "operator" || !(At + 1).is(tok::l_paren))
      continue;
    Site TypeEnd = At;
    while ((TypeEnd - 1)->Text.starts_with("__"))
      --TypeEnd.Index;
    for (size_t I = 0; I < Length; ++I)
      if ((TypeEnd - Length + I)->Text != (Result + I)->Text)
        return false;
    if (llvm::is_contained({"unsigned", "long", "short"},
                           (TypeEnd - Length - 1)->Text))
      return false;
    IsFound = true;
  }
  return IsFound;
}

Rewrite dropBase(const Finding &Found, const ProjectText &Project) {
  const std::vector<Site> Arguments = (Found.At + 1).arguments();
  Site First = Found.At - 1;
  while (First.is(tok::coloncolon) || First->Text == "thrust" ||
         First->Text == "public")
    --First.Index;
  if (Arguments.size() != Found.Means.Api->Arguments + 1 ||
      !First.is(tok::colon) || !Arguments.back().is(tok::l_brace) ||
      First->Branch != Arguments.back()->Branch ||
      llvm::any_of(Project.files(), mentionsFunctorTypedef))
    return {};
  const Site Body = Arguments.back();
  const StringRef Gap =
      First.File->Tokens.text().slice((First - 1)->end(), First->Offset);
  Rewrite Result;
  Result.Edits = {FixItHint::CreateRemoval(CharSourceRange::getCharRange(
      Gap.trim().empty() ? (First - 1).end() : First.begin(),
      (Body - 1).end()))};
  if (!returnsAsDeclared(Body, Arguments.end()[-2], Body - 1))
    Result.Judgement = "Thrust will take the result type from 'operator()', "
                       "which spells it otherwise";
  return Result;
}

/// The new iterator cannot bind without a size.
bool bindsWithoutSize(const ProjectFile &File) {
  for (Site At{&File, 0}; !At.is(tok::eof); ++At.Index)
    if (At->Text == "BindTexture" && (At + 1).arguments().size() == 2)
      return true;
  return false;
}

Edits dropTextureId(const Finding &Found, const ProjectText &Project) {
  const std::vector<Site> Starts = (Found.At + 1).arguments();
  Edits Result = rename(Found, Found.Means.Api->Replacement);
  if (Result.empty() || Starts.size() < 3 ||
      llvm::any_of(Project.files(), bindsWithoutSize))
    return {};
  Result.push_back(replace(Starts[1] - 1, Starts[2] - 2, ""));
  return Result;
}

Edits unquoteSymbol(const Finding &Found) {
  const Site String =
      (Found.At + 1).arguments()[Found.Means.Api->Arguments - 1];
  const StringRef Name = String->Text.trim('"');
  if (Found.Means.Uses.empty() || (String + 1).is(tok::string_literal))
    return {};
  const auto *Call = cast<CallExpr>(Found.Means.Uses.front());
  ASTContext &Context = Call->getCalleeDecl()->getASTContext();
  const auto *Variable = Context.getTranslationUnitDecl()
                             ->lookup(&Context.Idents.get(Name))
                             .find_first<VarDecl>();
  if (!Variable ||
      !Context.getSourceManager().isBeforeInTranslationUnit(
          Variable->getCanonicalDecl()->getLocation(), Call->getBeginLoc()))
    return {};
  // A parameter or a local often has the name of the symbol that it fills.
  for (Site At = String; At->BodyDepth > 0 || !At.is(tok::r_brace);
       --At.Index) {
    if (At.is(tok::eof) || (At->BodyDepth == 0 && At.is(tok::semi)))
      break;
    if (At->Text == Name)
      return {replace(String, "::" + Name)};
  }
  return {replace(String, Name)};
}

Edits renameHeader(const Finding &Found) {
  const RemovedApi &Api = *Found.Means.Api;
  const SourceLocation Name = Found.At.begin().getLocWithOffset(1);
  return {FixItHint::CreateReplacement(
      CharSourceRange::getCharRange(
          Name, Name.getLocWithOffset(int(Api.Name.size()))),
      Api.Replacement)};
}

} // namespace

bool needsLValue(const Finding &Found) {
  if (Found.Means.IsRemovedApi)
    return Found.Means.NeedsLValue;
  const Site Next = Found.At + 1;
  const std::optional<Site> Base = simpleBase(Found.At);
  const auto IsStep = [](Site At) {
    return At.is(tok::plusplus) || At.is(tok::minusminus);
  };
  return getBinOpPrecedence(Next->Kind, true, true) == prec::Assignment ||
         IsStep(Next) ||
         (Base && (IsStep(*Base - 1) || (*Base - 1).is(tok::amp)));
}

Rewrite rewrite(const Finding &Found, const ProjectText &Project) {
  const RemovedApi &Api = *Found.Means.Api;
  Rewrite Result{{}, Api.Judgement, chooseReplacement(Found.Means)};
  if (Found.Means.IsSomethingElse ||
      (!Api.Header.empty() && !Project.preprocessor().getLangOpts().CPlusPlus))
    return Result;
  if (Api.Kind == ApiKind::FunctorBase)
    return dropBase(Found, Project);
  if (Api.Kind == ApiKind::SymbolByString)
    Result.Edits = unquoteSymbol(Found);
  if (Result.Replacement.empty())
    return Result;

  switch (Api.Kind) {
  case ApiKind::Constant:
    if (!Found.Means.IsPasted && !(Found.At - 1).is(tok::coloncolon))
      Result.Edits = {
          replace(Found.At, Api.Replacement + " /* " + Api.Name + " */")};
    if ((Found.At - 1).is(tok::l_paren) || (Found.At - 1).is(tok::comma))
      Result.Judgement = "a macro that prints this name will print the value";
    break;
  case ApiKind::DeviceProperty:
    Result.Edits = readAttribute(Found, Project);
    break;
  case ApiKind::WarpFunction:
    Result.Edits = addMask(Found);
    break;
  case ApiKind::WarpInstruction:
    Result.Edits = addMaskOperand(Found);
    break;
  case ApiKind::TextureIterator:
    Result.Edits = dropTextureId(Found, Project);
    break;
  case ApiKind::Header:
    Result.Edits = renameHeader(Found);
    break;
  default:
    Result.Edits = rename(Found, Result.Replacement);
  }
  return Result;
}

} // namespace clang::tidy::cuda
