#include "checks/texture/reference/collect/Collect.h"
#include "checks/base/cuda/TextureApi.h"
#include "checks/base/frontend/Prelude.h"
#include "checks/base/frontend/SharedPreamble.h"
#include "checks/texture/reference/collect/FunctorCollector.h"
#include "checks/texture/reference/collect/RebindCollector.h"
#include "checks/texture/reference/collect/UseCollector.h"

namespace clang::tidy::cuda::texture {
namespace {

/// Hands each node to the collector for its kind.
class Collector {
public:
  Collector(Recorder &Out, Search &Walk)
      : Out(Out), Walk(Walk), Around(Walk.Around), Types(Out),
        Declarations(Out, Types), Binds(Out), Calls(Out, Declarations, Binds),
        Functors(Out, Calls, Binds, Walk), Handlers(Out, Declarations),
        Rebinds(Out, Handlers),
        Uses(Out, Types, Declarations, Calls, Handlers) {
    Walk.VisitsImplicitCode = true;
    Walk.Enters = [this](const Decl &Declared) { return enters(Declared); };
    Walk.on<NamedDecl>([this](const NamedDecl &Declared) { visit(Declared); });
    watchExpressions();
    watchTypes();
  }

  void run() {
    std::vector<Decl *> Own, Others;
    for (Decl *Declared : parsedDeclarations(Out.Context))
      (isProjectCode(Declared->getLocation(), Out.SM) ? Own : Others)
          .push_back(Declared);
    Walk.run(Own);
    // A library's templates can call the program's functions, and take its
    // textures, but most units have none and need not pay for the walk. Once
    // they are objects, a library may still stop the build.
    if (!Out.Facts.Parts.Textures.empty() ||
        Out.Code.PP.getMacroInfo(
            Out.Code.PP.getIdentifierInfo("CUFETCH_SLOT_DEFAULTS"))) {
      if (preambleShortlist())
        for (Decl *Declared : preambleShortlist()())
          if (const Decl &Outer = outermost(*Declared);
              &Outer == Declared || enters(Outer))
            Walk.run(Declared);
      Walk.run(Others);
    }
    Declarations.finish();
    Uses.finish();
    Types.finish();
    Calls.finish();
    Functors.finish();
    Handlers.finish();
    Rebinds.finish();
    if (!Out.Facts.isEmpty())
      Out.addExpansions();
  }

private:
  /// All but CUDA's own API, and the runtime that replaces a part of it.
  bool enters(const Decl &Declared) {
    const DeclContext *Scope = Declared.getDeclContext()->getRedeclContext();
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(&Declared))
      return !Scope->isTranslationUnit() ||
             (Namespace->getName() != "cufetch" &&
              Namespace->getName() != FallbackNamespace);
    if (!Scope->isFileContext() || isa<LinkageSpecDecl>(Declared))
      return true;
    if (Declared.getLocation().isInvalid() || isOldCopy(Declared, Out.Places))
      return false;
    const Owner Home =
        ownerOf(Declared.getCanonicalDecl()->getLocation(), Out.SM);
    // The toolkit's names still compete with the program's, and its tables
    // take constant memory.
    if (Home == Owner::Toolkit) {
      if (const auto *Named = dyn_cast<NamedDecl>(&Declared))
        Uses.visitOther(*Named);
      if (const FunctionDecl *Function = Declared.getAsFunction())
        Calls.visit(*Function);
      countConstantMemory(Declared);
    }
    return Home == Owner::Project || Home == Owner::Library;
  }

  void watchExpressions() {
    Walk.on<DeclRefExpr>([this](const DeclRefExpr &Name) {
      visitName(Name, *Name.getDecl(), Name.getLocation());
    });
    Walk.on<MemberExpr>([this](const MemberExpr &Member) {
      visitName(Member, *Member.getMemberDecl(), Member.getMemberLoc());
      if (isa<FieldDecl>(Member.getMemberDecl()) &&
          refersToLegacyClass(Member.getBase()->getType()))
        Uses.visitField(Member, Around);
    });
    Walk.on<OverloadExpr>([this](const OverloadExpr &Lookup) {
      if (Lookup.decls().empty())
        return;
      Out.see(Lookup.getNameLoc(), *Lookup.decls_begin());
      Calls.visitUse(Lookup, Around);
      if (Lookup.getName().isIdentifier())
        Uses.visitFunctionName(
            llvm::to_vector_of<const NamedDecl *>(Lookup.decls()),
            Lookup.getNameLoc(), Around);
    });
    Walk.on<CastExpr>([this](const CastExpr &Cast) {
      Uses.visitCast(Cast, Around);
      Handlers.visitCast(Cast);
    });
    Walk.on<CallExpr>([this](const CallExpr &Invocation) {
      Uses.visitCall(Invocation);
      Handlers.visitCall(Invocation);
      Rebinds.visit(Invocation, Around);
    });
    Walk.on<CXXConstructExpr>([this](const CXXConstructExpr &Construction) {
      Handlers.visitConstruction(Construction);
    });
    Walk.on<InitListExpr>(
        [this](const InitListExpr &List) { Handlers.visitList(List); });
    Walk.on<StringLiteral>([this](const StringLiteral &Literal) {
      const SourceLocation Loc = Literal.getBeginLoc();
      if (Literal.isOrdinary() && isValidAsciiIdentifier(Literal.getString()) &&
          isProjectCode(Out.SM.getFileLoc(Loc), Out.SM) &&
          !Out.Places.spelled(Loc).isValid())
        Out.Facts.StringifiedNames.push_back(
            {Literal.getString().str(), Out.Places.reported(Loc)});
    });
  }

  void watchTypes() {
    Walk.on<TypeLoc>([this](TypeLoc Type) {
      const auto Dependent = Type.getAs<DependentNameTypeLoc>();
      const auto [Named, Name] = namedType(Type);
      Out.see(Dependent ? Dependent.getNameLoc() : Name);
      if (Named)
        Handlers.visitName(*Named, nullptr);
    });
    Walk.on<PointerTypeLoc>([this](PointerTypeLoc Type) {
      Types.visitPointee(Type.getPointeeLoc(), Around);
    });
    Walk.on<ReferenceTypeLoc>([this](ReferenceTypeLoc Type) {
      Types.visitPointee(Type.getPointeeLoc(), Around);
    });
    Walk.on<TemplateSpecializationTypeLoc>(
        [this](TemplateSpecializationTypeLoc Type) {
          Types.visit(Type, Around);
        });
    Walk.on<RecordTypeLoc>([this](RecordTypeLoc Type) { Types.visit(Type); });
  }

  void visit(const NamedDecl &Declared) {
    const bool HasLegacyName = !newTypeName(nameOf(Declared)).empty();
    const bool IsBaseClass =
        HasLegacyName && nameOf(Declared).ends_with("Reference");
    // A forward declaration of a removed class is rewritten from its tokens.
    if (const auto *Record = dyn_cast<RecordDecl>(&Declared);
        Record && IsBaseClass && !Record->isThisDeclarationADefinition())
      return;
    Out.see(Declared.getLocation(), &Declared);
    Out.Facts.HasOwnTemplates |=
        IsBaseClass ? isa<TagDecl>(Declared)
                    : HasLegacyName && isa<TemplateDecl>(Declared);

    const auto *Variable = dyn_cast<VarDecl>(&Declared);
    if (Variable && isReferenceVariable(*Variable))
      return Declarations.visit(*Variable);
    Uses.visitOther(Declared);
    if (const auto *Typedef = dyn_cast<TypedefNameDecl>(&Declared))
      Types.visitTypedef(*Typedef);
    else if (const auto *Function = dyn_cast<FunctionDecl>(&Declared))
      visitFunction(*Function);
    else if (const auto *Class =
                 dyn_cast<ClassTemplateSpecializationDecl>(&Declared))
      visitSpecialization(*Class);
    else if (const auto *Holder = dyn_cast<DeclaratorDecl>(&Declared))
      Types.visitHolder(*Holder, Around);
    countConstantMemory(Declared);
  }

  void visitSpecialization(const ClassTemplateSpecializationDecl &Class) {
    // A container passes its elements on in ways that are not followed.
    if (Types.visitArguments(Class.getTemplateArgs().asArray()))
      Out.link(Out.indirect(), Out.wholeUnit());
  }

  void visitName(const Expr &Use, const ValueDecl &Named, SourceLocation Name) {
    Out.see(Name, &Named);
    if (const auto *Variable = dyn_cast<VarDecl>(&Named);
        Variable && isReferenceVariable(*Variable))
      return Uses.visitUse(*Variable, Use, Name, Around);
    Handlers.visitName(Named, &Use);
    if (const auto *Function = dyn_cast<FunctionDecl>(&Named)) {
      Out.Facts.NamesKernelOnHost |= Function->hasAttr<CUDAGlobalAttr>() &&
                                     isProjectCode(Name, Out.SM) &&
                                     !Around.isOnDevice();
      Calls.visitUse(*Function, Name, Around);
      Out.Merged.addUse(*Function, Around);
      if (Function->getIdentifier())
        Uses.visitFunctionName({Function}, Name, Around);
    }
  }

  void visitFunction(const FunctionDecl &Function) {
    Calls.visit(Function);
    Binds.visit(Function);
    Types.visitResult(Function);
    Handlers.visit(Function);
    if (const auto *Arguments = Function.getTemplateSpecializationArgs();
        Arguments && isProjectCode(Function.getLocation(), Out.SM))
      Types.visitArguments(Arguments->asArray());
    Out.Facts.HasMain |= Function.isMain();
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        Out.see(Initializer->getMemberLocation());
    noteTextureTaker(Function);
    noteObjectTaker(Function);
  }

  void noteObjectTaker(const FunctionDecl &Function) {
    if (!Function.param_empty() &&
        Function.getParamDecl(0)->getType()->isSpecificBuiltinType(
            BuiltinType::ULongLong) &&
        Function.isExternallyVisible() && !Function.isTemplateInstantiation())
      Out.Facts.ObjectTakers.push_back(
          {Function.getQualifiedNameAsString(), Function.getNumParams(),
           Out.Places.reported(Function.getLocation())});
  }

  void noteTextureTaker(const FunctionDecl &Function) {
    const bool TakesTexture =
        refersToLegacyClass(Function.getReturnType()) ||
        llvm::any_of(Function.parameters(), [](const ParmVarDecl *Parameter) {
          return refersToLegacyClass(Parameter->getType());
        });
    const bool IsLinked = Function.isExternallyVisible() &&
                          !Function.isInlined() &&
                          (!Function.isTemplated() || !Function.isDefined());
    const bool IsInHeader = isProjectCode(Function.getLocation(), Out.SM) &&
                            !isInMainSource(Function.getLocation(), Out.SM);
    if (TakesTexture && (IsLinked || IsInHeader) && Function.getIdentifier() &&
        !Function.isTemplateInstantiation() &&
        !Function.hasAttr<CUDADeviceAttr>())
      Out.Facts.TextureTakers.push_back(
          {Out.indirect(), Function.getNameAsString(),
           Out.Places.reported(Function.getLocation()).File,
           Function.doesThisDeclarationHaveABody(), IsLinked});
  }

  void countConstantMemory(const Decl &Declared) {
    const auto *Constant = Declared.getAttr<CUDAConstantAttr>();
    if (Constant && !Constant->isImplicit() && isa<VarDecl>(Declared) &&
        Declared.isFirstDecl())
      Out.Facts.ConstantBytes += llvm::alignTo(
          sizeInBytes(cast<VarDecl>(Declared).getType(), Out.Context), 8);
  }

  Recorder &Out;
  Search &Walk;
  const Surroundings &Around;
  TypeCollector Types;
  DeclarationCollector Declarations;
  BindFinder Binds;
  CallCollector Calls;
  FunctorCollector Functors;
  HandlerCollector Handlers;
  RebindCollector Rebinds;
  UseCollector Uses;
};

} // namespace

/// Code that clang has dropped may call any function, so no signature changes.
static void restrictAfterErrors(Unit &Code, Rewrite &Parts) {
  std::set<Place> Misused;
  Search Walk = Code.search();
  Walk.on<RecoveryExpr>([&](const RecoveryExpr &Faulty) {
    for (const Expr *Part : Faulty.subExpressions()) {
      if (const auto *Address =
              dyn_cast<UnaryOperator>(Part->IgnoreParenCasts()))
        Part = Address->getSubExpr();
      Misused.insert(
          Code.Places.spelled(Part->IgnoreParenCasts()->getExprLoc()));
    }
  });
  Walk.run(Code.declarations());
  for (const Texture &One : Parts.Textures) {
    Parts.Restrictions.push_back(
        {One.Id,
         Limit::SlotOnly,
         {One.Where, "a file that sees it has errors"}});
    for (const Place &Use : One.Spellings)
      if (Misused.count(Use))
        Parts.Restrictions.push_back({One.Id,
                                      Limit::NoRewrite,
                                      {Use, "code that has an error uses it"}});
  }
  for (const Handler &One : Parts.Handlers)
    if (llvm::any_of(Parts.Edits, [&](const NodeEdit &Change) {
          return Change.Node == One.Node;
        }))
      Parts.Restrictions.push_back(
          {One.Node,
           Limit::NoRewrite,
           {One.Where,
            "'" + One.Name + "' would change in a file that has errors"}});
}

UnitFacts collectFacts(Unit &Code) {
  Search Walk(Code.Context);
  Recorder Out(Code, Walk.Around);
  Out.Facts.IsCuda = Code.Context.getLangOpts().CUDA;
  Out.Facts.HasOwnTemplates = Out.Facts.HasNamedForm =
      hasNamedForm(Code.Context);
  // The prelude turns the language option on for every parse.
  Out.Facts.IsRelocatable =
      Code.PP.getMacroInfo(Code.PP.getIdentifierInfo("__CLANG_RDC__")) !=
      nullptr;
  Collector(Out, Walk).run();
  for (const ParsedFile &File : Code.Record.Files) {
    const auto Take = [&](auto &ByFile) {
      const std::set<unsigned> Offsets = std::exchange(ByFile[File.Path], {});
      return std::vector(Offsets.begin(), Offsets.end());
    };
    Out.Facts.Files.push_back(
        {File.Path, Take(Out.Seen), Take(Out.HostFunctions)});
  }
  if (!Out.Facts.Parts.Textures.empty())
    Out.Facts.MergedFunctions = Out.Merged.list(Out.Places);

  Rewrite &Parts = Out.Facts.Parts;
  // An editor withholds the fix, and names the form that it will have.
  if (Code.Notes.HasErrors && !Code.IsInEditor)
    restrictAfterErrors(Code, Parts);
  if (!Code.Context.getLangOpts().CPlusPlus && !Parts.Edits.empty())
    Parts.Restrictions.push_back(
        {Out.wholeUnit(),
         Limit::NoRewrite,
         {Parts.Edits.front().Where,
          "a C file uses it, and the runtime is C++"}});
  return std::move(Out.Facts);
}

} // namespace clang::tidy::cuda::texture
