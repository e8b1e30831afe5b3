#include "checks/port/removed-api/Rewrite.h"
#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/flow/Expressions.h"
#include "clang/Basic/OperatorPrecedence.h"

namespace clang::tidy::cuda::removed {
namespace {

using Edits = std::vector<Edit>;

Edit replace(Cursor Token, const Twine &Text) {
  return Edit::replace(Token, Token, Text);
}

/// Replaces a token and the next, and keeps what stands between them.
Edits replacePair(Cursor First, StringRef Text, StringRef NextText) {
  if (First->end() == First[1].Offset)
    return {Edit::replace(First, First + 1, Text + NextText)};
  return {replace(First, Text), replace(First + 1, NextText)};
}

Edit insert(Cursor Token, size_t Column, StringRef Text) {
  return Edit::insert(Token.file(), Token->Offset + Column, Text);
}

/// Whether no build can give a part of `Value` another type.
bool hasFixedType(const Expr &Value, Unit &Code) {
  const auto IsFixed = [&](TypeLoc Type) {
    while (const TypeLoc Inner = Type.getNextTypeLoc())
      Type = Inner;
    const NamedDecl *Named = Type ? namedType(Type).first : nullptr;
    return Type && Type.getBeginLoc().isFileID() &&
           Type.getEndLoc().isFileID() &&
           (Named ? !isProjectCode(Named->getLocation(), Code.SM)
                  : isa<BuiltinType>(Type.getTypePtr()));
  };
  return !anyStatement(&Value, [&](const Stmt &S) {
    if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&S))
      return !IsFixed(Cast->getTypeInfoAsWritten()->getTypeLoc());
    if (!isa<DeclRefExpr, MemberExpr>(S))
      return !Code.Places.isPlain(S.getBeginLoc());
    const auto *Named =
        dyn_cast_or_null<DeclaratorDecl>(namedDecl(cast<Expr>(S)));
    if (!Named || !Named->getTypeSourceInfo())
      return true;
    const auto *Scope = cast_or_null<Decl>(Named->getParentFunctionOrMethod());
    return !IsFixed(Named->getTypeSourceInfo()->getTypeLoc()) ||
           llvm::any_of(Code.inactiveSpellings(nameOf(*Named),
                                               Scope ? Scope->getSourceRange()
                                                     : SourceRange()),
                        [](Cursor At) { return bool(At.declaredType()); });
  });
}

/// Empty if the sign of the operands is not the same in every use and build.
StringRef chooseReplacement(const Meaning &Means, Unit &Code) {
  const RemovedApi &Api = *Means.Api;
  if (Api.UnsignedReplacement.empty())
    return Api.Replacement;
  const auto Choices = llvm::map_range(Means.Uses, [&](const Expr *Call) {
    return Call->getType()->isUnsignedIntegerType() ? Api.UnsignedReplacement
                                                    : Api.Replacement;
  });
  const bool IsFixed = llvm::all_of(Means.Uses, [&](const Expr *Call) {
    return llvm::all_of(
        cast<CallExpr>(Call)->arguments(),
        [&](const Expr *Operand) { return hasFixedType(*Operand, Code); });
  });
  return !Choices.empty() && IsFixed && llvm::all_equal(Choices)
             ? *Choices.begin()
             : "";
}

bool takesOtherArguments(const Use &Found) {
  const RemovedApi &Api = *Found.Means.Api;
  return Api.Kind == ApiKind::Name && Api.Arguments != 0 &&
         (Found.At + 1).arguments().size() != Api.Arguments + 1;
}

/// Whether it is a whole argument of a macro that quotes or pastes one.
bool mayBeQuoted(Cursor Name, const UnitText &Text) {
  if (!(Name - 1).is(tok::l_paren, tok::comma) ||
      !(Name + 1).is(tok::r_paren, tok::comma))
    return false;
  Cursor Open = Name;
  while (Open && !Open.is(tok::l_paren, tok::l_brace, tok::semi))
    Open = (Open.is(tok::r_paren) ? Open.opening() : Open) - 1;
  return Open.is(tok::l_paren) &&
         Text.anyToken({Open - 1, Open}, [](Cursor At) {
           return At.isInMacroBody() && At.is(tok::hash, tok::hashhash);
         });
}

Edits rename(const Use &Found, StringRef Replacement) {
  const RemovedApi &Api = *Found.Means.Api;
  const Cursor Name = Found.At;
  if (Found.Means.IsPasted) {
    StringRef Prefix = Api.Name;
    // The macro may need the rest of a type's name for the function's too.
    if (isUppercase(Prefix.front()) || !Prefix.consume_back(Name->Text) ||
        !Replacement.consume_front(Prefix))
      return {};
    return {replace(Name, Replacement)};
  }
  if (Api.IsFixedOnlyInCalls && !(Name + 1).is(tok::l_paren))
    return {};
  if (Api.Scope.empty() || !(Name - 1).is(tok::coloncolon))
    return {replace(Name, Replacement)};
  const Cursor Scope = Name - 2;
  if ((Scope - 1).is("using") && (Name + 1).is(tok::semi) &&
      Replacement.ends_with("<>"))
    return {Edit::replace(Scope, Name, Api.Name + " = " + Replacement)};
  // An alias for the namespace will do, but not a path, nor a using-declaration
  // whose name would change.
  if (!Scope.isIdentifier() ||
      ((Scope - 1).is("using") &&
       !Replacement.ends_with(("::" + Api.Name).str())) ||
      ((Scope - 1).is(tok::coloncolon) && (Scope - 2).isIdentifier()))
    return {};
  return {Edit::replace(Scope, Name, Replacement)};
}

/// `any(0.5f)` is true and `__any_sync(mask, 0.5f)` is not.
bool narrowsDifferently(const Expr *Vote) {
  const auto *Call = cast<CallExpr>(Vote);
  const QualType Type = Call->getArg(0)->IgnoreParenImpCasts()->getType();
  return !Type->isIntegerType() ||
         Call->getCalleeDecl()->getASTContext().getTypeSize(Type) > 32;
}

Edits addMask(const Use &Found) {
  const RemovedApi &Api = *Found.Means.Api;
  const Cursor Open = Found.At + 1;
  if (!Open.is(tok::l_paren) || Found.Means.IsPasted ||
      (Api.IsCommonWord &&
       (Found.Means.Uses.empty() ||
        llvm::any_of(Found.Means.Uses, narrowsDifferently))))
    return {};
  const bool IsSpaced = (Open + 1)->Offset > Open->end();
  return replacePair(Found.At, Api.Replacement,
                     IsSpaced ? "(0xffffffff," : "(0xffffffff, ");
}

/// `__ballot(1)` asks which threads are here, and a full mask would wait for
/// all.
bool asksForActiveThreads(const Use &Found) {
  const Cursor Name = Found.At;
  return Found.Means.Api->Replacement == "__ballot_sync" &&
         !Found.Means.IsPasted && (Name + 1).is(tok::l_paren) &&
         (Name + 2).is("1", "1u", "1U", "true") && (Name + 3).is(tok::r_paren);
}

Edits addMaskOperand(const Use &Found) {

  // The instruction may end in a later piece of the string.
  size_t From = Found.Column;
  for (Cursor At = Found.At; At.is(tok::string_literal); ++At, From = 0)
    if (const size_t End = At->Text.find(';', From); End != StringRef::npos)
      return {insert(Found.At, Found.Column + 4, ".sync"),
              insert(At, End, ", 0xffffffff")};
  return {};
}

/// Whether the tokens from `First` up to `End` are one postfix expression.
bool isPostfix(Cursor First, Cursor End) {
  if (&First.file() != &End.file() || !First.sharesLineWith(End) ||
      First->InBranch != End->InBranch || First >= End)
    return false;
  Cursor At = First;
  for (; At && At < End; ++At)
    if (At.is(tok::l_paren, tok::l_square, tok::less))
      At = At.closing();
    else if (!At.is(tok::raw_identifier, tok::period, tok::arrow,
                    tok::coloncolon, tok::plusplus))
      return false;
  return At == End;
}

/// The token that starts the object, in the same text as the `.` that ends it.
Cursor findObject(SourceLocation Start, Cursor Dot, Unit &Code) {
  if (const Cursor At = projectToken(Code, Start); At && isPostfix(At, Dot))
    return At;
  if (!Start.isMacroID())
    return {};
  const SourceManager &SM = Code.SM;
  if (SM.isMacroArgExpansion(Start))
    if (const Cursor At =
            findObject(SM.getImmediateSpellingLoc(Start), Dot, Code))
      return At;
  SourceLocation Caller;
  return SM.isAtStartOfImmediateMacroExpansion(Start, &Caller)
             ? findObject(Caller, Dot, Code)
             : Cursor();
}

Edits readAttribute(const Use &Found, Unit &Code) {
  const Cursor Dot = Found.At - 1;
  if (needsLValue(Found) || Found.Means.IsInDeviceCode ||
      Found.Means.IsPasted || !Found.At.isMember())
    return {};
  const Cursor Object =
      Found.Means.Uses.empty()
          ? simpleBase(Found.At)
          : findObject(Found.Means.Uses.front()->getBeginLoc(), Dot, Code);
  if (!Object)
    return {};
  Edits Result =
      replacePair(Dot, ", ", (Found.Means.Api->Replacement + ")").str());
  Result.push_back(insert(Object, 0,
                          Dot.is(tok::arrow) ? "cufetch::deviceAttribute(*"
                                             : "cufetch::deviceAttribute("));
  return Result;
}

bool mentionsFunctorTypedef(const TokenizedFile *File) {
  return llvm::any_of(*File, [](const RawToken &Token) {
    return Token.Text == "result_type" || Token.Text == "not1" ||
           Token.Text == "not2" || Token.Text.ends_with("argument_type");
  });
}

/// Whether the class that opens at `Body` spells `Result` as the type that its
/// every `operator()` returns.
bool returnsAsDeclared(Cursor Body, Cursor Result, Cursor ResultEnd) {
  const std::ptrdiff_t Length = ResultEnd - Result;
  bool IsFound = false;
  for (Cursor At = Body, End = Body.closing(); At < End; ++At) {
    if (!At.is("operator") || !(At + 1).is(tok::l_paren))
      continue;
    Cursor Type = At - Length;
    while (Type[Length - 1].Text.starts_with("__"))
      --Type;
    if ((Type - 1).is("unsigned", "long", "short") ||
        !std::equal(Result, ResultEnd, Type,
                    [](const RawToken &A, const RawToken &B) {
                      return A.Text == B.Text;
                    }))
      return false;
    IsFound = true;
  }
  return IsFound;
}

Rewrite dropBase(const Use &Found, Unit &Code) {
  const std::vector<Cursor> Arguments = (Found.At + 1).arguments();
  Cursor First = Found.At - 1;
  while (First.is(tok::coloncolon, "thrust", "public"))
    --First;
  if (Arguments.size() != Found.Means.Api->Arguments + 1 ||
      !First.is(tok::colon) || !Arguments.back().is(tok::l_brace) ||
      First->InBranch != Arguments.back()->InBranch ||
      llvm::any_of(Code.text().files(), mentionsFunctorTypedef))
    return {};
  const Cursor Body = Arguments.back();
  const StringRef Gap =
      First.file().text().slice((First - 1)->end(), First->Offset);
  Rewrite Result;
  const unsigned Begin =
      Gap.trim().empty() ? (First - 1)->end() : First->Offset;
  Result.Edits = {
      {{First.file().path(), Begin}, (Body - 1)->end() - Begin, ""}};
  if (!returnsAsDeclared(Body, Arguments.end()[-2], Body - 1))
    Result.Judgement = "Thrust will take the result type from 'operator()', "
                       "which spells it otherwise";
  return Result;
}

/// The new iterator cannot bind without a size.
bool bindsWithoutSize(const TokenizedFile *File) {
  return llvm::any_of(File->spellings("BindTexture"), [](Cursor At) {
    return (At + 1).arguments().size() == 2;
  });
}

Edits dropTextureId(const Use &Found, Unit &Code) {
  const std::vector<Cursor> Starts = (Found.At + 1).arguments();
  Edits Result = rename(Found, Found.Means.Api->Replacement);
  if (Result.empty() || Starts.size() < 3 ||
      llvm::any_of(Code.text().files(), bindsWithoutSize))
    return {};
  Result.push_back(Edit::replace(Starts[1] - 1, Starts[2] - 2, ""));
  return Result;
}

Edits unquoteSymbol(const Use &Found) {
  const Cursor String =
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
  for (Cursor At = String; At->BodyDepth > 0 || !At.is(tok::r_brace); --At) {
    if (At.is(tok::eof) || (At->BodyDepth == 0 && At.is(tok::semi)))
      break;
    if (At->Text == Name)
      return {replace(String, "::" + Name)};
  }
  return {replace(String, Name)};
}

Edits renameHeader(const Use &Found) {
  const RemovedApi &Api = *Found.Means.Api;
  // The runtime is never beside the file, and `--vendor` looks for brackets.
  if (isRuntimeHeader(Api.Replacement))
    return {{Place::of(Found.At), unsigned(Api.Name.size() + 2),
             ("<" + Api.Replacement + ">").str(), Api.Replacement.str()}};
  return {{{Found.At.file().path(), Found.At->Offset + 1},
           unsigned(Api.Name.size()),
           Api.Replacement.str(),
           Api.Replacement.str()}};
}

} // namespace

bool needsLValue(const Use &Found) {
  if (Found.Means.IsRemovedApi)
    return Found.Means.NeedsLValue;
  const Cursor Next = Found.At + 1;
  const Cursor Base = simpleBase(Found.At);
  return getBinOpPrecedence(Next->Kind, true, true) == prec::Assignment ||
         Next.is(tok::plusplus, tok::minusminus) ||
         (Base - 1).is(tok::plusplus, tok::minusminus, tok::amp);
}

Rewrite rewrite(const Use &Found, Unit &Code) {
  const RemovedApi &Api = *Found.Means.Api;
  Rewrite Result{{},
                 Api.Judgement,
                 chooseReplacement(Found.Means, Code).str(),
                 Api.Header};
  if (Found.Means.IsSomethingElse ||
      (Api.Header.ends_with(".cuh") && !Code.Context.getLangOpts().CPlusPlus))
    return Result;
  if (takesOtherArguments(Found)) {
    if (!Api.HasStandIn)
      return Result;
    Result = {
        {}, "", ("cufetch::cccl::" + Api.Name).str(), CcclIteratorsHeader};
  }
  if (Api.Kind == ApiKind::FunctorBase)
    return dropBase(Found, Code);
  if (Api.Kind == ApiKind::SymbolByString)
    Result.Edits = unquoteSymbol(Found);
  if (asksForActiveThreads(Found))
    return {{Edit::replace(Found.At, Found.At + 3, "__activemask()")},
            "use '__activemask()'; from sm_70 on, threads of one branch need "
            "not arrive together",
            "__activemask",
            ""};
  // The runtime has the old overloads.
  if (Result.Replacement.empty() && !Api.UnsignedReplacement.empty()) {
    Result.Replacement = ("cufetch::" + Api.Name).str();
    Result.Header = DeviceHeader;
  }
  if (Result.Replacement.empty())
    return Result;

  switch (Api.Kind) {
  case ApiKind::Constant:
    if (!Found.Means.IsPasted && !(Found.At - 1).is(tok::coloncolon))
      Result.Edits = {
          replace(Found.At, Api.Replacement + " /* " + Api.Name + " */")};
    if ((Found.At - 1).is(tok::l_paren, tok::comma))
      Result.Judgement = "a macro that prints this name will print the value";
    break;
  case ApiKind::DeviceProperty:
    Result.Edits = readAttribute(Found, Code);
    break;
  case ApiKind::WarpFunction:
    Result.Edits = addMask(Found);
    break;
  case ApiKind::WarpInstruction:
    Result.Edits = addMaskOperand(Found);
    break;
  case ApiKind::TextureIterator:
    Result.Edits = dropTextureId(Found, Code);
    break;
  case ApiKind::Header:
    Result.Edits = renameHeader(Found);
    break;
  default:
    Result.Edits = rename(Found, Result.Replacement);
    if (isUppercase(Api.Name.front()) && Api.Scope.empty() &&
        mayBeQuoted(Found.At, Code.text()))
      Result.Judgement = "a macro that quotes this name will give the new one";
  }
  return Result;
}

} // namespace clang::tidy::cuda::removed
