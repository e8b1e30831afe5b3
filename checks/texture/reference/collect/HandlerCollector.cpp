#include "checks/texture/reference/collect/HandlerCollector.h"
#include "checks/base/cuda/Guards.h"
#include "checks/base/cuda/TextureApi.h"

namespace clang::tidy::cuda::texture {
namespace {

/// Also in an array, or in a function's signature.
bool involvesLegacyClass(QualType Type) {
  if (Type.isNull())
    return false;
  if (const QualType Pointee = Type->getPointeeType(); !Pointee.isNull())
    return involvesLegacyClass(Pointee);
  if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
    return involvesLegacyClass(Array->getElementType());
  if (const auto *Signature = Type->getAs<FunctionProtoType>())
    return involvesLegacyClass(Signature->getReturnType()) ||
           llvm::any_of(Signature->param_types(), involvesLegacyClass);
  return !legacyClassName(Type).empty();
}

bool carriesTexture(const Expr *Value) {
  return Value && involvesLegacyClass(Value->getType());
}

/// A copy would split a static variable in two, and would use textures and
/// kernels as they were before the rewrite.
bool isTiedToProgram(const Stmt &Part) {
  const auto *Name = dyn_cast<DeclRefExpr>(&Part);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return isa<CUDAKernelCallExpr>(Part) ||
         (Name && Name->getDecl()->hasAttr<CUDAGlobalAttr>()) ||
         (Variable && (isReferenceVariable(*Variable) ||
                       (Variable->isStaticLocal() &&
                        !Variable->getType().isConstQualified())));
}

bool canBeOverloaded(const FunctionDecl &Function) {
  const FunctionTemplateDecl *Template =
      Function.getDescribedFunctionTemplate();
  return !Function.isExternC() && !Function.hasAttr<CUDADeviceAttr>() &&
         llvm::any_of(Function.parameters(),
                      [](const ParmVarDecl *Parameter) {
                        return refersToLegacyClass(Parameter->getType());
                      }) &&
         (!Template ||
          llvm::none_of(Template->specializations(), [](const auto *Instance) {
            return isTemplateExplicitInstantiationOrSpecialization(
                Instance->getTemplateSpecializationKind());
          }));
}

/// The reference that `Value` names, or whose address it is.
const VarDecl *namedReference(const Expr *Value) {
  const Expr *Addressed = isa<ExplicitCastExpr>(Value->IgnoreParenImpCasts())
                              ? nullptr
                              : addressedBy(*Value);
  const auto *Variable =
      dyn_cast_or_null<VarDecl>(namedDecl(Addressed ? *Addressed : *Value));
  return Variable && isReferenceVariable(*Variable) ? Variable : nullptr;
}

} // namespace

NodeId HandlerCollector::nodeOf(const Expr *Value) {
  const VarDecl *Variable = namedReference(Value);
  return Variable ? Declarations.textureOf(*Variable).Id : Out.indirect();
}

bool isOldCopy(const Decl &Declared, Locator &Places) {
  const FunctionDecl *Function = Declared.getAsFunction();
  if (!Function || !involvesLegacyClass(Function->getType()) ||
      isFromToolkit(*Function))
    return false;
  const Branch *In =
      Places.token(Places.reported(Function->getLocation()))->InBranch;
  return In && In->opening().spells(AnalysisMacro);
}

void HandlerCollector::visit(const FunctionDecl &Declared) {
  if (!involvesLegacyClass(Declared.getType()))
    return;
  // A friend, or a local declaration, stands in another handler's text.
  Out.link(Out.indirect(), Out.handlerOf(Declared));
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Declared);
      Method && Method->isVirtual())
    Out.link(Out.indirect(), Out.wholeUnit());
}

void HandlerCollector::handOver(ArrayRef<const Expr *> Arguments,
                                const FunctionDecl &Callee) {
  if (isFromToolkit(Callee))
    return;
  if (isOldCopy(Callee, Out.Places))
    Out.Facts.Parts.Overloaded.push_back(Callee.getNameAsString());
  if (involvesLegacyClass(Callee.getReturnType()))
    Out.link(Out.indirect(), Out.handlerOf(Callee));
  for (const Expr *Argument :
       llvm::make_filter_range(Arguments, carriesTexture)) {
    Handovers.emplace(nodeOf(Argument), Out.handlerOf(Callee));
    if (namedReference(Argument))
      forEachStatement(Argument,
                       [&](const Stmt &Part) { Followed.insert(&Part); });
  }
}

void HandlerCollector::visitCall(const CallExpr &Invocation) {
  const ArrayRef Arguments(Invocation.getArgs(), Invocation.getNumArgs());
  const FunctionDecl *Direct = Invocation.getDirectCallee();
  if (llvm::none_of(Arguments, carriesTexture) &&
      !(Direct && involvesLegacyClass(Direct->getType())))
    return;
  const auto Callees = possibleCallees(Invocation, Out.Context);
  for (const FunctionDecl *Callee : Callees)
    handOver(Arguments, *Callee);
  if (!Callees.empty())
    Followed.insert(Invocation.getCallee()->IgnoreParenImpCasts());
  else if (!Invocation.isTypeDependent())
    Out.link(Out.indirect(), Out.wholeUnit());
}

void HandlerCollector::visitConstruction(const CXXConstructExpr &Construction) {
  const ArrayRef Arguments(Construction.getArgs(), Construction.getNumArgs());
  if (llvm::any_of(Arguments, carriesTexture))
    handOver(Arguments, *Construction.getConstructor());
}

/// It fills fields without naming them, also those of a nested class.
void HandlerCollector::visitList(const InitListExpr &List) {
  const InitListExpr &Full =
      List.getSemanticForm() ? *List.getSemanticForm() : List;
  if (const RecordDecl *Class = Full.getType()->getAsRecordDecl();
      Class && llvm::any_of(Full.inits(), carriesTexture))
    Out.link(Out.indirect(), Out.handlerOf(*Class));
}

void HandlerCollector::visitCast(const CastExpr &Cast) {
  if (!llvm::is_contained({CK_PointerToBoolean, CK_NullToPointer, CK_ToVoid},
                          Cast.getCastKind()) &&
      carriesTexture(&Cast) != carriesTexture(Cast.getSubExpr()))
    Out.link(Out.indirect(), Out.wholeUnit());
}

void HandlerCollector::visitName(const NamedDecl &Named, const Expr *Use) {
  const auto *Value = dyn_cast<ValueDecl>(&Named);
  const auto *Typedef = dyn_cast<TypedefNameDecl>(&Named);
  if (!involvesLegacyClass(Value     ? Value->getType()
                           : Typedef ? Typedef->getUnderlyingType()
                                     : QualType()) ||
      isFromToolkit(Named) || Followed.contains(Use))
    return;
  Out.link(Out.indirect(), Out.handlerOf(Named));
  if (isa<FunctionDecl>(Named))
    Out.link(Out.indirect(), Out.wholeUnit());
}

void HandlerCollector::visitEscape(const NodeId &Texture, const Expr &Use) {
  if (!Followed.contains(&Use))
    Out.link(Texture, Out.indirect());
}

void HandlerCollector::describeCopy(const FunctionDecl &Function,
                                    Handler &Described) {
  if (!canBeOverloaded(Function) ||
      (Function.hasBody() && anyStatement(Function.getBody(), isTiedToProgram)))
    return;
  std::vector<std::pair<Place, Place>> Ranges;
  for (const FunctionDecl *One : Function.redecls()) {
    const Decl *Template = One->getDescribedFunctionTemplate();
    const CharSourceRange Written =
        Out.Places.writtenRange((Template ? Template : One)->getSourceRange());
    if (Written.isInvalid() || !Out.Places.isPlain(One->getLocation()))
      return;
    const Cursor First = Out.Places.token(Written.getBegin());
    Cursor Last = Out.Places.token(Out.Places.reported(One->getEndLoc()));
    if (!One->doesThisDeclarationHaveABody())
      while (!Last.is(tok::semi, tok::comma, tok::eof))
        Last = Last.skipBrackets() + 1;
    if (!Last.is(tok::semi, tok::r_brace) || First->InBranch != Last->InBranch)
      return;
    Ranges.emplace_back(Place::of(First), Place::of(Last));
  }
  Described.Declarations = std::move(Ranges);
}

void HandlerCollector::finish() {
  Rewrite &Parts = Out.Facts.Parts;
  for (const auto &[From, To] : Handovers)
    Parts.Handovers.push_back({From, To});
  for (const auto &[Declared, Index] : Out.handlers())
    if (const auto *Function = dyn_cast<FunctionDecl>(Declared)) {
      Parts.Handlers[Index].IsDefinedFunction = Function->hasBody();
      Parts.Handlers[Index].IsGeneric =
          Function->isTemplated() && !involvesLegacyClass(Function->getType());
      if (isProjectCode(Function->getLocation(), Out.SM))
        describeCopy(*Function, Parts.Handlers[Index]);
    }
  sortAndUnique(Parts.Overloaded);
}

} // namespace clang::tidy::cuda::texture
