#include "checks/texture/collect/UseCollector.h"
#include "checks/texture/LegacyApi.h"
#include "checks/texture/collect/FetchResult.h"
#include "checks/texture/collect/FieldUse.h"

namespace clang::tidy::cuda::texture {
namespace {

/// Whether every function that `Made` may call, if it takes a reference, is the
/// toolkit's.
bool callsToolkit(const CallExpr &Made) {
  if (const FunctionDecl *Callee = Made.getDirectCallee())
    return isFromToolkit(*Callee);
  const auto *Lookup =
      dyn_cast<UnresolvedLookupExpr>(Made.getCallee()->IgnoreParens());
  return Lookup &&
         llvm::any_of(Lookup->decls(), [](const NamedDecl *Candidate) {
           return isFromToolkit(*Candidate);
         });
}

const CallExpr *asAccess(const Stmt *User) {
  const auto *Made = dyn_cast_or_null<CallExpr>(User);
  return Made && isAccessName(calleeName(*Made)) && callsToolkit(*Made)
             ? Made
             : nullptr;
}

bool isHostApiCall(const Stmt *User) {
  const auto *Made = dyn_cast_or_null<CallExpr>(User);
  const StringRef Name = Made ? calleeName(*Made) : StringRef();
  return !newFunctionName(Name).empty() && !Name.ends_with("Reference") &&
         callsToolkit(*Made);
}

const VarDecl *namedReference(const Expr *Value) {
  Value = Value->IgnoreParenImpCasts();
  if (const auto *Address = dyn_cast<UnaryOperator>(Value))
    if (Address->getOpcode() == UO_AddrOf)
      Value = Address->getSubExpr()->IgnoreParens();
  const ValueDecl *Named = nullptr;
  if (const auto *Name = dyn_cast<DeclRefExpr>(Value))
    Named = Name->getDecl();
  else if (const auto *Member = dyn_cast<MemberExpr>(Value))
    Named = Member->getMemberDecl();
  const auto *Variable = dyn_cast_or_null<VarDecl>(Named);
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
       Out.SM.isInSystemHeader(Declared.getLocation())) ||
      (isa<TemplateTypeParmDecl, NonTypeTemplateParmDecl, ParmVarDecl>(
           Declared) &&
       Out.SM.isInSystemHeader(Declared.getLocation())))
    return;
  const Decl *Canonical = Declared.getCanonicalDecl();
  const auto [Entry, IsNew] =
      Namesakes.try_emplace(Declared.getIdentifier(), Canonical);
  // `typedef struct float4 float4` declares one type twice.
  if (!IsNew && Entry->second != Canonical &&
      !Out.SM.isInSystemHeader(Declared.getLocation()))
    Entry->second = nullptr;
}

void UseCollector::visitUse(const VarDecl &Variable, const Expr &Use,
                            SourceLocation Name, const Surroundings &Around) {
  Texture &Used = Declarations.textureOf(Variable);
  const NodeId Node = Used.Id;
  Used.IsUsed = true;
  Used.Spellings.push_back(Out.spelled(Name));
  if (!Out.isPlain(Name))
    Out.restrict(Node, Limit::SlotOnly, Name, "a macro names it");
  if (Around.isOnDevice() || asAccess(Around.above(Around.skipImplicit(1))))
    return visitDeviceUse(Variable, Use, Around);

  Used.IsUsedOnHost = true;
  Used.IsUsedInMergedCode |= Around.isInMergedCode();
  size_t Steps = Around.skipImplicit(1);
  if (isa_and_nonnull<UnaryOperator>(Around.above(Steps)))
    Steps = Around.skipImplicit(Steps + 1);
  const Stmt *User = Around.above(Steps);
  if (!isa_and_nonnull<MemberExpr>(User) && !isHostApiCall(User))
    Types.escape(Node, Variable.getType());
  // A template may deduce one type from several arguments.
  if (const auto *Made = dyn_cast_or_null<CallExpr>(User);
      Made && !isHostApiCall(Made) &&
      (!Made->getDirectCallee() ||
       Made->getDirectCallee()->getPrimaryTemplate()))
    Out.link(Node, "arguments@" + Out.reported(Made->getRParenLoc()).key(),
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
  const Stmt *User = Around.above(Around.skipImplicit(1));
  const CallExpr *Access = asAccess(User);
  if (Reader)
    Calls.addRead(*Reader, Node);
  if (!Access)
    Types.escape(Node, Variable.getType());

  if (Variable.isStaticDataMember()) {
    if (!isa_and_nonnull<SubstNonTypeTemplateParmExpr>(User) &&
        Out.isPlain(Use.getBeginLoc()) == Out.isPlain(Use.getEndLoc())) {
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
  } else if (!Out.isPlain(Use.getBeginLoc()) ||
             !Out.isPlain(Access->getBeginLoc()) ||
             !Out.isPlain(Access->getRParenLoc())) {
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
      *Found.Texture, calleeName(*Found.Made) == "tex2Dgather", *Found.Reader,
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

  const Expr *Callee = Found.Made->getCallee()->IgnoreParenImpCasts();
  const auto *Resolved = dyn_cast<DeclRefExpr>(Callee);
  const SourceLocation Name = Resolved
                                  ? Resolved->getLocation()
                                  : cast<OverloadExpr>(Callee)->getNameLoc();
  const SourceLocation Open = Resolved
                                  ? Resolved->getLAngleLoc()
                                  : cast<OverloadExpr>(Callee)->getLAngleLoc();
  if (Open.isValid())
    Out.remove(Fetched.Id, When::Parameter, Open, Callee->getEndLoc());
  Out.insertAfter(Fetched.Id, When::Parameter, Name,
                  "<" + Result->Spelling + ">");
}

void UseCollector::visitField(const MemberExpr &Field,
                              const Surroundings &Around) {
  const NodeId Node = nodeOf(Field.getBase());
  if (Around.isOnDevice() && !Around.function()->hasAttr<CUDAHostAttr>())
    Out.restrict(Node, Limit::NoRewrite, Field.getMemberLoc(),
                 "device code reads one of its fields");
  recordFieldUse(Field, Node, Around, Out);
}

void UseCollector::visitCast(const CastExpr &Cast, const Surroundings &Around) {
  const Expr *From = Cast.getSubExpr();
  const CastKind Kind = Cast.getCastKind();
  if (!refersToLegacyClass(From->getType()))
    return;
  const Stmt *User = Around.above(Around.skipImplicit(1));
  if ((Kind == CK_DerivedToBase || Kind == CK_UncheckedDerivedToBase) &&
      Cast.isGLValue() && !isa_and_nonnull<MemberExpr>(User))
    Out.Facts.Parts.Untyped.push_back(nodeOf(From));

  const auto *Made = dyn_cast_or_null<CallExpr>(User);
  const StringRef Callee = Made ? calleeName(*Made) : StringRef();
  const QualType Pointee = Cast.getType()->getPointeeType();
  const bool IsPlainBytes =
      Kind == CK_BitCast && !refersToLegacyClass(Cast.getType()) &&
      (!Pointee->isVoidType() || Callee.starts_with("mem") ||
       Callee.contains("Memcpy") || Callee.starts_with("cudaGetSymbol"));
  if (IsPlainBytes)
    Out.restrict(nodeOf(From), Limit::NoRewrite, Cast.getBeginLoc(),
                 "its bytes are accessed directly");
}

void UseCollector::visitCall(const CallExpr &Made) {
  const FunctionDecl *Callee = Made.getDirectCallee();
  if (!Callee)
    return;
  if (Callee->getOverloadedOperator() == OO_Equal &&
      isa<CXXMethodDecl>(Callee) && !legacyClassName(Made.getType()).empty())
    Out.restrict(Out.indirect(), Limit::NoRewrite, Made.getExprLoc(),
                 "one reference is assigned to another");

  // Objects have no counterpart of the overloads that take a texel's size.
  if (!calleeName(Made).starts_with("surf") || !asAccess(&Made) ||
      Callee->getNumParams() < 3)
    return;
  const StringRef Name = calleeName(Made);
  const unsigned Coordinates =
      Name.contains("1D")   ? 1 + Name.contains("Layered")
      : Name.contains("2D") ? 2 + Name.contains("Layered")
                            : 3;
  if (Callee->getNumParams() == Coordinates + 4)
    Out.restrict(nodeOf(Made.getArg(1)->IgnoreUnlessSpelledInSource()),
                 Limit::NoRewrite, Made.getBeginLoc(),
                 "'" + Name + "' is given the texel's size");
}

void UseCollector::visitFunctionName(ArrayRef<const NamedDecl *> Candidates,
                                     SourceLocation Name,
                                     const Surroundings &Around) {
  const StringRef Function = Candidates.front()->getName();
  const auto IsLegacy = [](const NamedDecl *D) { return isFromToolkit(*D); };
  if (isDriverReferenceName(Function) && IsLegacy(Candidates.front()))
    Out.Facts.DriverCalls.push_back({Function.str(), Out.reported(Name)});
  if (newFunctionName(Function).empty())
    return;

  const Place Spelled = Out.spelled(Name);
  const NodeId Node =
      "call@" + (Spelled.isValid() ? Spelled : Out.reported(Name)).key();
  HostCall &Found = HostCalls[Node];
  Found.Name = Name;
  Found.Function = Function;
  Found.MeansOther |= !llvm::all_of(Candidates, IsLegacy);
  if (llvm::none_of(Candidates, IsLegacy))
    return;
  // A template's call may be one that is migrated already.
  Found.MeansLegacy |= llvm::all_of(Candidates, IsLegacy);

  const auto *Made =
      dyn_cast_or_null<CallExpr>(Around.above(Around.skipImplicit(1)));
  const unsigned Position = Function.starts_with("cudaGet") ||
                            Function == "cudaBindTexture" ||
                            Function == "cudaBindTexture2D";
  Out.link(Node, Made && Position < Made->getNumArgs()
                     ? nodeOf(Made->getArg(Position))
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
    if (Found.MeansOther || !Out.spelled(Found.Name).isValid())
      Out.Facts.Parts.LegacyCalls.push_back({Node, Out.reported(Found.Name)});
    else
      Out.replaceToken(Node, When::Always, Found.Name,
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
