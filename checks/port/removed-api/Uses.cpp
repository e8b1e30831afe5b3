#include "checks/port/removed-api/Uses.h"

namespace clang::tidy::cuda::removed {
namespace {

/// The `cub` of `cub::Sum`.
StringRef qualifier(Cursor Name) {
  const Cursor Scope = Name - 2;
  return (Name - 1).is(tok::coloncolon) && Scope.isName() ? Scope->Text : "";
}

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
    if (!Means.Api && At.isIdentifier())
      Means.Api = findRemovedApi(At->Text);
    if (!Means.Api)
      return;
    if (Means.IsRemovedApi) {
      Confirmed.insert(Means.Api);
    } else if (!At->InDirective && At->BodyDepth == 0 && At.declaredType() &&
               !isGuarded(At, Means.Api->removal(), Text)) {
      DeclaredInText.insert(Means.Api);
      if (isOnlyForNewToolkits(At, Text))
        Shimmed.insert(Means.Api);
      return;
    }
    if (Means.IsRemovedApi || !Means.IsSomethingElse)
      Candidates.push_back({At, std::move(Means)});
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
    if ((Api.IsOnlyGoneInC && Code.Context.getLangOpts().CPlusPlus) ||
        (Api.Kind == ApiKind::Signature && Found.Means.Uses.empty()) ||
        (Api.Kind == ApiKind::SymbolByString && !isStringSymbol(Found.At, Api)))
      return false;
    if (!Found.Means.IsRemovedApi &&
        (!tokensSuffice(Found.At, Api) ||
         looksGuarded(Found.At, Api.removal(), Text, Api.Replacement)))
      return false;
    return !isReplacedByProject(Found) &&
           (Found.Means.IsMissingHere ||
            !isGuarded(Found.At, Api.removal(), Text));
  }

  bool isProjectMacro(StringRef Name) const {
    const MacroInfo *Macro = findMacro(Name, Code.PP);
    return Macro &&
           (isProjectCode(Macro->getDefinitionLoc(), Code.SM) ||
            Code.SM.isWrittenInCommandLineFile(Macro->getDefinitionLoc()));
  }

  bool isReplacedByProject(const Use &Found) const {
    const RemovedApi &Api = *Found.Means.Api;
    // A project with its own copy of a library keeps what that copy has.
    if (!Api.Scope.empty() && isProjectMacro(Api.Scope.upper() + "_VERSION"))
      return true;
    const auto Macros = Text.definitions(Api.Name);
    return Resolved.Replaced.contains(Api.Name) || Shimmed.contains(&Api) ||
           (Macros.empty() && isProjectMacro(Api.Name)) ||
           (!Found.Means.IsMissingHere && isMacroSomewhere(Api, Text));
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

bool isMacroSomewhere(const RemovedApi &Api, const UnitText &Text) {
  return llvm::any_of(Text.definitions(Api.Name), [&](Cursor Macro) {
    return !isGuarded(Macro, Api.removal(), Text);
  });
}

std::vector<Use> findUses(Unit &Code) { return UseFinder(Code).find(); }

} // namespace clang::tidy::cuda::removed
