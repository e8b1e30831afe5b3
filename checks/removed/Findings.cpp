#include "checks/removed/Findings.h"
#include "checks/removed/VersionGuards.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda {
namespace {

bool isMember(Site Name) {
  return (Name - 1).is(tok::period) || (Name - 1).is(tok::arrow);
}

/// The `cub` of `cub::Sum`.
StringRef qualifier(Site Name) {
  const Site Scope = Name - 2;
  return (Name - 1).is(tok::coloncolon) && Scope->isIdentifier() &&
                 Scope->Text != "return" && Scope->Text != "else" &&
                 Scope->Text != "case"
             ? Scope->Text
             : "";
}

/// Outside every function, and after a type.
bool looksDeclared(Site Name) {
  const Site Before = Name - 1;
  return !Name->Directive && !Before->Directive && Name->BodyDepth == 0 &&
         (Before->isIdentifier() || Before.is(tok::star));
}

/// Goes by the nearest earlier token that declares the variable.
bool isDevicePropVariable(Site Variable) {
  for (Site At = Variable - 1; !At.is(tok::eof); --At.Index) {
    if (At->Text != Variable->Text)
      continue;
    if (At->Directive && At->Directive == Variable->Directive &&
        !isMember(At) && !isMember(At + 2) &&
        (At - 1)->Text != "cudaDeviceProp")
      return false;
    Site Type = At - 1;
    while (Type.is(tok::star) || Type.is(tok::amp) || Type->Text == "const")
      --Type.Index;
    if ((Type->isIdentifier() && Type->Text != "return" && !isMember(At + 2)) ||
        Type.is(tok::greater))
      return Type->Text == "cudaDeviceProp";
  }
  return false;
}

bool isStringSymbol(Site Function, const RemovedApi &Api) {
  const std::vector<Site> Starts = (Function + 1).arguments();
  return Starts.size() > Api.Arguments &&
         Starts[Api.Arguments - 1].is(tok::string_literal);
}

class UseFinder {
public:
  UseFinder(const ProjectText &Project, const Meanings &Resolved)
      : Project(Project), Resolved(Resolved) {}

  std::vector<Finding> find() {
    for (const ProjectFile &File : Project.files())
      for (Site At{&File, 0}; !At.is(tok::eof); ++At.Index)
        if (!File.Tokens.branches()[At->Branch].IsDead)
          collect(At);
    llvm::erase_if(Candidates,
                   [&](const Finding &Found) { return !isToChange(Found); });
    return std::move(Candidates);
  }

private:
  void collect(Site At) {
    if (At.is(tok::hash) && At->Directive)
      return collectHeader(At);
    if (llvm::is_contained({"asm", "__asm", "__asm__"}, At->Text))
      return collectInstructions(At);
    Meaning Means = Resolved.ByToken.lookup(At.operator->());
    if (!Means.Api && At->isIdentifier())
      Means.Api = findRemovedApi(At->Text);
    if (!Means.Api)
      return;
    if (Means.IsRemovedApi)
      Confirmed.insert(Means.Api);
    else if (looksDeclared(At) && !isGuarded(At, *Means.Api, Project))
      return noteDeclaration(At, *Means.Api);
    if (Means.IsRemovedApi || !Means.IsSomethingElse)
      Candidates.push_back({At, std::move(Means)});
  }

  void noteDeclaration(Site At, const RemovedApi &Api) {
    DeclaredInText.insert(&Api);
    if (isOnlyForNewToolkits(At, Project))
      Shimmed.insert(&Api);
  }

  void collectHeader(Site Hash) {
    const TokenizedFile &Tokens = Hash.File->Tokens;
    if (!Hash->Directive || (Hash - 1)->Directive == Hash->Directive)
      return;
    const RemovedApi *Api = findRemovedApi(
        Tokens.includedName(Tokens.directives()[*Hash->Directive]));
    if (Api && Api->Kind == ApiKind::Header)
      add(Hash + 2, Api, 0);
  }

  void collectInstructions(Site Keyword) {
    const Site Open = Keyword + 1 + (Keyword + 1)->isIdentifier();
    const std::vector<Site> Starts = Open.arguments();
    for (Site At = Open; !Starts.empty() && At.Index < Starts.back().Index;
         ++At.Index) {
      const StringRef Text = At.is(tok::string_literal) ? At->Text : "";
      for (size_t Column = 1; Column < Text.size(); ++Column) {
        const RemovedApi *Api = findRemovedApi(Text.substr(Column, 5));
        if (Api && Api->Kind == ApiKind::WarpInstruction &&
            namesUnsyncedMode(Text.substr(Column + 5)))
          add(At, Api, Column);
      }
    }
  }

  /// `.sync` may also follow the mode.
  static bool namesUnsyncedMode(StringRef Rest) {
    const StringRef Suffixes = Rest.take_until(isWhitespace);
    return llvm::is_contained(
               {"up", "down", "bfly", "idx", "all", "any", "uni", "ballot"},
               Suffixes.split('.').first) &&
           !Suffixes.contains(".sync");
  }

  void add(Site At, const RemovedApi *Api, size_t Column) {
    Meaning Means;
    Means.Api = Api;
    Candidates.push_back({At, std::move(Means), Column});
  }

  bool isToChange(const Finding &Found) const {
    const RemovedApi &Api = *Found.Means.Api;
    if (Api.IsOnlyGoneInC && Project.preprocessor().getLangOpts().CPlusPlus)
      return false;
    if (Api.Kind == ApiKind::Signature && Found.Means.Uses.empty())
      return false;
    if (Api.Kind == ApiKind::SymbolByString && !isStringSymbol(Found.At, Api))
      return false;
    if (!Found.Means.IsRemovedApi &&
        (!tokensSuffice(Found.At, Api) || looksGuarded(Found.At, Api, Project)))
      return false;
    return !isReplacedByProject(Api) &&
           (Found.Means.IsMissingHere || !isGuarded(Found.At, Api, Project));
  }

  bool isProjectMacro(StringRef Name) const {
    const Preprocessor &PP = Project.preprocessor();
    const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Name));
    return Macro && (!Project.isForeign(Macro->getDefinitionLoc()) ||
                     PP.getSourceManager().isWrittenInCommandLineFile(
                         Macro->getDefinitionLoc()));
  }

  bool isReplacedByProject(const RemovedApi &Api) const {
    // A project with its own copy of a library keeps what that copy has.
    if (!Api.Scope.empty() && isProjectMacro(Api.Scope.upper() + "_VERSION"))
      return true;
    const ArrayRef<Site> Macros = Project.macroDefinitions(Api.Name);
    return Resolved.Replaced.contains(Api.Name) || Shimmed.contains(&Api) ||
           (Macros.empty() && isProjectMacro(Api.Name)) ||
           llvm::any_of(Macros, [&](Site Macro) {
             return !isGuarded(Macro, Api, Project);
           });
  }

  /// Whether a token that the AST lacks can only mean `Api`.
  bool tokensSuffice(Site At, const RemovedApi &Api) const {
    if (Api.Kind == ApiKind::WarpInstruction)
      return true;
    if (Api.Kind == ApiKind::Header)
      return !Project.hasOwnHeader(Api.Name, *At.File) && !isAskedForFirst(At);
    if ((At->Directive && !At.File->Tokens.isInMacroBody(At.Index)) ||
        (At - 1).is(tok::hashhash) || (At + 1).is(tok::hashhash))
      return false;
    if (Api.Kind == ApiKind::DeviceProperty) {
      const std::optional<Site> Base = simpleBase(At);
      return Base && isDevicePropVariable(*Base);
    }
    if (isMember(At) || qualifier(At) != Api.Scope)
      return false;
    if (!Api.Scope.empty())
      return true;
    return !Resolved.Declared.contains(Api.Name) &&
           !DeclaredInText.contains(&Api) &&
           (!Api.IsCommonWord ||
            (Confirmed.contains(&Api) && (At + 1).is(tok::l_paren)));
  }

  /// Under `#if __has_include(...)`, or in its `#else`.
  static bool isAskedForFirst(Site Header) {
    const TokenizedFile &Tokens = Header.File->Tokens;
    for (const unsigned Directive :
         Tokens.branches()[Header->Branch].Conditions)
      for (size_t I = Tokens.directives()[Directive].FirstToken;
           Tokens[I].Directive == Directive; ++I)
        if (Tokens[I].Text == "__has_include")
          return true;
    return false;
  }

  const ProjectText &Project;
  const Meanings &Resolved;
  std::vector<Finding> Candidates;
  llvm::DenseSet<const RemovedApi *> Confirmed, DeclaredInText, Shimmed;
};

} // namespace

std::optional<Site> simpleBase(Site Field) {
  if (!isMember(Field))
    return std::nullopt;
  Site Base = Field - 2;
  for (int Open = 0; !Base.is(tok::eof); --Base.Index) {
    Open += Base.is(tok::r_square) - Base.is(tok::l_square);
    if (Open <= 0 && !Base.is(tok::l_square))
      break;
  }
  if (!Base->isIdentifier() || isMember(Base) || (Base - 1).is(tok::coloncolon))
    return std::nullopt;
  return Base;
}

std::vector<Finding> findRemovedUses(const ProjectText &Project,
                                     const Meanings &Resolved) {
  return UseFinder(Project, Resolved).find();
}

} // namespace clang::tidy::cuda
