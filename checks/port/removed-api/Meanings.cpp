#include "checks/port/removed-api/Meanings.h"
#include "checks/base/cuda/RemovedSpellings.h"
#include "checks/base/frontend/Prelude.h"
#include "checks/base/frontend/RemovedMembers.h"

namespace clang::tidy::cuda::removed {
namespace {

/// Without the prefix that the prelude uses in C.
StringRef plainName(const NamedDecl &Named) {
  StringRef Name = Named.getIdentifier() ? Named.getName() : "";
  if (Name.consume_front(FallbackNamespace))
    Name.consume_front("_");
  return Name;
}

bool hasOldSignature(const FunctionDecl &Function, const RemovedApi &Api) {
  const SourceManager &SM = Function.getASTContext().getSourceManager();
  // The prelude may add a last parameter, which no call gives.
  const bool HasMarker =
      ownerOf(Function.getLocation(), SM) == Owner::Prelude &&
      Function.getNumParams() == Api.Arguments + 1 &&
      Function.parameters().back()->hasDefaultArg();
  return (Function.getNumParams() == Api.Arguments || HasMarker) &&
         llvm::none_of(Function.parameters(), [](const ParmVarDecl *Parameter) {
           return Parameter->getType()->isRecordType();
         });
}

/// In a function that the host never runs.
bool isOnlyOnDevice(const Surroundings &Around) {
  return Around.isOnDevice() &&
         llvm::none_of(Around.Declarations, [](const Decl *Enclosing) {
           const auto *Host = Enclosing->getAttr<CUDAHostAttr>();
           return Host && !Host->isImplicit() &&
                  Enclosing->hasAttr<CUDADeviceAttr>();
         });
}

/// A forwarding reference takes a temporary as well.
bool needsLValue(const FunctionDecl &Callee, const ParmVarDecl *Parameter) {
  if (!Parameter || isCopyOrConst(Parameter->getType()))
    return false;
  const FunctionTemplateDecl *Template = Callee.getPrimaryTemplate();
  const ArrayRef<ParmVarDecl *> Written =
      (Template ? Template->getTemplatedDecl() : &Callee)->parameters();
  return !Written[std::min<size_t>(Parameter->getFunctionScopeIndex(),
                                   Written.size() - 1)]
              ->getType()
              .getNonPackExpansionType()
              ->isRValueReferenceType();
}

/// Whether a call's result could not stand for the current expression.
bool needsLValue(const Surroundings &Around) {
  size_t Steps = 1;
  while (isa_and_nonnull<ParenExpr, CastExpr, ConditionalOperator, FullExpr>(
      Around.above(Steps)))
    ++Steps;
  const Stmt *User = Around.above(Steps);
  const auto *Operand = cast<Expr>(Around.above(Steps - 1));
  if (!Operand->isLValue())
    return false;
  if (const auto *Call = dyn_cast_or_null<CallExpr>(User)) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    return Callee &&
           needsLValue(*Callee, parameterFor(*Call, *Callee,
                                             positionOf(*Call, *Operand)));
  }
  if (const auto *Call = dyn_cast_or_null<CXXConstructExpr>(User))
    for (const auto &[Parameter, Argument] :
         llvm::zip(Call->getConstructor()->parameters(), Call->arguments()))
      if (Argument == Operand)
        return needsLValue(*Call->getConstructor(), Parameter);
  if (const auto *Variable = dyn_cast<VarDecl>(Around.Declarations.back());
      Variable && !User)
    return !isCopyOrConst(Variable->getType());
  if (isa_and_nonnull<ReturnStmt>(User))
    return Around.function() &&
           Around.function()->getReturnType()->isReferenceType();
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(User);
  const auto *Unary = dyn_cast_or_null<UnaryOperator>(User);
  return (Binary && Binary->isAssignmentOp() && Binary->getLHS() == Operand) ||
         (Unary &&
          (Unary->isIncrementDecrementOp() || Unary->getOpcode() == UO_AddrOf));
}

class MeaningFinder {
public:
  explicit MeaningFinder(Unit &Code) : Code(Code), SM(Code.SM) {}

  Meanings find() {
    Search Walk = Code.search();
    const Surroundings &Around = Walk.Around;
    Walk.on<NamedDecl>([&](const NamedDecl &Named) { addDeclaration(Named); });
    Walk.on<DeclRefExpr>([&](const DeclRefExpr &Name) {
      Meaning *Found = record(Name.getLocation(), *Name.getDecl());
      const auto *Call =
          Found ? dyn_cast_or_null<CallExpr>(Around.user()) : nullptr;
      if (Call && Call->getCallee()->IgnoreParenImpCasts() == &Name) {
        Found->Uses.push_back(Call);
        Found->IsInDeviceCode |= isOnlyOnDevice(Around);
      }
    });
    // With a mixed set of candidates, only the instantiations can tell.
    Walk.on<UnresolvedLookupExpr>([&](const UnresolvedLookupExpr &Lookup) {
      const auto IsSettled = [&](const RemovedApi *Api) {
        return Api->Kind != ApiKind::Signature &&
               llvm::all_equal(
                   llvm::map_range(Lookup.decls(), [&](NamedDecl *Named) {
                     return isProvided(*Named, *Api);
                   }));
      };
      if (Lookup.getNumDecls() > 0 &&
          llvm::any_of(removedApisNamed(Lookup.getName().getAsString()),
                       IsSettled))
        record(Lookup.getNameLoc(), **Lookup.decls_begin());
    });
    Walk.on<MemberExpr>([&](const MemberExpr &Member) {
      if (Meaning *Found =
              record(Member.getMemberLoc(), *Member.getMemberDecl())) {
        Found->Uses.push_back(&Member);
        Found->NeedsLValue |= needsLValue(Around);
        Found->IsInDeviceCode |= Around.isOnDevice();
      }
    });
    Walk.on<TypeLoc>([&](TypeLoc Type) {
      if (const auto [Named, Loc] = namedType(Type); Named)
        record(Loc, *Named);
    });
    Walk.run(Code.declarations());
    return std::move(Result);
  }

private:
  void addDeclaration(const NamedDecl &Named) {
    const ArrayRef<const RemovedApi *> Rows =
        removedApisNamed(plainName(Named));
    // As in `namespace thrust { using cuda::std::identity; }`.
    for (const RemovedApi *Api : Rows)
      if (isa<UsingDecl>(Named) && !Api->Scope.empty() &&
          Named.getDeclContext()->isFileContext() &&
          isInNamespace(Named, Api->Scope) &&
          isProjectCode(Named.getLocation(), SM))
        Result.Replaced.insert(Api->Name);
    if (Rows.empty() || isa<UsingDecl>(Named) ||
        !isProjectCode(Named.getLocation(), SM) || rowFor(Named, Rows))
      return;
    const RemovedApi *Api = Rows.front();
    Result.Declared.insert(Api->Name);
    record(Named.getLocation(), Named);
    const auto *Own = dyn_cast<FunctionDecl>(&Named);
    if (!Own || !Own->getDeclContext()->getRedeclContext()->isTranslationUnit())
      return;
    const QualType First =
        Own->param_empty()
            ? Code.Context.VoidTy
            : Own->getParamDecl(0)->getType().getNonReferenceType();
    if (Api->Kind == ApiKind::Signature
            ? Own->hasBody()
            : Api->IsCommonWord && Api->Kind == ApiKind::Name &&
                  (First->isArithmeticType() ||
                   First->isTemplateTypeParmType()))
      Result.Replaced.insert(Api->Name);
  }

  bool isProvided(const NamedDecl &Named, const RemovedApi &Api) const {
    const NamedDecl *Target = Named.getUnderlyingDecl();
    if (isProjectCode(Target->getCanonicalDecl()->getLocation(), SM))
      return false;
    const DeclContext *Holder = Target->getDeclContext()->getRedeclContext();
    while (Holder->isInlineNamespace() || isa<EnumDecl>(Holder))
      Holder = Holder->getParent();
    if (Api.Kind == ApiKind::Member)
      return isa<TagDecl>(Holder) && hasLost(*cast<TagDecl>(Holder), Api);
    const auto *NamedOwner = dyn_cast<NamedDecl>(Holder);
    const StringRef Scope = NamedOwner ? plainName(*NamedOwner) : "";
    if (Api.Kind == ApiKind::DeviceProperty)
      return Scope == "cudaDeviceProp";
    if (Scope != Api.Scope)
      return false;
    const FunctionDecl *Callee = Target->getAsFunction();
    if (Api.Kind == ApiKind::Signature)
      return Callee && hasOldSignature(*Callee, Api);
    return !Api.IsCommonWord || !Scope.empty() ||
           (Callee && Callee->hasAttr<CUDADeviceAttr>());
  }

  const RemovedApi *rowFor(const NamedDecl &Named,
                           ArrayRef<const RemovedApi *> Rows) const {
    const auto *Found = llvm::find_if(
        Rows, [&](const RemovedApi *Api) { return isProvided(Named, *Api); });
    return Found == Rows.end() ? nullptr : *Found;
  }

  /// The text of a name that a macro pastes together; else nothing.
  StringRef pastedName(SourceLocation Loc) const {
    const SourceLocation Spelled = SM.getSpellingLoc(Loc);
    return Loc.isMacroID() && SM.isWrittenInScratchSpace(Spelled)
               ? StringRef(SM.getCharacterData(Spelled),
                           Lexer::MeasureTokenLength(
                               Spelled, SM, Code.Context.getLangOpts()))
               : "";
  }

  /// The argument that ends a pasted name, as in `cuda(ThreadExit())`; failing
  /// that, the macro's name.
  Cursor pastedFrom(SourceLocation Loc, StringRef Name) const {
    const CharSourceRange Call = SM.getExpansionRange(Loc);
    const Cursor First = projectToken(Code, Call.getBegin()),
                 Last = projectToken(Code, Call.getEnd());
    for (Cursor At = First + 1; First && At < Last; ++At)
      if (At.isIdentifier() && Name.ends_with(At->Text))
        return At;
    return First;
  }

  /// Null unless the name at `Loc` means the removed API.
  Meaning *record(SourceLocation Loc, const NamedDecl &Named) {
    // Many of the driver's names are macros for a versioned function.
    while (Loc.isMacroID() && !projectToken(Code, Loc) &&
           removedApisNamed(pastedName(Loc)).empty())
      Loc = SM.getImmediateMacroCallerLoc(Loc);
    Cursor At = projectToken(Code, Loc);
    const ArrayRef<const RemovedApi *> Rows =
        removedApisNamed(At ? At->Text : pastedName(Loc));
    if (Rows.empty())
      return nullptr;
    const RemovedApi *Api = rowFor(Named, Rows);
    // The library may have taken the name from another namespace.
    if (!Api && !qualifier(At).empty() && Rows.front()->Kind == ApiKind::Name &&
        !isProjectCode(Named.getLocation(), SM))
      Api = findRemovedApi(At->Text, qualifier(At));
    const bool IsRemoved = Api != nullptr, IsPasted = !At && IsRemoved;
    if (IsPasted)
      At = pastedFrom(Loc, Api->Name);
    if (!At)
      return nullptr;
    Meaning &Found = Result.ByToken[&*At];
    if (IsRemoved || !Found.Api)
      Found.Api = IsRemoved ? Api : Rows.front();
    Found.IsPasted = IsPasted;
    Found.IsDeclaredByPrelude |=
        IsRemoved && ownerOf(Named.getLocation(), SM) == Owner::Prelude;
    (IsRemoved ? Found.IsRemovedApi : Found.IsSomethingElse) = true;
    return IsRemoved ? &Found : nullptr;
  }

  Unit &Code;
  const SourceManager &SM;
  Meanings Result;
};

} // namespace

Meanings findMeanings(Unit &Code) { return MeaningFinder(Code).find(); }

} // namespace clang::tidy::cuda::removed
