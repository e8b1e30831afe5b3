#include "checks/removed/Meanings.h"
#include "checks/prelude/Prelude.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::tidy::cuda {
namespace {

/// Without the prefix that the prelude uses in C.
StringRef plainName(const NamedDecl &Named) {
  StringRef Name = Named.getIdentifier() ? Named.getName() : "";
  if (Name.consume_front(FallbackNamespace))
    Name.consume_front("_");
  return Name;
}

bool hasOldSignature(const FunctionDecl &Function, const RemovedApi &Api) {
  return Function.getNumParams() == Api.Arguments &&
         llvm::none_of(Function.parameters(), [](const ParmVarDecl *Parameter) {
           return Parameter->getType()->isRecordType();
         });
}

bool isMutableReference(QualType Type) {
  return Type->isLValueReferenceType() &&
         !Type->getPointeeType().isConstQualified();
}

/// A forwarding reference takes a temporary as well.
bool needsLValue(const FunctionDecl &Callee, unsigned Position) {
  const FunctionTemplateDecl *Template = Callee.getPrimaryTemplate();
  const ArrayRef<ParmVarDecl *> Written =
      (Template ? Template->getTemplatedDecl() : &Callee)->parameters();
  return Position < Callee.getNumParams() &&
         isMutableReference(Callee.getParamDecl(Position)->getType()) &&
         !Written[std::min<size_t>(Position, Written.size() - 1)]
              ->getType()
              .getNonPackExpansionType()
              ->isRValueReferenceType();
}

/// Parents are visited first, so they leave notes for the names below them.
class MeaningFinder : public DynamicRecursiveASTVisitor {
public:
  MeaningFinder(const SourceManager &SM, const ProjectText &Project)
      : SM(SM), Project(Project) {
    ShouldVisitTemplateInstantiations = true;
  }

  Meanings Result;

  bool TraverseDecl(Decl *D) override {
    if (!D ||
        (!isa<TranslationUnitDecl>(D) && Project.isForeign(D->getLocation())))
      return true;
    const llvm::SaveAndRestore Inside(
        Function, isa<FunctionDecl>(D) ? cast<FunctionDecl>(D) : Function);
    return DynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitNamedDecl(NamedDecl *Named) override {
    const RemovedApi *Api = findRemovedApi(plainName(*Named));
    if (!Api || isa<UsingDecl>(Named) || isProvided(*Named, *Api))
      return true;
    Result.Declared.insert(Api->Name);
    record(Named->getLocation(), *Named);
    const auto *Own = dyn_cast<FunctionDecl>(Named);
    if (Own && Api->Kind == ApiKind::Signature && Own->hasBody() &&
        Own->getDeclContext()->getRedeclContext()->isTranslationUnit())
      Result.Replaced.insert(Api->Name);
    if (Own && Api->IsCommonWord && Api->Kind == ApiKind::Name &&
        Own->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
        Own->getNumParams() > 0) {
      const QualType First =
          Own->getParamDecl(0)->getType().getNonReferenceType();
      if (First->isArithmeticType() || First->isTemplateTypeParmType())
        Result.Replaced.insert(Api->Name);
    }
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *Reference) override {
    Meaning *Found = record(Reference->getLocation(), *Reference->getDecl());
    if (const CallExpr *Call = Calls.lookup(Reference); Found && Call)
      Found->Uses.push_back(Call);
    return true;
  }

  /// With a mixed set of candidates, only the instantiations can tell.
  bool VisitUnresolvedLookupExpr(UnresolvedLookupExpr *Lookup) override {
    const RemovedApi *Api = findRemovedApi(Lookup->getName().getAsString());
    if (Api && Api->Kind != ApiKind::Signature && Lookup->getNumDecls() > 0 &&
        llvm::all_equal(llvm::map_range(Lookup->decls(), [&](NamedDecl *Named) {
          return isProvided(*Named, *Api);
        })))
      record(Lookup->getNameLoc(), **Lookup->decls_begin());
    return true;
  }

  bool VisitMemberExpr(MemberExpr *Member) override {
    if (Meaning *Found =
            record(Member->getMemberLoc(), *Member->getMemberDecl())) {
      Found->Uses.push_back(Member);
      Found->NeedsLValue |= LValues.contains(Member);
      Found->IsInDeviceCode |=
          Function && (Function->hasAttr<CUDADeviceAttr>() ||
                       Function->hasAttr<CUDAGlobalAttr>());
    }
    return true;
  }

  bool VisitTypeLoc(TypeLoc Type) override {
    if (const auto Tag = Type.getAs<TagTypeLoc>())
      record(Tag.getNameLoc(), *Tag.getDecl());
    else if (const auto Alias = Type.getAs<TypedefTypeLoc>())
      record(Alias.getNameLoc(), *Alias.getDecl());
    else if (const auto Instance = Type.getAs<TemplateSpecializationTypeLoc>())
      if (const TemplateDecl *Template =
              Instance.getTypePtr()->getTemplateName().getAsTemplateDecl())
        record(Instance.getTemplateNameLoc(), *Template);
    return true;
  }

  bool VisitCallExpr(CallExpr *Call) override {
    Calls[Call->getCallee()->IgnoreParenImpCasts()] = Call;
    if (const FunctionDecl *Callee = Call->getDirectCallee())
      noteArguments(*Callee, ArrayRef(Call->getArgs(), Call->getNumArgs())
                                 .drop_front(isa<CXXOperatorCallExpr>(Call) &&
                                             isa<CXXMethodDecl>(Callee)));
    return true;
  }

  bool VisitCXXConstructExpr(CXXConstructExpr *Call) override {
    noteArguments(*Call->getConstructor(),
                  ArrayRef(Call->getArgs(), Call->getNumArgs()));
    return true;
  }

  bool VisitBinaryOperator(BinaryOperator *Operator) override {
    if (Operator->isAssignmentOp())
      noteLValue(Operator->getLHS());
    return true;
  }

  bool VisitUnaryOperator(UnaryOperator *Operator) override {
    if (Operator->isIncrementDecrementOp() ||
        Operator->getOpcode() == UO_AddrOf)
      noteLValue(Operator->getSubExpr());
    return true;
  }

  bool VisitVarDecl(VarDecl *Variable) override {
    if (isMutableReference(Variable->getType()))
      noteLValue(Variable->getInit());
    return true;
  }

  bool VisitReturnStmt(ReturnStmt *Return) override {
    if (Function && Function->getReturnType()->isReferenceType())
      noteLValue(Return->getRetValue());
    return true;
  }

private:
  void noteLValue(const Expr *Operand) {
    if (!Operand)
      return;
    Operand = Operand->IgnoreParenCasts();
    if (const auto *Choice = dyn_cast<ConditionalOperator>(Operand)) {
      noteLValue(Choice->getTrueExpr());
      noteLValue(Choice->getFalseExpr());
    } else if (isa<MemberExpr>(Operand)) {
      LValues.insert(Operand);
    }
  }

  void noteArguments(const FunctionDecl &Callee, ArrayRef<Expr *> Arguments) {
    for (const auto [Position, Argument] : llvm::enumerate(Arguments))
      if (needsLValue(Callee, Position))
        noteLValue(Argument);
  }

  bool isProvided(const NamedDecl &Named, const RemovedApi &Api) const {
    const NamedDecl *Target = Named.getUnderlyingDecl();
    if (!Project.isForeign(Target->getCanonicalDecl()->getLocation()))
      return false;
    const DeclContext *Owner = Target->getDeclContext()->getRedeclContext();
    while (Owner->isInlineNamespace())
      Owner = Owner->getParent();
    const auto *NamedOwner = dyn_cast<NamedDecl>(Owner);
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

  /// The argument that ends a pasted name, as in `cuda(ThreadExit())`; failing
  /// that, the macro's name.
  std::optional<Site> pastedFrom(SourceLocation Loc, StringRef Name) const {
    const CharSourceRange Call = SM.getExpansionRange(Loc);
    const std::optional<Site> First = Project.siteAt(Call.getBegin());
    const std::optional<Site> Last = Project.siteAt(Call.getEnd());
    if (First && Last)
      for (Site At = *First + 1; At.Index < Last->Index; ++At.Index)
        if (At->isIdentifier() && Name.ends_with(At->Text))
          return At;
    return First;
  }

  /// Null unless the name at `Loc` means the removed API.
  Meaning *record(SourceLocation Loc, const NamedDecl &Named) {
    // Many of the driver's names are macros for a versioned function.
    while (Loc.isMacroID() && Project.isForeign(SM.getSpellingLoc(Loc)) &&
           !SM.isWrittenInScratchSpace(SM.getSpellingLoc(Loc)))
      Loc = SM.getImmediateMacroCallerLoc(Loc);
    std::optional<Site> At = Project.siteAt(Loc);
    const RemovedApi *Api = findRemovedApi(At ? (*At)->Text : plainName(Named));
    if (!Api)
      return nullptr;
    const bool IsRemoved = isProvided(Named, *Api);
    const bool IsPasted = !At && IsRemoved && Loc.isMacroID() &&
                          SM.isWrittenInScratchSpace(SM.getSpellingLoc(Loc));
    if (IsPasted)
      At = pastedFrom(Loc, Api->Name);
    if (!At)
      return nullptr;
    Meaning &Found = Result.ByToken[At->operator->()];
    Found.Api = Api;
    Found.IsPasted = IsPasted;
    Found.IsMissingHere |= IsRemoved && Api->Kind == ApiKind::Name &&
                           !Api->IsCommonWord &&
                           isInPrelude(Named.getLocation(), SM);
    (IsRemoved ? Found.IsRemovedApi : Found.IsSomethingElse) = true;
    return IsRemoved ? &Found : nullptr;
  }

  const SourceManager &SM;
  const ProjectText &Project;
  const FunctionDecl *Function = nullptr;
  llvm::DenseMap<const Expr *, const CallExpr *> Calls;
  llvm::DenseSet<const Expr *> LValues;
};

} // namespace

Meanings findMeanings(ASTContext &Context, const ProjectText &Project) {
  MeaningFinder Finder(Context.getSourceManager(), Project);
  Finder.TraverseAST(Context);
  return std::move(Finder.Result);
}

} // namespace clang::tidy::cuda
