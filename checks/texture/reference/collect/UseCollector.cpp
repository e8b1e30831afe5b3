#include "checks/texture/reference/collect/UseCollector.h"
#include "checks/base/cuda/TextureApi.h"
#include "checks/texture/reference/collect/FetchResult.h"
#include "checks/texture/reference/collect/FieldUse.h"

namespace clang::tidy::cuda::texture {
namespace {

/// Whether every function that `Invocation` may call, if it takes a reference,
/// is the toolkit's.
bool callsToolkit(const CallExpr &Invocation) {
  if (const FunctionDecl *Callee = Invocation.getDirectCallee())
    return isFromToolkit(*Callee);
  const auto *Lookup =
      dyn_cast<UnresolvedLookupExpr>(Invocation.getCallee()->IgnoreParens());
  return Lookup &&
         llvm::any_of(Lookup->decls(), [](const NamedDecl *Candidate) {
           return isFromToolkit(*Candidate);
         });
}

const CallExpr *asAccess(const Stmt *User) {
  const auto *Invocation = dyn_cast_or_null<CallExpr>(User);
  return Invocation && isAccessName(calleeName(*Invocation)) &&
                 callsToolkit(*Invocation)
             ? Invocation
             : nullptr;
}

bool isHostApiCall(const Stmt *User) {
  const auto *Invocation = dyn_cast_or_null<CallExpr>(User);
  const StringRef Name = Invocation ? calleeName(*Invocation) : StringRef();
  return !newFunctionName(Name).empty() && !Name.ends_with("Reference") &&
         callsToolkit(*Invocation);
}

/// A branch that `if constexpr` discards instantiates no body.
bool callsUnreadTemplate(const Stmt *User, const SourceManager &SM) {
  const auto *Call = dyn_cast_or_null<CallExpr>(User);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  const FunctionDecl *Pattern =
      Callee ? Callee->getTemplateInstantiationPattern() : nullptr;
  return Pattern && Pattern->hasBody() && !Callee->hasBody() &&
         Callee->getTemplateSpecializationKind() == TSK_ImplicitInstantiation &&
         isProjectCode(Pattern->getLocation(), SM);
}

/// To a function, a variable or a caller. A parameter's address is not the
/// texture's, and a kernel's parameters must not be references.
bool passesValue(const Surroundings &Around) {
  const Stmt *User = Around.user();
  if (!User)
    return isa<VarDecl>(Around.Declarations.back());
  return isa<CallExpr, ReturnStmt, CXXConstructExpr>(User) &&
         !isa<CUDAKernelCallExpr>(User) && operatorOf(User) != OO_Amp;
}

/// Whether it names its variable with no alias and no `using`.
bool isDirect(const DeclRefExpr &Use, const Surroundings &Around) {
  const ValueDecl &Named = *Use.getDecl();
  const NestedNameSpecifier Qualifier = Use.getQualifier();
  if (Use.getFoundDecl()->getCanonicalDecl() != Named.getCanonicalDecl())
    return false;
  if (!Qualifier)
    return isAround(Named, *Around.Declarations.back()->getDeclContext());
  std::string Written;
  llvm::raw_string_ostream Out(Written);
  Qualifier.print(Out, Named.getASTContext().getPrintingPolicy());
  return StringRef(Written).ltrim(':') == namespacePath(Named.getDeclContext());
}

} // namespace

void UseCollector::escape(const NodeId &Texture, const VarDecl &Variable,
                          const Expr &Use) {
  Types.escape(Texture, Variable.getType());
  Handlers.visitEscape(Texture, Use);
}

void UseCollector::visitOther(const NamedDecl &Declared) {
  // A name inside a system function or class is out of the program's sight.
  if (!Declared.getIdentifier() ||
      (!Declared.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
       !isProjectCode(Declared.getLocation(), Out.SM)) ||
      (isa<TemplateTypeParmDecl, NonTypeTemplateParmDecl, ParmVarDecl>(
           Declared) &&
       !isProjectCode(Declared.getLocation(), Out.SM)))
    return;
  const Decl *Canonical = Declared.getCanonicalDecl();
  const auto [Entry, IsNew] =
      Namesakes.try_emplace(Declared.getIdentifier(), Canonical);
  // `typedef struct float4 float4` declares one type twice.
  if (!IsNew && Entry->second != Canonical &&
      isProjectCode(Declared.getLocation(), Out.SM))
    Entry->second = nullptr;
}

void UseCollector::visitUse(const VarDecl &Variable, const Expr &Use,
                            SourceLocation Name, const Surroundings &Around) {
  Texture &Used = Declarations.textureOf(Variable);
  const NodeId Node = Used.Id;
  Used.IsUsed = true;
  Used.Spellings.push_back(Out.Places.spelled(Name));
  Out.followMacro(Used.Spellings.back());
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&Use);
      Reference && !isDirect(*Reference, Around))
    Detours.try_emplace(Used.Name, Name);
  if (Around.isOnDevice() || asAccess(Around.user()))
    return visitDeviceUse(Variable, Use, Around);

  Used.IsUsedOnHost = true;
  Used.IsUsedInMergedCode |= Around.isInMergedCode();
  size_t Steps = Around.skipImplicit(1);
  if (const auto *Address =
          dyn_cast_or_null<UnaryOperator>(Around.above(Steps))) {
    visitAddress(*Address, Node, Around);
    Steps = Around.skipImplicit(Steps + 1);
  }
  const Stmt *User = Around.above(Steps);
  Used.IsTunedInSource |=
      isa_and_nonnull<MemberExpr>(User) && isInMainSource(Name, Out.SM);
  // To unbind another file's copy changes no result.
  if (!isHostApiCall(User) ||
      calleeName(*cast<CallExpr>(User)) != "cudaUnbindTexture")
    Out.Merged.addTexture(Node, Around);
  if (!isa_and_nonnull<MemberExpr>(User) && !isHostApiCall(User)) {
    escape(Node, Variable, Use);
    if (isa_and_nonnull<CallExpr, CXXConstructExpr>(User) &&
        isa<FieldDecl, ParmVarDecl>(Around.Declarations.back()))
      Out.restrict(Node, Limit::SlotOnly, Name,
                   "an initializer that device code may run passes it on");
  }
  if (callsUnreadTemplate(User, Out.SM))
    Out.restrict(Node, Limit::NoRewrite, Name,
                 "it is passed to a template that this configuration does not "
                 "instantiate");
  // A template may deduce one type from several arguments.
  if (const auto *Invocation = dyn_cast_or_null<CallExpr>(User);
      Invocation && !isHostApiCall(Invocation) &&
      (!Invocation->getDirectCallee() ||
       Invocation->getDirectCallee()->getPrimaryTemplate()))
    Out.link(Node,
             "arguments@" +
                 Out.Places.reported(Invocation->getRParenLoc()).key(),
             /*SameForm=*/true);
  // A template argument, or an operand of `decltype`.
  if (!User
          ? !isa<VarDecl>(Around.Declarations.back())
          : isa<DeclRefExpr, OverloadExpr, SubstNonTypeTemplateParmExpr>(User))
    Out.restrict(Node, Limit::SlotOnly, Name, "a type or a template names it");
}

/// The runtime's `operator&` is no constant. A pointer that it initialized
/// would still be null when another file's static constructor reads it.
void UseCollector::visitAddress(const UnaryOperator &Address,
                                const NodeId &Node,
                                const Surroundings &Around) {
  const auto *Holder = dyn_cast<VarDecl>(Around.Declarations.back());
  if (!Holder || !Holder->isFileVarDecl() ||
      !Holder->hasConstantInitialization() ||
      !Out.Places.isPlain(Address.getBeginLoc()) ||
      !Out.Places.isPlain(Address.getEndLoc()))
    return;
  const Cursor Sign = Out.Places.token(Address.getBeginLoc());
  Out.add({Edit::replace(Sign, Sign, "__builtin_addressof("), Node},
          Address.getBeginLoc());
  Out.insertAfter(Node, When::Always, Address.getEndLoc(), ")");
  Out.Facts.Parts.Untyped.push_back(Node);
}

void UseCollector::visitDeviceUse(const VarDecl &Variable, const Expr &Use,
                                  const Surroundings &Around) {
  const NodeId Node = Declarations.textureOf(Variable).Id;
  const FunctionDecl *Reader = holderOfParameters(Around);
  const Stmt *User = Around.user();
  const CallExpr *Access = asAccess(User);
  if (Reader)
    Calls.addRead(*Reader, Node);
  if (!Access)
    escape(Node, Variable, Use);
  if (!Variable.hasDefinition() && !Variable.isStaticDataMember())
    Undefined.try_emplace(Node, Use.getBeginLoc());

  if (Variable.isStaticDataMember()) {
    if (!isa_and_nonnull<SubstNonTypeTemplateParmExpr>(User) &&
        Out.Places.isPlain(Use.getBeginLoc()) ==
            Out.Places.isPlain(Use.getEndLoc())) {
      Out.insertBefore(Node, When::Slot, Use.getBeginLoc(), "decltype(",
                       Rank::Opening);
      Out.insertAfter(Node, When::Slot, Use.getEndLoc(), ")::slot()");
    } else {
      Out.restrict(Node, Limit::NoRewrite, Use.getBeginLoc(),
                   "device code reaches a static member through a macro or a "
                   "template argument");
    }
  }

  const SourceLocation Name = Use.getExprLoc(), Begin = Use.getBeginLoc();
  if (Out.mayComeFromFlag(Name))
    OpenRead = Name;
  const bool IsSurface = Declarations.textureOf(Variable).IsSurface;
  if (!Reader || !isa<DeclRefExpr>(Use) ||
      (!Access && (IsSurface || !passesValue(Around))))
    return Out.restrict(Node, Limit::SlotOnly, Begin,
                        "device code passes it on");
  // The parameter takes the reference's name, and has no namespace.
  if (const auto Qualifier = cast<DeclRefExpr>(Use).getQualifierLoc()) {
    if (!Out.shareText(Begin, Qualifier.getEndLoc()) ||
        !Out.shareText(Begin, Use.getEndLoc()))
      return Out.restrict(Node, Limit::SlotOnly, Begin,
                          "a macro supplies its namespace");
    Out.remove(Node, When::Parameter, Begin, Qualifier.getEndLoc());
  }
  if (!Access) {
    Out.Facts.PassesTexturesOnDevice = true;
    Out.link(Node, Out.passed(), /*SameForm=*/true);
    Out.restrict(Node, Limit::TypedOnly, Begin, "device code passes it on");
  } else if (IsSurface) {
    return;
  } else if (Out.shareText(Name, Access->getBeginLoc()) &&
             Out.shareText(Name, Access->getCallee()->getEndLoc())) {
    Fetches.push_back({&Variable, Access, Reader});
  } else {
    Out.restrict(Node, Limit::TypedOnly, Begin, "a macro fetches it");
  }
}

void UseCollector::spellResult(const Fetch &Found) {
  Texture &Fetched = Declarations.textureOf(*Found.Texture);
  const std::optional<FetchResult> Result = fetchResult(
      *Found.Texture, calleeName(*Found.Access) == "tex2Dgather", *Found.Reader,
      [&](StringRef Name) {
        return Namesakes.lookup(&Out.Context.Idents.get(Name)) != nullptr;
      });
  if (!Result)
    return Out.restrict(Fetched.Id, Limit::TypedOnly,
                        Found.Texture->getLocation(),
                        "a macro or a template decides its texel type");
  for (const TypedefNameDecl *Typedef : Result->Typedefs)
    if (isProjectCode(Typedef->getLocation(), Out.SM))
      Fetched.ResultTypedefs.push_back(
          Out.Places.reported(Typedef->getLocation()));

  const Expr *Callee = Found.Access->getCallee()->IgnoreParenImpCasts();
  const auto *Resolved = dyn_cast<DeclRefExpr>(Callee);
  const SourceLocation Name = Resolved
                                  ? Resolved->getLocation()
                                  : cast<OverloadExpr>(Callee)->getNameLoc();
  const SourceLocation Open = Resolved
                                  ? Resolved->getLAngleLoc()
                                  : cast<OverloadExpr>(Callee)->getLAngleLoc();
  if (Open.isValid())
    Out.remove(Fetched.Id, When::BareParameter, Open, Callee->getEndLoc());
  // The project may have a `float4` of its own.
  const auto Namesake =
      Namesakes.find(&Out.Context.Idents.get(Result->Spelling));
  const bool IsHidden =
      !Result->IsProjects && Namesake != Namesakes.end() &&
      (!Namesake->second ||
       isProjectCode(Namesake->second->getLocation(), Out.SM));
  Out.insertAfter(Fetched.Id, When::BareParameter, Name,
                  (IsHidden ? "< ::" : "<") + Result->Spelling + ">");
}

void UseCollector::visitField(const MemberExpr &Field,
                              const Surroundings &Around) {
  const NodeId Node = Handlers.nodeOf(Field.getBase());
  if (Around.isOnDevice() && !Around.function()->hasAttr<CUDAHostAttr>())
    Out.restrict(Node, Limit::NoRewrite, Field.getMemberLoc(),
                 "device code reads one of its fields");
  if (Node == Out.indirect())
    Out.Facts.Parts.FieldUses.push_back(
        {Node, Out.Places.reported(Field.getMemberLoc())});
  recordFieldUse(Field, Node, Around, Out);
}

void UseCollector::visitCast(const CastExpr &Cast, const Surroundings &Around) {
  const Expr *From = Cast.getSubExpr();
  const CastKind Kind = Cast.getCastKind();
  if (!refersToLegacyClass(From->getType()))
    return;
  const Stmt *User = Around.user();
  if ((Kind == CK_DerivedToBase || Kind == CK_UncheckedDerivedToBase) &&
      Cast.isGLValue() && !isa_and_nonnull<MemberExpr>(User))
    Out.Facts.Parts.Untyped.push_back(Handlers.nodeOf(From));

  const auto *Invocation = dyn_cast_or_null<CallExpr>(User);
  const StringRef Callee = Invocation ? calleeName(*Invocation) : StringRef();
  const QualType Pointee = Cast.getType()->getPointeeType();
  const bool IsPlainBytes =
      Kind == CK_BitCast && !refersToLegacyClass(Cast.getType()) &&
      (!Pointee->isVoidType() || Callee.starts_with("mem") ||
       Callee.contains("Memcpy") || Callee.starts_with("cudaGetSymbol"));
  if (IsPlainBytes)
    Out.restrict(Handlers.nodeOf(From), Limit::NoRewrite, Cast.getBeginLoc(),
                 "its bytes are accessed directly");
}

void UseCollector::visitCall(const CallExpr &Invocation) {
  const FunctionDecl *Callee = Invocation.getDirectCallee();
  if (!Callee)
    return;
  if (Callee->getOverloadedOperator() == OO_Equal &&
      isa<CXXMethodDecl>(Callee) &&
      !legacyClassName(Invocation.getType()).empty())
    Out.restrict(Out.indirect(), Limit::NoRewrite, Invocation.getExprLoc(),
                 "one reference is assigned to another");

  // Objects have no counterpart of the overloads that take a texel's size.
  if (!calleeName(Invocation).starts_with("surf") || !asAccess(&Invocation) ||
      Callee->getNumParams() < 3)
    return;
  const StringRef Name = calleeName(Invocation);
  const unsigned Coordinates =
      Name.contains("1D")   ? 1 + Name.contains("Layered")
      : Name.contains("2D") ? 2 + Name.contains("Layered")
                            : 3;
  if (Callee->getNumParams() == Coordinates + 4)
    Out.restrict(
        Handlers.nodeOf(Invocation.getArg(1)->IgnoreUnlessSpelledInSource()),
        Limit::NoRewrite, Invocation.getBeginLoc(),
        "'" + Name + "' is given the texel's size");
}

void UseCollector::visitFunctionName(ArrayRef<const NamedDecl *> Candidates,
                                     SourceLocation Name,
                                     const Surroundings &Around) {
  const StringRef Function = Candidates.front()->getName();
  const auto IsLegacy = [](const NamedDecl *D) { return isFromToolkit(*D); };
  if (isDriverReferenceName(Function) && IsLegacy(Candidates.front()))
    Out.Facts.DriverCalls.push_back(
        {Function.str(), Out.Places.reported(Name)});
  if (newFunctionName(Function).empty() || Out.Facts.HasNamedForm)
    return;

  const Place Spelled = Out.Places.spelled(Name);
  const NodeId Node =
      "call@" + (Spelled.isValid() ? Spelled : Out.Places.reported(Name)).key();
  HostCall &Found = HostCalls[Node];
  Found.Name = Name;
  Found.Function = Function;
  Found.MeansOther |= !llvm::all_of(Candidates, IsLegacy);
  if (llvm::none_of(Candidates, IsLegacy))
    return;
  // A template's call may be one that is migrated already.
  Found.MeansLegacy |= llvm::all_of(Candidates, IsLegacy);

  const auto *Invocation = dyn_cast_or_null<CallExpr>(Around.user());
  const unsigned Position = Function.starts_with("cudaGet") ||
                            Function == "cudaBindTexture" ||
                            Function == "cudaBindTexture2D";
  Out.link(Node, Invocation && Position < Invocation->getNumArgs()
                     ? Handlers.nodeOf(Invocation->getArg(Position))
                     : Out.indirect());
  if (Function.ends_with("Reference"))
    for (const NodeId &User : {Out.indirect(), Out.wholeUnit()})
      Out.link(Node, User);
}

void UseCollector::finish() {
  for (const Fetch &Found : Fetches)
    spellResult(Found);

  for (const auto &[Node, Found] : HostCalls) {
    if (!Found.MeansLegacy)
      continue;
    if (Found.MeansOther || !Out.Places.spelled(Found.Name).isValid())
      Out.Facts.Parts.LegacyCalls.push_back(
          {Node, Out.Places.reported(Found.Name)});
    else
      Out.rename(Node, When::Always, Found.Name,
                 newFunctionName(Found.Function));
  }

  checkNamesakes();
  for (const Texture &One : Out.Facts.Parts.Textures)
    if (OpenRead.isValid())
      Out.restrict(One.Id, Limit::SlotOnly, OpenRead,
                   "a build's flag may make this a read of it");

  for (const Texture &One : Out.Facts.Parts.Textures)
    if (Undefined.count(One.Id) && One.IsUsedOnHost && !Out.Facts.IsRelocatable)
      Out.restrict(One.Id, Limit::NoRewrite, Undefined[One.Id],
                   "a file that does not define it binds and reads it, and is "
                   "not compiled with -rdc");
}

/// A launch spells out which texture it means, and must be right in every
/// configuration.
void UseCollector::checkNamesakes() {
  llvm::StringMap<unsigned> ByName, ByPath;
  for (const Texture &One : Out.Facts.Parts.Textures) {
    ++ByName[One.Name];
    ++ByPath[One.Scope + One.Name];
  }
  for (Texture &One : Out.Facts.Parts.Textures) {
    One.HasNamesake = ByName[One.Name] > 1 ||
                      Namesakes.contains(&Out.Context.Idents.get(One.Name));
    if (ByPath[One.Scope + One.Name] > 1 && !One.IsMember)
      Out.restrict(One.Id, Limit::SlotOnly, Out.Places.locate(One.Where),
                   "it has a namesake across an unnamed namespace");
    else if (ByName[One.Name] > 1 && Detours.contains(One.Name))
      Out.restrict(One.Id, Limit::SlotOnly, Detours[One.Name],
                   "an alias or a 'using' chooses between it and a namesake");
  }
}

} // namespace clang::tidy::cuda::texture
