#include "checks/texture/reference/collect/DeclarationCollector.h"
#include "checks/base/cuda/TextureApi.h"
#include "checks/texture/reference/SpelledDeclaration.h"
#include "clang/AST/DeclTemplate.h"

namespace clang::tidy::cuda::texture {
namespace {

const VarDecl &patternOf(const VarDecl &Variable) {
  const VarDecl *Pattern = &Variable;
  while (const VarDecl *From = Pattern->getInstantiatedFromStaticDataMember())
    Pattern = From;
  if (const auto *Instance = dyn_cast<VarTemplateSpecializationDecl>(Pattern))
    Pattern = Instance->getSpecializedTemplate()->getTemplatedDecl();
  return *Pattern->getCanonicalDecl();
}

/// The classes around a member, each followed by `::`. Empty unless any code
/// can name it so.
std::string classPath(const VarDecl &Member) {
  std::string Path;
  for (const Decl *Inner = &Member; Inner->getDeclContext()->isRecord();) {
    const auto &Class = *cast<CXXRecordDecl>(Inner->getDeclContext());
    if (Inner->getAccess() != AS_public || Class.isDependentContext() ||
        isa<ClassTemplateSpecializationDecl>(Class) || !Class.getIdentifier() ||
        Class.getLocation().isMacroID())
      return "";
    Path.insert(0, (Class.getName() + "::").str());
    Inner = &Class;
  }
  return Path;
}

bool hasWrittenInitializer(const VarDecl &Variable) {
  const Expr *Init = Variable.getInit();
  const auto *Construction =
      Init ? dyn_cast<CXXConstructExpr>(Init->IgnoreImplicit()) : nullptr;
  return Init &&
         (!Construction || Variable.getInitStyle() != VarDecl::CallInit ||
          Construction->getParenOrBraceRange().isValid());
}

bool hasWrittenMemorySpace(const VarDecl &Variable) {
  return llvm::any_of(Variable.attrs(), [](const Attr *Attribute) {
    return isa<CUDADeviceAttr, CUDAConstantAttr>(Attribute) &&
           !Attribute->isImplicit() && !Attribute->isInherited();
  });
}

bool isDeclaredExtern(const VarDecl &Variable) {
  const auto *Linkage =
      dyn_cast<LinkageSpecDecl>(Variable.getLexicalDeclContext());
  return Variable.hasExternalStorage() || (Linkage && !Linkage->hasBraces());
}

} // namespace

bool isReferenceVariable(const VarDecl &Variable) {
  const StringRef Class = legacyClassName(Variable.getType());
  return (Variable.isFileVarDecl() || Variable.hasExternalStorage()) &&
         (Class == "texture" || Class == "surface");
}

Texture &DeclarationCollector::textureOf(const VarDecl &Variable) {
  const VarDecl &Pattern = patternOf(Variable);
  std::vector<Texture> &All = Out.Facts.Parts.Textures;
  const auto [Entry, IsNew] = Indices.try_emplace(&Pattern, All.size());
  if (IsNew) {
    Texture &Added = All.emplace_back();
    Added.Name = Pattern.getName().str();
    Added.Where = Out.Places.reported(Pattern.getLocation());
    Added.Scope = namespacePath(Pattern.getDeclContext()) + classPath(Pattern);
    Added.Id = Added.Scope + Added.Name + "@" + Added.Where.key();
    if (!Out.Places.spelled(Pattern.getLocation()).isValid())
      notePasting(Pattern.getLocation(), Added);
    Added.IsSurface = legacyClassName(Variable.getType()) == "surface";
    Added.IsMember = Pattern.isStaticDataMember();
    Added.HasExternalLinkage = Pattern.isExternallyVisible();
  }
  return All[Entry->second];
}

void DeclarationCollector::notePasting(SourceLocation Name, Texture &Named) {
  if (!Name.isMacroID() || Out.SM.isMacroArgExpansion(Name))
    return;
  const CharSourceRange Parts = Out.SM.getImmediateExpansionRange(Name);
  if (!Out.shareText(Parts.getBegin(), Parts.getEnd()))
    return;
  const Cursor First = Out.Places.token(Parts.getBegin());
  Named.Pasting = First.textUpTo(Out.Places.token(Parts.getEnd()) + 1);
  Named.PastedAt = Place::of(First);
}

std::vector<NodeId> DeclarationCollector::declaredAfter(SourceLocation Loc) {
  std::vector<size_t> Later;
  for (const auto &[Variable, Index] : Indices)
    if (Out.SM.isBeforeInTranslationUnit(Loc, Variable->getLocation()))
      Later.push_back(Index);
  llvm::sort(Later);
  const auto Ids = llvm::map_range(
      Later, [&](size_t Index) { return Out.Facts.Parts.Textures[Index].Id; });
  return {Ids.begin(), Ids.end()};
}

void DeclarationCollector::visit(const VarDecl &Variable) {
  Texture &Declared = textureOf(Variable);
  const NodeId Node = Declared.Id;
  const SourceLocation Name = Variable.getLocation();
  Declared.IsDeclaredExtern |= isDeclaredExtern(Variable);
  Declared.Spellings.push_back(Out.Places.spelled(Name));

  const TypeSourceInfo *Source = Variable.getTypeSourceInfo();
  const auto Spelled = Source ? findSpelledTemplate(Source->getTypeLoc())
                              : TemplateSpecializationTypeLoc();
  if (Variable.getDescribedVarTemplate() ||
      isa<VarTemplateSpecializationDecl>(Variable))
    return Out.restrict(Node, Limit::NoRewrite, Name,
                        "it is a variable template");
  if (!Spelled)
    return Out.restrict(Node, Limit::NoRewrite, Name,
                        "its type is deduced or is a template parameter");
  Out.link(Node, Types.declareWith(Spelled), /*SameForm=*/true);
  if (const auto *Alias = Variable.getType()->getAs<TypedefType>();
      Alias && (Alias->getQualifier() ||
                !isAround(*Alias->getDecl(), *Variable.getDeclContext())))
    Types.chooseAmongAliases(Node, Alias->getDecl()->getName());

  if (!Variable.isStaticDataMember())
    return Globals.push_back(&Variable);
  // The pattern's type may be dependent, so its edits are made from here.
  const VarDecl &Pattern = patternOf(Variable);
  for (const VarDecl *Written : Pattern.redecls())
    editMember(*Written, Node);
  if (Variable.getTemplateSpecializationKind() == TSK_ExplicitSpecialization &&
      Variable.isOutOfLine())
    editMember(Variable, Node);
}

/// Climbs out of a macro that supplies only the start of the declaration, since
/// parameters may use that macro too.
SourceLocation
DeclarationCollector::beginOfDeclaration(const VarDecl &Variable) const {
  const SourceManager &SM = Out.SM;
  const SourceLocation Name = Variable.getLocation();
  llvm::SmallVector<SourceLocation> AroundName;
  for (SourceLocation Loc = Name; Loc.isMacroID();)
    AroundName.push_back(Loc = SM.getImmediateExpansionRange(Loc).getBegin());

  SourceLocation Begin = Variable.getInnerLocStart();
  while (Begin.isMacroID()) {
    const SourceLocation Outer =
        SM.getImmediateExpansionRange(Begin).getBegin();
    if (llvm::is_contained(AroundName, Outer))
      break;
    Begin = Outer;
  }
  return Begin;
}

/// Whether a macro or a branch before the declaration may be a part of it.
static bool mayFollowStorageClass(Cursor Begin, const UnitText &Text) {
  Cursor Before = Begin - 1;
  while (Before->InDirective && !Before.sharesLineWith(Begin))
    --Before;
  return Text.anyToken({Before, Before + 1}, [](Cursor At) {
    return At.is("static", "extern") && !(At + 1).is(tok::string_literal);
  });
}

void DeclarationCollector::editGlobal(const VarDecl &Variable,
                                      const NodeId &Node) {
  const SourceLocation Name = Variable.getLocation();
  for (const DeclContext *Scope = Variable.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
        Namespace && !Namespace->isAnonymousNamespace() &&
        Namespace->getLocation().isMacroID())
      Out.restrict(Node, Limit::SlotOnly, Name, "a macro names its namespace");
  if (isDeclaredExtern(Variable) || Variable.isOutOfLine())
    Out.restrict(Node, Limit::SlotOnly, Name, "it is declared 'extern'");
  if (Variable.isLocalExternDecl() || Variable.isInline())
    Out.restrict(Node, Limit::NoRewrite, Name,
                 "it is declared 'inline' or inside a function");

  const SourceLocation Begin = beginOfDeclaration(Variable);

  if (hasWrittenMemorySpace(Variable))
    Out.restrict(Node, Limit::SlotOnly, Name,
                 "it is declared in device memory");
  else
    Out.add(storageEdit(Out.Places.token(Begin), Node), Begin);
  if (mayFollowStorageClass(Out.Places.token(Begin), Out.Code.text()))
    Out.restrict(Node, Limit::SlotOnly, Name,
                 "the configuration chooses its storage class");
  // nvcc gave each unit its own reference, even without `static`.
  if (Variable.getStorageClass() != SC_Static &&
      !Variable.isInAnonymousNamespace())
    Out.insertBefore(Node, When::Parameter, Begin, "static ", Rank::Storage);
  editInitializer(Variable, Node, Begin);
}

void DeclarationCollector::editInitializer(const VarDecl &Variable,
                                           const NodeId &Node,
                                           SourceLocation Begin) {
  const bool IsConst = Variable.getType().isConstQualified();
  const bool HasInitializer = hasWrittenInitializer(Variable);

  const std::optional<SpelledDeclaration> Written = readDeclaration(
      firstSpecifier(Out.Places.token(Begin)), [&](StringRef Name) {
        return llvm::any_of(Out.Code.text().definitions(Name),
                            std::mem_fn(&Cursor::definesFunctionMacro));
      });
  // A macro or an `#if` after the name may give it arguments elsewhere.
  const Cursor Next = Out.Places.token(Variable.getLocation()) + 1;
  const bool MayHaveInitializer =
      HasInitializer || (Out.Places.isPlain(Variable.getLocation()) &&
                         (Next.is(tok::hash) ||
                          (Next.isIdentifier() && !Next.is("__attribute__"))));
  if (!Written && !IsConst && !MayHaveInitializer)
    return;
  if (!Written || IsConst != bool(Written->Const) ||
      (HasInitializer &&
       llvm::none_of(Written->Declarators,
                     std::mem_fn(&SpelledDeclarator::hasInitializer))))
    return Out.restrict(Node, Limit::NoRewrite, Variable.getLocation(),
                        "its 'const' or its initializer is out of reach");
  llvm::append_range(Out.Facts.Parts.Edits, slotEdits(*Written, Node));
}

/// The member's class, as a type that can stand before its declarator.
std::string DeclarationCollector::classOf(const VarDecl &Member) {
  const NestedNameSpecifierLoc Qualifier = Member.getQualifierLoc();
  if (!Qualifier)
    return cast<RecordDecl>(Member.getDeclContext())->getName().str();

  const Cursor Last = Out.Places.token(Qualifier.getEndLoc());
  const bool IsDependent = Member.getDeclContext()->isDependentContext();
  std::string Class;
  bool IsNested = false;
  for (Cursor At = Out.Places.token(Qualifier.getBeginLoc()); At < Last;
       At = At.skipBrackets() + 1) {
    Class += At.textUpTo(At.skipBrackets() + 1);
    IsNested |=
        IsDependent && At.is(tok::coloncolon) && StringRef(Class).contains('>');
    if (IsNested && At.is(tok::coloncolon) && (At + 2).is(tok::less))
      Class += "template ";
  }
  return (IsNested ? "typename " : "") + Class;
}

void DeclarationCollector::editMember(const VarDecl &Variable,
                                      const NodeId &Node) {
  const SourceLocation Name = Variable.getLocation();
  if (classPath(patternOf(Variable)).empty())
    Out.restrict(Node, Limit::SlotOnly, Name,
                 "it is a static member of a template, or is not public");
  const SourceRange Type =
      Variable.getTypeSourceInfo()->getTypeLoc().getSourceRange();
  if (Type.getBegin().isMacroID() || Type.getEnd().isMacroID() ||
      (Variable.getQualifier() && Name.isMacroID()))
    return Out.restrict(Node, Limit::NoRewrite, Name,
                        "a macro declares a static member");
  if (!Out.Context.getLangOpts().CUDA && Variable.isOutOfLine())
    return Out.restrict(Node, Limit::NoRewrite, Name,
                        "a host-only file defines a static member");

  unsigned Index = 0;
  const VarDecl &Pattern = patternOf(Variable);
  for (const Decl *Sibling : Pattern.getDeclContext()->decls()) {
    if (Sibling == &Pattern)
      break;
    const auto *Member = dyn_cast<VarDecl>(Sibling);
    Index += Member && (Member->getType()->isDependentType() ||
                        isReferenceVariable(*Member));
  }
  // Members declared together would get one type, and so share one slot.
  for (const Decl *Sibling : Pattern.getDeclContext()->decls())
    if (Sibling != &Pattern && Sibling->getBeginLoc() == Pattern.getBeginLoc())
      return Out.restrict(Node, Limit::NoRewrite, Name,
                          "one declaration has several static members");

  Out.insertBefore(Node, When::Slot, Type.getBegin(), "cufetch::MemberSlot<",
                   Rank::Opening, Purpose::NamesRuntime);
  Out.insertAfter(Node, When::Slot, Type.getEnd(),
                  ", " + classOf(Variable) +
                      (Index ? ", " + std::to_string(Index) : "") + ">");
}

void DeclarationCollector::finish() {
  for (const VarDecl *Variable : Globals)
    editGlobal(*Variable, NodeId(textureOf(*Variable).Id));
}

} // namespace clang::tidy::cuda::texture
