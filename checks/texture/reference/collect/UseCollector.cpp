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

const VarDecl *namedReference(const Expr *Value) {
  const Expr *Addressed = isa<ExplicitCastExpr>(Value->IgnoreParenImpCasts())
                              ? nullptr
                              : addressedBy(*Value);
  const auto *Variable =
      dyn_cast_or_null<VarDecl>(namedDecl(Addressed ? *Addressed : *Value));
  return Variable && isReferenceVariable(*Variable) ? Variable : nullptr;
}

} // namespace

NodeId UseCollector::nodeOf(const Expr *Value) {
  const VarDecl *Variable = namedReference(Value);
  return Variable ? Declarations.textureOf(*Variable).Id : Out.indirect();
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
  if (!Out.Places.isPlain(Name))
    Out.restrict(Node, Limit::SlotOnly, Name, "a macro names it");
  if (Around.isOnDevice() || asAccess(Around.user()))
    return visitDeviceUse(Variable, Use, Around);

  Used.IsUsedOnHost = true;
  Used.IsUsedInMergedCode |= Around.isInMergedCode();
  size_t Steps = Around.skipImplicit(1);
  if (isa_and_nonnull<UnaryOperator>(Around.above(Steps)))
    Steps = Around.skipImplicit(Steps + 1);
  const Stmt *User = Around.above(Steps);
  // To unbind another file's copy changes no result.
  if (!isHostApiCall(User) ||
      calleeName(*cast<CallExpr>(User)) != "cudaUnbindTexture")
    Out.Merged.addTexture(Node, Around);
  if (!isa_and_nonnull<MemberExpr>(User) && !isHostApiCall(User))
    Types.escape(Node, Variable.getType());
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

void UseCollector::visitDeviceUse(const VarDecl &Variable, const Expr &Use,
                                  const Surroundings &Around) {
  const NodeId Node = Declarations.textureOf(Variable).Id;
  const FunctionDecl *Reader = Around.function();
  const Stmt *User = Around.user();
  const CallExpr *Access = asAccess(User);
  if (Reader)
    Calls.addRead(*Reader, Node);
  if (!Access)
    Types.escape(Node, Variable.getType());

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
  } else if (!Access || !Reader) {
    Out.restrict(Node, Limit::SlotOnly, Use.getBeginLoc(),
                 "device code passes it on");
  } else if (!Out.Places.isPlain(Use.getBeginLoc()) ||
             !Out.Places.isPlain(Access->getBeginLoc()) ||
             !Out.Places.isPlain(Access->getRParenLoc())) {
    Out.restrict(Node, Limit::SlotOnly, Use.getBeginLoc(),
                 "a macro fetches it");
  } else {
    // The parameter takes the reference's name, and has no namespace.
    if (const auto Qualifier = cast<DeclRefExpr>(Use).getQualifierLoc())
      Out.remove(Node, When::Parameter, Qualifier.getBeginLoc(),
                 Qualifier.getEndLoc());
    if (calleeName(*Access).starts_with("tex"))
      Fetches.push_back({&Variable, Access, Reader});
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
    return Out.restrict(Fetched.Id, Limit::SlotOnly,
                        Found.Texture->getLocation(),
                        "a macro or a template decides its texel type");
  Fetched.ResultTypedefs.insert(Fetched.ResultTypedefs.end(),
                                Result->Typedefs.begin(),
                                Result->Typedefs.end());

  const Expr *Callee = Found.Access->getCallee()->IgnoreParenImpCasts();
  const auto *Resolved = dyn_cast<DeclRefExpr>(Callee);
  const SourceLocation Name = Resolved
                                  ? Resolved->getLocation()
                                  : cast<OverloadExpr>(Callee)->getNameLoc();
  const SourceLocation Open = Resolved
                                  ? Resolved->getLAngleLoc()
                                  : cast<OverloadExpr>(Callee)->getLAngleLoc();
  if (Open.isValid())
    Out.remove(Fetched.Id, When::Parameter, Open, Callee->getEndLoc());
  // The project may have a `float4` of its own.
  const auto Namesake =
      Namesakes.find(&Out.Context.Idents.get(Result->Spelling));
  const bool IsHidden =
      !Result->IsProjects && Namesake != Namesakes.end() &&
      (!Namesake->second ||
       isProjectCode(Namesake->second->getLocation(), Out.SM));
  Out.insertAfter(Fetched.Id, When::Parameter, Name,
                  (IsHidden ? "< ::" : "<") + Result->Spelling + ">");
}

void UseCollector::visitField(const MemberExpr &Field,
                              const Surroundings &Around) {
  const NodeId Node = nodeOf(Field.getBase());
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
    Out.Facts.Parts.Untyped.push_back(nodeOf(From));

  const auto *Invocation = dyn_cast_or_null<CallExpr>(User);
  const StringRef Callee = Invocation ? calleeName(*Invocation) : StringRef();
  const QualType Pointee = Cast.getType()->getPointeeType();
  const bool IsPlainBytes =
      Kind == CK_BitCast && !refersToLegacyClass(Cast.getType()) &&
      (!Pointee->isVoidType() || Callee.starts_with("mem") ||
       Callee.contains("Memcpy") || Callee.starts_with("cudaGetSymbol"));
  if (IsPlainBytes)
    Out.restrict(nodeOf(From), Limit::NoRewrite, Cast.getBeginLoc(),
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
    Out.restrict(nodeOf(Invocation.getArg(1)->IgnoreUnlessSpelledInSource()),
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
  if (newFunctionName(Function).empty())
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
                     ? nodeOf(Invocation->getArg(Position))
                     : Out.indirect());
  if (Function.ends_with("Reference"))
    Out.link(Node, Out.indirect());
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

  llvm::StringMap<unsigned> Counts;
  for (const Texture &One : Out.Facts.Parts.Textures)
    ++Counts[One.Name];
  for (Texture &One : Out.Facts.Parts.Textures)
    One.HasNamesake = Counts[One.Name] > 1 ||
                      Namesakes.contains(&Out.Context.Idents.get(One.Name));
}

} // namespace clang::tidy::cuda::texture
