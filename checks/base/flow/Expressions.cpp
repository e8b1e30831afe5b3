#include "checks/base/flow/Expressions.h"
#include "checks/base/source/Ownership.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/HeuristicResolver.h"

namespace clang::tidy::cuda {
namespace {

/// The members called `Name` of the primary template behind `Scope`. Unlike
/// HeuristicResolver, it sees through `Outer<T>::template Inner<N>`.
DeclContextLookupResult membersOf(NestedNameSpecifier Scope,
                                  DeclarationName Name) {
  if (Scope.getKind() != NestedNameSpecifier::Kind::Type)
    return {};
  const auto *Type = dyn_cast<TemplateSpecializationType>(
      Scope.getAsType()->getCanonicalTypeInternal());
  if (!Type)
    return {};
  const TemplateName Written = Type->getTemplateName();
  const auto *Class =
      dyn_cast_or_null<ClassTemplateDecl>(Written.getAsTemplateDecl());
  if (const DependentTemplateName *Inner = Written.getAsDependentTemplateName())
    Class = membersOf(Inner->getQualifier(), Inner->getName().getIdentifier())
                .find_first<ClassTemplateDecl>();
  const CXXRecordDecl *Definition =
      Class ? Class->getTemplatedDecl()->getDefinition() : nullptr;
  return Definition ? Definition->lookup(Name) : DeclContextLookupResult();
}

} // namespace

bool anyStatement(const Stmt *Root,
                  llvm::function_ref<bool(const Stmt &)> Matches) {
  SmallVector<const Stmt *, 32> Pending{Root};
  while (!Pending.empty()) {
    const Stmt *Next = Pending.pop_back_val();
    if (!Next)
      continue;
    if (Matches(*Next))
      return true;
    const size_t Before = Pending.size();
    for (const Stmt *Child : Next->children())
      Pending.push_back(Child);
    std::reverse(Pending.begin() + Before, Pending.end());
  }
  return false;
}

void forEachStatement(const Stmt *Root,
                      llvm::function_ref<void(const Stmt &)> Visit) {
  anyStatement(Root, [&](const Stmt &S) {
    Visit(S);
    return false;
  });
}

void forEachStatement(const FunctionDecl &Definition,
                      llvm::function_ref<void(const Stmt &)> Visit) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      forEachStatement(Initializer->getInit(), Visit);
  forEachStatement(Definition.getBody(), Visit);
}

SmallVector<const FunctionDecl *, 2> possibleCallees(const CallExpr &Call,
                                                     ASTContext &Context) {
  if (const FunctionDecl *Callee = Call.getDirectCallee())
    return {Callee};

  const Expr *Callee = Call.getCallee()->IgnoreParenImpCasts();
  std::vector<const NamedDecl *> Found;
  if (const auto *Overloads = dyn_cast<OverloadExpr>(Callee))
    Found.assign(Overloads->decls_begin(), Overloads->decls_end());
  else if (const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(Callee))
    Found = HeuristicResolver(Context).resolveMemberExpr(Member);
  else if (const auto *Scoped = dyn_cast<DependentScopeDeclRefExpr>(Callee))
    Found = HeuristicResolver(Context).resolveDeclRefExpr(Scoped);
  if (const auto *Scoped = dyn_cast<DependentScopeDeclRefExpr>(Callee);
      Scoped && Found.empty())
    llvm::append_range(
        Found, membersOf(Scoped->getQualifier(), Scoped->getDeclName()));

  SmallVector<const FunctionDecl *, 2> Result;
  for (const NamedDecl *D : Found) {
    const FunctionDecl *Function = D->getUnderlyingDecl()->getAsFunction();
    if (!Function || Call.getNumArgs() < Function->getMinRequiredArguments())
      continue;
    if (Call.getNumArgs() <= Function->getNumParams() ||
        Function->isVariadic() ||
        llvm::any_of(Function->parameters(), [](const ParmVarDecl *Parameter) {
          return Parameter->isParameterPack();
        }))
      Result.push_back(Function);
  }
  return Result;
}

const ParmVarDecl *parameterFor(const CallExpr &Call,
                                const FunctionDecl &Callee, unsigned Index) {
  if (isa<CXXOperatorCallExpr>(Call) && isa<CXXMethodDecl>(Callee) &&
      !Callee.hasCXXExplicitFunctionObjectParameter() && Index-- == 0)
    return nullptr;
  return Index < Callee.getNumParams() ? Callee.getParamDecl(Index) : nullptr;
}

unsigned positionOf(const CallExpr &Call, const Expr &Argument) {
  return llvm::find(Call.arguments(), &Argument) - Call.arguments().begin();
}

bool isCopyOrConst(QualType Type) {
  return !Type->isReferenceType() ||
         Type.getNonReferenceType().isConstQualified();
}

ArrayRef<const Expr *> launchArguments(const CallExpr &Call) {
  const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Call);
  const CallExpr *Config = Launch ? Launch->getConfig() : nullptr;
  if (!Config)
    return {};
  ArrayRef<const Expr *> All(Config->getArgs(), Config->getNumArgs());
  // In code that may run on the device, as any lambda may, clang puts two
  // arguments in front, and fills in the last ones at the chevrons' place.
  if (calleeName(*Config) == "cudaLaunchDevice")
    All = All.drop_front(std::min<size_t>(2, All.size()));
  return All.take_while([&](const Expr *One) {
    return !One->isDefaultArgument() &&
           One->getBeginLoc() != Config->getBeginLoc();
  });
}

bool takesCopy(const CallExpr &Call, const Expr &Argument,
               ASTContext &Context) {
  const unsigned Index = positionOf(Call, Argument);
  const auto Callees = possibleCallees(Call, Context);
  return Index < Call.getNumArgs() && !Callees.empty() &&
         llvm::all_of(
             Callees,
             [&](const FunctionDecl *Callee) {
               if (const ParmVarDecl *Parameter =
                       parameterFor(Call, *Callee, Index))
                 return isCopyOrConst(Parameter->getType());
               const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
               return Callee->isVariadic() || (Method && Method->isConst());
             });
}

StringRef calleeName(const CallExpr &Call) {
  if (const FunctionDecl *Callee = Call.getDirectCallee())
    return nameOf(*Callee);
  const auto *Lookup =
      dyn_cast<UnresolvedLookupExpr>(Call.getCallee()->IgnoreParens());
  const IdentifierInfo *Name =
      Lookup ? Lookup->getName().getAsIdentifierInfo() : nullptr;
  return Name ? Name->getName() : StringRef();
}

OverloadedOperatorKind operatorOf(const Stmt *S) {
  if (const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(S))
    return Call->getOperator();
  if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(S))
    return UnaryOperator::getOverloadedOperator(Unary->getOpcode());
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(S);
  return Binary ? BinaryOperator::getOverloadedOperator(Binary->getOpcode())
                : OO_None;
}

const Expr *addressedBy(const Expr &E) {
  const Expr *Bare = E.IgnoreParenCasts();
  if (const auto *Address = dyn_cast<UnaryOperator>(Bare);
      Address && Address->getOpcode() == UO_AddrOf)
    return Address->getSubExpr()->IgnoreParens();
  if (const auto *Address = dyn_cast<CXXOperatorCallExpr>(Bare);
      Address && Address->getOperator() == OO_Amp && Address->getNumArgs() == 1)
    return Address->getArg(0)->IgnoreParens();
  return nullptr;
}

const FunctionDecl *asWritten(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  if (!Pattern)
    Pattern = &Function;
  // A member template of an instantiated class is a copy too.
  for (const FunctionTemplateDecl *Template =
           Pattern->getDescribedFunctionTemplate();
       Template; Template = Template->getInstantiatedFromMemberTemplate())
    Pattern = Template->getTemplatedDecl();
  return Pattern->getCanonicalDecl();
}

const ValueDecl *namedDecl(const Expr &E) {
  const Expr *Bare = E.IgnoreParenImpCasts();
  const ValueDecl *Named = nullptr;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Bare))
    Named = Reference->getDecl();
  else if (const auto *Member = dyn_cast<MemberExpr>(Bare))
    Named = Member->getMemberDecl();
  return isa_and_nonnull<VarDecl, FieldDecl>(Named)
             ? cast<ValueDecl>(Named->getCanonicalDecl())
             : nullptr;
}

std::optional<int64_t> constantValue(const Expr &E, const ASTContext &Context) {
  Expr::EvalResult Result;
  if (E.isInstantiationDependent() || E.containsErrors() ||
      !E.EvaluateAsInt(Result, Context))
    return std::nullopt;
  return Result.Val.getInt().extOrTrunc(64).getSExtValue();
}

bool isSameExpression(const Expr &A, const Expr &B, const ASTContext &Context) {
  llvm::FoldingSetNodeID First, Second;
  A.IgnoreParenImpCasts()->Profile(First, Context, /*Canonical=*/true);
  B.IgnoreParenImpCasts()->Profile(Second, Context, /*Canonical=*/true);
  return First == Second;
}

bool bindsTightly(const Expr &E) {
  const Expr *Bare = E.IgnoreImpCasts();
  return !isa<CXXOperatorCallExpr>(Bare) &&
         isa<DeclRefExpr, MemberExpr, CXXDependentScopeMemberExpr, ParenExpr,
             ArraySubscriptExpr, CallExpr, CXXNamedCastExpr, IntegerLiteral>(
             Bare);
}

int64_t sizeInBytes(QualType Type, const ASTContext &Context) {
  if (Type.isNull() || Type->isDependentType() || Type->isIncompleteType() ||
      Type->isPlaceholderType() || Type->isUndeducedType() ||
      !Type->isConstantSizeType())
    return 0;
  return Context.getTypeSizeInChars(Type).getQuantity();
}

std::pair<const NamedDecl *, SourceLocation> namedType(TypeLoc Type) {
  if (const auto Tag = Type.getAs<TagTypeLoc>())
    return {Tag.getDecl(), Tag.getNameLoc()};
  if (const auto Alias = Type.getAs<TypedefTypeLoc>())
    return {Alias.getDecl(), Alias.getNameLoc()};
  if (const auto Instance = Type.getAs<TemplateSpecializationTypeLoc>())
    return {Instance.getTypePtr()->getTemplateName().getAsTemplateDecl(),
            Instance.getTemplateNameLoc()};
  return {};
}

std::optional<std::pair<StringRef, unsigned>> builtinVariableIn(const Stmt &S) {
  const auto *Member = dyn_cast<MemberExpr>(&S);
  const ValueDecl *Named = Member ? namedDecl(*Member->getBase()) : nullptr;
  const auto *Axis =
      Named ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  if (!Axis || !isBuiltinVariable(*Named))
    return std::nullopt;
  return {{nameOf(*Named), Axis->getFieldIndex()}};
}

bool isBuiltinVariable(const ValueDecl &Named) {
  return Named.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"},
                            nameOf(Named));
}

StringRef nameOf(const NamedDecl &D) {
  return D.getIdentifier() ? D.getName() : StringRef();
}

bool isInNamespace(const Decl &D, StringRef Name) {
  const DeclContext *Scope = D.getDeclContext()->getEnclosingNamespaceContext();
  while (Scope->isInlineNamespace())
    Scope = Scope->getParent()->getEnclosingNamespaceContext();
  const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
  return Namespace && nameOf(*Namespace) == Name;
}

bool runsOnDeviceAlone(const FunctionDecl &Function) {
  return Function.hasAttr<CUDAGlobalAttr>() ||
         (Function.hasAttr<CUDADeviceAttr>() &&
          !Function.hasAttr<CUDAHostAttr>());
}

bool mayRunOnDevice(const FunctionDecl &Function) {
  const auto *Device = Function.getAttr<CUDADeviceAttr>();
  return Function.hasAttr<CUDAGlobalAttr>() ||
         (Device && !Device->isImplicit());
}

bool isInRuntime(const Decl &D) {
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
        Namespace && nameOf(*Namespace) == "cufetch")
      return true;
  // Its overloads of CUDA's names are global.
  return ownerOf(D.getLocation(), D.getASTContext().getSourceManager()) ==
         Owner::Runtime;
}

bool isCudaFunction(const FunctionDecl &Function) {
  return Function.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         ownerOf(asWritten(Function)->getLocation(),
                 Function.getASTContext().getSourceManager()) != Owner::Project;
}

std::string quoted(QualType Type, const ASTContext &Context) {
  return "'" + Type.getAsString(Context.getPrintingPolicy()) + "'";
}

} // namespace clang::tidy::cuda
