#include "checks/port/removed-api/Uses.h"
#include "checks/base/cuda/RemovedSpellings.h"
#include "checks/base/flow/Expressions.h"

namespace clang::tidy::cuda::removed {
namespace {

/// Goes by the nearest earlier token that declares the variable.
bool isDevicePropVariable(Cursor Variable) {
  for (Cursor At = Variable - 1; At; --At)
    if (const Cursor Type =
            At.is(Variable->Text) ? At.declaredType() : Cursor())
      return Type.is("cudaDeviceProp") &&
             !(Variable->InDirective &&
               Variable->InDirective->hasParameter(Variable->Text));
  return false;
}

bool isStringSymbol(Cursor Function, const RemovedApi &Api) {
  const std::vector<Cursor> Starts = (Function + 1).arguments();
  return Starts.size() > Api.Arguments &&
         Starts[Api.Arguments - 1].is(tok::string_literal);
}

/// `.sync` may also follow the mode.
bool namesUnsyncedMode(StringRef Rest) {
  const StringRef Suffixes = Rest.take_until(isWhitespace);
  return llvm::is_contained(
             {"up", "down", "bfly", "idx", "all", "any", "uni", "ballot"},
             Suffixes.split('.').first) &&
         !Suffixes.contains(".sync");
}

/// Under `#if __has_include(...)`, or in its `#else`.
bool isAskedForFirst(Cursor Header) {
  return Header->InBranch &&
         llvm::any_of(Header->InBranch->Conditions, [](const Directive *Line) {
           return Line->spells("__has_include");
         });
}

bool isProjectMacro(StringRef Name, const Unit &Code) {
  const MacroInfo *Macro = findMacro(Name, Code.PP);
  return Macro &&
         (isProjectCode(Macro->getDefinitionLoc(), Code.SM) ||
          Code.SM.isWrittenInCommandLineFile(Macro->getDefinitionLoc()));
}

/// In an `#if` that takes its value, and does not ask whether it is defined.
bool isEvaluated(Cursor Macro) {
  const Directive *Line = Macro->InDirective;
  if (!Line || (Line->Name != "if" && Line->Name != "elif"))
    return false;
  for (Cursor At = Line->subject(); At < Line->End; ++At)
    if (At.is("defined") &&
        (At + 1 + (At + 1).is(tok::l_paren)).is(Macro->Text))
      return false;
  return true;
}

/// Whether `Holds` for a token that may give the call another number of
/// arguments: one under an `#if`, or a comma in a macro.
bool anyOptionalArgument(Cursor Function, const UnitText &Text,
                         llvm::function_ref<bool(Cursor)> Holds) {
  const Cursor Open = Function + 1;
  const Cursor Close = Open.is(tok::l_paren) ? Open.closing() : Cursor();
  for (Cursor At = Open + 1; Close && At < Close; At = At.skipBrackets() + 1) {
    if ((At.is("__VA_ARGS__", tok::ellipsis) ||
         At->InBranch != Function->InBranch) &&
        Holds(At))
      return true;
    for (const Cursor Macro : Text.definitions(At->Text))
      for (Cursor Body = Macro; Body < Macro->InDirective->End;
           Body = Body.skipBrackets() + 1)
        if (Body.is(tok::comma) && Holds(Body))
          return true;
  }
  return false;
}

bool givesLastArgument(const Expr *Use) {
  const auto &Call = *cast<CallExpr>(Use);
  const Expr &Last = *Call.arguments().end()[-1];
  return !isa<CXXDefaultArgExpr>(Last) &&
         !Last.IgnoreParenImpCasts()->isNullPointerConstant(
             Call.getCalleeDecl()->getASTContext(),
             Expr::NPC_ValueDependentIsNotNull);
}

/// Whether the call is as likely to be written for the current form. Flags that
/// are given by name settle it.
bool readsAsCurrent(const Expr *Use) {
  const auto &Call = *cast<CallExpr>(Use);
  const Expr &Flags = *Call.arguments().end()[-1],
             &Count = *Call.arguments().end()[-2];
  return !isa<CXXDefaultArgExpr>(Flags) &&
         !Flags.IgnoreParenImpCasts()->getType()->isEnumeralType() &&
         isa<GNUNullExpr, IntegerLiteral>(Count.IgnoreParenImpCasts()) &&
         constantValue(*Count.IgnoreParenImpCasts(),
                       Call.getCalleeDecl()->getASTContext())
                 .value_or(0) == 0;
}

class UseFinder {
public:
  explicit UseFinder(Unit &Code)
      : Code(Code), Text(Code.text()), Resolved(findMeanings(Code)) {}

  std::vector<Use> find() {
    for (const TokenizedFile *File : Text.files())
      for (Cursor At = File->begin(); At; ++At)
        if (!At.isDead())
          collect(At);
    llvm::erase_if(Candidates,
                   [&](const Use &Found) { return !isToChange(Found); });
    return std::move(Candidates);
  }

private:
  void collect(Cursor At) {
    if (const Directive *Line = At->InDirective; Line && Line->Hash == At) {
      const RemovedApi *Api = findRemovedApi(Line->includedName());
      if (Api && Api->Kind == ApiKind::Header)
        Candidates.push_back({Line->subject(), {Api}});
      return;
    }
    if (At.is("asm", "__asm", "__asm__"))
      return collectInstructions(At + 1 + (At + 1).isIdentifier());

    Meaning Means = Resolved.ByToken.lookup(&*At);
    if (Means.IsRemovedApi)
      return collect(At, Means);
    for (const RemovedApi *Api : removedApisNamed(At->Text)) {
      Means.Api = Api;
      collect(At, Means);
    }
  }

  void collect(Cursor At, const Meaning &Means) {
    if (Means.IsRemovedApi) {
      Confirmed.insert(Means.Api);
    } else if (!Means.Api->IsMacro && !At->InDirective && At->BodyDepth == 0 &&
               At.declaredType() &&
               !isGuarded(At, Means.Api->removal(), Text)) {
      DeclaredInText.insert(Means.Api);
      if (isOnlyForNewToolkits(At, Text))
        Shimmed.insert(Means.Api);
      return;
    }
    if (Means.IsRemovedApi || !Means.IsSomethingElse)
      Candidates.push_back({At, Means});
  }

  void collectInstructions(Cursor Open) {
    const Cursor Close = Open.is(tok::l_paren) ? Open.closing() : Cursor();
    for (Cursor At = Open; Close && At < Close; ++At) {
      const StringRef String = At.is(tok::string_literal) ? At->Text : "";
      for (unsigned Column = 1; Column < String.size(); ++Column) {
        const RemovedApi *Api = findRemovedApi(String.substr(Column, 5));
        if (Api && Api->Kind == ApiKind::WarpInstruction &&
            namesUnsyncedMode(String.substr(Column + 5)))
          Candidates.push_back({At, {Api}, Column});
      }
    }
  }

  bool isToChange(const Use &Found) const {
    const RemovedApi &Api = *Found.Means.Api;
    if ((Api.IsOnlyGoneInC && Code.Context.getLangOpts().CPlusPlus &&
         findMacro(Api.KeptUnder, Code.PP)) ||
        (Api.NeedsScope && qualifier(Found.At).empty()) ||
        (Api.Kind == ApiKind::Signature && !isOldCall(Found)) ||
        (Api.Kind == ApiKind::HostOnly && !isForbiddenCall(Found)) ||
        (Api.Kind == ApiKind::SymbolByString && !isStringSymbol(Found.At, Api)))
      return false;
    if (!Found.Means.IsRemovedApi &&
        (!tokensSuffice(Found.At, Api) ||
         looksGuarded(Found.At, Api.removal(), Text, currentName(Api))))
      return false;
    return !isReplacedByProject(Found) &&
           (Found.Means.isMissingHere() ||
            !isGuarded(Found.At, Api.removal(), Text));
  }

  /// What a branch for a new toolkit would spell.
  static StringRef currentName(const RemovedApi &Api) {
    if (Api.Kind == ApiKind::Signature)
      return Api.Name;
    return Api.Replacement.starts_with("cufetch_") ? Api.Name.rsplit('_').first
                                                   : Api.Replacement;
  }

  bool isOldCall(const Use &Found) const {
    const RemovedApi &Api = *Found.Means.Api;
    const Cursor Open = Found.At + 1;
    if (!Found.Means.IsRemovedApi)
      return Api.IsToldByCount && Open.is(tok::l_paren) &&
             Open.arguments().size() == Api.Arguments + 1 &&
             !Found.At.declaredType() &&
             !anyOptionalArgument(Found.At, Text, [](Cursor) { return true; });
    // The project may add the new argument for the toolkits that want it.
    if (!Found.Means.IsDeclaredByPrelude &&
        anyOptionalArgument(Found.At, Text, [&](Cursor At) {
          return isOnlyForNewToolkits(At, Text);
        }))
      return false;
    const bool HasDefaults = Code.Context.getLangOpts().CPlusPlus;
    return llvm::any_of(Found.Means.Uses, [&](const Expr *Call) {
      return !HasDefaults ||
             (Api.NeedsLastArgument
                  ? givesLastArgument(Call)
                  : !Api.HasAmbiguousZero || !readsAsCurrent(Call));
    });
  }

  /// A build can still ask for the old device runtime, below sm_90.
  bool isForbiddenCall(const Use &Found) const {
    return Found.Means.IsInDeviceCode &&
           !findMacro("CUDA_FORCE_CDP1_IF_SUPPORTED", Code.PP);
  }

  bool isReplacedByProject(const Use &Found) const {
    const RemovedApi &Api = *Found.Means.Api;
    const StringRef Library = Api.IsMacro ? Api.Name.split('_').first
                              : Api.Kind == ApiKind::Header
                                  ? Api.Name.split('/').first
                                  : Api.Scope;
    if (!Library.empty() && hasOwnCopy(Library, Code))
      return true;
    const auto Macros = Text.definitions(Api.Name);
    return Resolved.Replaced.contains(Api.Name) || Shimmed.contains(&Api) ||
           (Macros.empty() && isProjectMacro(Api.Name, Code)) ||
           (!Found.Means.isMissingHere() && isMacroSomewhere(Api, Text));
  }

  bool isOwnHeader(Cursor Name) const {
    const std::string Path =
        IncludeGraph(Code.Places.Files)
            .resolve({Name->InDirective->includedName().str()},
                     Name.file().path(), Code.Record.Folders)
            .Path;
    return !Path.empty() && ownerOf(Path) == Owner::Project;
  }

  /// Whether a token that the AST lacks can only mean `Api`.
  bool tokensSuffice(Cursor At, const RemovedApi &Api) const {
    if (Api.Kind == ApiKind::WarpInstruction)
      return true;
    if (Api.Kind == ApiKind::Header)
      return At->InDirective && !isOwnHeader(At) && !isAskedForFirst(At);
    if (Api.Kind == ApiKind::Member)
      return false;
    if (Api.IsMacro && isEvaluated(At))
      return true;
    if (!At.isCode() || (At - 1).is(tok::hashhash) ||
        (At + 1).is(tok::hashhash))
      return false;
    if (Api.Kind == ApiKind::DeviceProperty)
      return simpleBase(At) && isDevicePropVariable(simpleBase(At));
    if (At.isMember() || qualifier(At) != Api.Scope)
      return false;
    return !Api.Scope.empty() ||
           (!Resolved.Declared.contains(Api.Name) &&
            !DeclaredInText.contains(&Api) &&
            (!Api.IsCommonWord ||
             (Confirmed.contains(&Api) && (At + 1).is(tok::l_paren))));
  }

  Unit &Code;
  const UnitText &Text;
  const Meanings Resolved;
  std::vector<Use> Candidates;
  llvm::DenseSet<const RemovedApi *> Confirmed, DeclaredInText, Shimmed;
};

} // namespace

Cursor simpleBase(Cursor Field) {
  Cursor Base = Field - 2;
  while (Base.is(tok::r_square))
    Base = Base.opening() - 1;
  return Field.isMember() && Base.isIdentifier() && !Base.isMember() &&
                 !(Base - 1).is(tok::coloncolon)
             ? Base
             : Cursor();
}

bool hasOwnCopy(StringRef Library, const Unit &Code) {
  // CUB had no macro for its version before 1.9.
  return isProjectMacro(Library.upper() + "_VERSION", Code) ||
         (Library.equals_insensitive("cub") &&
          isProjectMacro("CUB_PTX_WARP_THREADS", Code));
}

bool isMacroSomewhere(const RemovedApi &Api, const UnitText &Text) {
  return llvm::any_of(Text.definitions(Api.Name), [&](Cursor Macro) {
    return !isGuarded(Macro, Api.removal(), Text);
  });
}

std::vector<Use> findUses(Unit &Code) { return UseFinder(Code).find(); }

} // namespace clang::tidy::cuda::removed
