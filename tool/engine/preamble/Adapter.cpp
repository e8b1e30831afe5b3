#include "tool/engine/preamble/Adapter.h"
#include "checks/base/flow/Expressions.h"
#include "checks/base/flow/Search.h"
#include "checks/base/frontend/SharedPreamble.h"
#include "checks/base/source/Ownership.h"
#include "tool/engine/preamble/Visibility.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"

namespace clang::tidy::cuda::tool {
namespace {

/// Finds where the project's code touches a header that it has not included.
class ContactFinder {
public:
  explicit ContactFinder(Visibility &Headers) : Headers(Headers) {}

  /// The project's device functions and variables with static storage.
  llvm::SetVector<StringRef> OwnNames;

  void run(ASTContext &Context) {
    Search Walk(Context);
    Walk.on<NamedDecl>(
        [this](const NamedDecl &Declared) { declare(Declared); });
    Walk.on<DeclRefExpr>([this](const DeclRefExpr &Name) {
      use(Name.getDecl(), Name.getLocation());
      use(Name.getFoundDecl(), Name.getLocation());
    });
    Walk.on<MemberExpr>([this](const MemberExpr &Member) {
      use(Member.getMemberDecl(), Member.getMemberLoc());
    });
    Walk.on<CXXConstructExpr>([this](const CXXConstructExpr &Call) {
      use(Call.getConstructor(), Call.getLocation());
    });
    Walk.on<TypeLoc>([this](TypeLoc Type) {
      use(namedType(Type).first, namedType(Type).second);
    });
    // Beside a visible candidate, the instantiations show which is chosen.
    Walk.on<OverloadExpr>([this](const OverloadExpr &Lookup) {
      if (Lookup.getName().isIdentifier() && Lookup.getNumDecls() > 0 &&
          llvm::none_of(Lookup.decls(), [&](const NamedDecl *Candidate) {
            return isVisible(*Candidate, Lookup.getNameLoc());
          }))
        refuse(**Lookup.decls_begin());
    });
    for (Decl *Declared : parsedDeclarations(Context))
      if (isProjectCode(Declared->getLocation(), Context.getSourceManager()))
        Walk.run(Declared);
  }

private:
  void declare(const NamedDecl &Declared) {
    const auto *Variable = dyn_cast<VarDecl>(&Declared);
    if (Declared.getIdentifier() &&
        (Declared.hasAttr<CUDADeviceAttr>() ||
         Declared.hasAttr<CUDAGlobalAttr>() ||
         (Variable && Variable->hasGlobalStorage())))
      OwnNames.insert(Declared.getName());
    // It would take the attributes and defaults of the earlier declaration.
    if (const Decl *Earlier = Declared.getPreviousDecl();
        Earlier && !isa<NamespaceDecl>(Declared) &&
        !Headers.isVisible(Earlier->getLocation(), Declared.getLocation()))
      refuse(Declared);
  }

  bool isVisible(const NamedDecl &Named, SourceLocation Use) {
    // A built-in is declared where it is first used.
    if (Named.isImplicit() && Named.hasAttr<BuiltinAttr>())
      return true;
    // A specialization lies at its definition, which it may precede.
    const Decl *Written = &Named;
    if (const auto *Function = dyn_cast<FunctionDecl>(&Named);
        Function && Function->getPrimaryTemplate())
      Written = Function->getPrimaryTemplate();
    return llvm::any_of(Written->redecls(), [&](const Decl *One) {
      return Headers.isVisible(One->getLocation(), Use);
    });
  }

  void use(const NamedDecl *Named, SourceLocation Loc) {
    // A member is found through its class, and in a template only later.
    if (Named &&
        !isVisible(*Named, Named->isCXXClassMember() ? SourceLocation() : Loc))
      refuse(*Named);
  }

  void refuse(const NamedDecl &Named) {
    Headers.refuse("'" + Named.getNameAsString() +
                   "' is in a header that it has not included");
  }

  Visibility &Headers;
};

/// Lists what the unit makes from the preamble's templates.
class InstantiationLog : public ASTMutationListener {
public:
  llvm::SetVector<const Decl *> Instances;

  void AddedCXXTemplateSpecialization(
      const ClassTemplateDecl *,
      const ClassTemplateSpecializationDecl *Instance) override {
    Instances.insert(Instance);
  }
  void AddedCXXTemplateSpecialization(
      const VarTemplateDecl *,
      const VarTemplateSpecializationDecl *Instance) override {
    Instances.insert(Instance);
  }
  void AddedCXXTemplateSpecialization(const FunctionTemplateDecl *,
                                      const FunctionDecl *Instance) override {
    Instances.insert(Instance);
  }
  void FunctionDefinitionInstantiated(const FunctionDecl *Instance) override {
    Instances.insert(Instance);
  }
};

class Adapter : public MultiplexConsumer {
public:
  Adapter(std::unique_ptr<ASTConsumer> Checks, const Contents &Shared,
          CompilerInstance &Compiler, Visibility &Headers,
          const std::vector<SourceLocation> *Errors,
          const std::string &Mismatch)
      : MultiplexConsumer(std::move(Checks)), Shared(Shared),
        Compiler(Compiler), Headers(Headers), Errors(Errors),
        Mismatch(Mismatch), Contacts(Headers) {}

  ASTMutationListener *GetASTMutationListener() override { return &Log; }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (Context.getLangOpts().LangStd != Shared.Standard)
      Headers.refuse("it needs a later C++ standard");
    if (Compiler.getDiagnostics().hasErrorOccurred() && !Errors)
      return;
    if (Errors && !llvm::all_of(*Errors, [&](SourceLocation Loc) {
          return Headers.isVisible(Loc);
        }))
      return Headers.refuse("an error names a header that it has not included");
    preambleShortlist() = [this] { return shortlist(); };
    preambleUsers() = [this](auto Names) { return usersOf(Names); };
    Contacts.run(Context);
    if (Mismatch.empty())
      MultiplexConsumer::HandleTranslationUnit(Context);
    preambleShortlist() = nullptr;
    preambleUsers() = nullptr;
    if (!Context.getTranslationUnitDecl()->hasExternalLexicalStorage() &&
        !HasListedAll && !Headers.seesEveryHeader())
      Headers.refuse("a check has to read all of its headers");
  }

private:
  /// Whether the walk of another declaration comes to it.
  bool isCovered(const Decl &Instance) {
    const PreambleHeader *Home = Headers.headerAt(Instance.getLocation());
    if (!Home || Home->MentionsTextures)
      return true;
    for (const DeclContext *Owner = Instance.getDeclContext(); Owner;
         Owner = Owner->getParent())
      if (Log.Instances.contains(cast<Decl>(Owner)))
        return true;
    return false;
  }

  std::vector<Decl *> usersOf(ArrayRef<DeclarationName> Names) {
    // An operator is spelled by no word, and a constructor only by its class.
    if (llvm::none_of(Names, [&](DeclarationName Name) {
          return Name.isIdentifier()
                     ? Shared.mentions(Name.getAsIdentifierInfo()->getName())
                     : Name.getNameKind() !=
                           DeclarationName::CXXConstructorName;
        }))
      return {};
    HasListedAll = true;
    std::vector<Decl *> Included;
    llvm::copy_if(Compiler.getASTContext().getTranslationUnitDecl()->decls(),
                  std::back_inserter(Included), [&](const Decl *One) {
                    return One->isFromASTFile() &&
                           Headers.isVisible(One->getLocation());
                  });
    return Included;
  }

  std::vector<Decl *> shortlist() {
    ASTReader &Reader = *Compiler.getASTReader();
    serialization::ModuleFile &Image =
        Reader.getModuleManager().getPrimaryModule();
    std::vector<uint64_t> IDs = Shared.TextureDeclarations;
    const auto AddNamed = [&](const NameIndex &Index, StringRef Name) {
      const uint64_t Hash = hashOfName(Name);
      for (auto Entry =
               llvm::lower_bound(Index, NameIndex::value_type(Hash, 0));
           Entry != Index.end() && Entry->first == Hash; ++Entry)
        IDs.push_back(Entry->second);
    };
    for (const StringRef Name : Contacts.OwnNames)
      AddNamed(Shared.Functions, Name);
    for (const auto &Entry : Compiler.getASTContext().Idents)
      AddNamed(Shared.Globals, Entry.getKey());
    llvm::sort(IDs);

    std::vector<Decl *> Listed;
    for (const uint64_t ID : IDs)
      if (Decl *Declared =
              Reader.GetLocalDecl(Image, LocalDeclID::get(Reader, Image, ID));
          Declared && Headers.isVisible(Declared->getLocation()))
        Listed.push_back(Declared);
    for (const Decl *Instance :
         std::vector(Log.Instances.begin(), Log.Instances.end()))
      if (!isCovered(*Instance))
        Listed.push_back(const_cast<Decl *>(Instance));
    return Listed;
  }

  const Contents &Shared;
  CompilerInstance &Compiler;
  Visibility &Headers;
  const std::vector<SourceLocation> *const Errors;
  const std::string &Mismatch;
  ContactFinder Contacts;
  InstantiationLog Log;
  bool HasListedAll = false;
};

} // namespace

void startFromPreamble(const Contents &Shared, CompilerInstance &Compiler) {
  PreprocessorOptions &Settings = Compiler.getPreprocessorOpts();
  Settings.ImplicitPCHInclude = PreambleImagePath;
  // Clang goes by times, and by flags that we know not to matter.
  Settings.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  // A header may have changed these since, so they are not set again.
  llvm::erase_if(Settings.Macros, [&](const auto &Macro) {
    return llvm::is_contained(Shared.Macros, Macro.first);
  });
}

std::unique_ptr<ASTConsumer>
adaptToPreamble(std::unique_ptr<ASTConsumer> Checks, const Contents &Shared,
                CompilerInstance &Compiler,
                const std::vector<SourceLocation> *Errors,
                std::string &Mismatch) {
  Preprocessor &PP = Compiler.getPreprocessor();
  auto Headers = std::make_unique<Visibility>(Shared, PP, Mismatch);
  auto Adapted = std::make_unique<Adapter>(std::move(Checks), Shared, Compiler,
                                           *Headers, Errors, Mismatch);
  PP.addPPCallbacks(std::move(Headers));
  return Adapted;
}

} // namespace clang::tidy::cuda::tool
