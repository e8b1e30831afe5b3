#include "checks/texture/reference/collect/CallCollector.h"
#include "checks/base/cuda/TextureApi.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/TypeLoc.h"

namespace clang::tidy::cuda::texture {
namespace {

/// The declaration that stands for a template and all its specializations.
const FunctionDecl &familyOf(const FunctionDecl &Declared) {
  const FunctionDecl *Family = &Declared;
  if (const auto *Pending = Family->getDependentSpecializationInfo())
    if (!Pending->getCandidates().empty())
      Family = Pending->getCandidates().front()->getTemplatedDecl();
  const FunctionTemplateDecl *Template = Family->getPrimaryTemplate();
  if (!Template)
    Template = Family->getDescribedFunctionTemplate();
  if (Template) {
    while (const auto *From = Template->getInstantiatedFromMemberTemplate())
      Template = From;
    Family = Template->getTemplatedDecl();
  }
  while (const FunctionDecl *From = Family->getInstantiatedFromMemberFunction())
    Family = From;
  return *Family->getCanonicalDecl();
}

unsigned maxArity(const FunctionDecl &Declared) {
  const bool IsOpen =
      Declared.isVariadic() ||
      llvm::any_of(Declared.parameters(), std::mem_fn(&Decl::isParameterPack));
  return IsOpen ? ~0U / 2 : Declared.getNumParams();
}

unsigned parameterBytes(const FunctionDecl &Kernel) {
  unsigned Bytes = 0;
  for (const ParmVarDecl *Parameter : Kernel.parameters())
    Bytes += llvm::alignTo(
        sizeInBytes(Parameter->getType(), Kernel.getASTContext()), 8);
  return Bytes;
}

/// These take any kernel, and never launch it.
bool onlyConfigures(const Stmt *User) {
  const auto *Invocation = dyn_cast_or_null<CallExpr>(User);
  if (!Invocation || (Invocation->getDirectCallee() &&
                      !isFromToolkit(*Invocation->getDirectCallee())))
    return false;
  const StringRef Name = calleeName(*Invocation);
  return Name.starts_with("cudaFuncSet") || Name == "cudaFuncGetAttributes" ||
         Name.starts_with("cudaOccupancy");
}

/// An object belongs to the device that is current when it is asked for.
bool changesDevice(const FunctionDecl &Callee) {
  const StringRef Name = nameOf(Callee);
  return Name == "cudaSetDevice" || Name == "cudaDeviceReset" ||
         Name.starts_with("cuCtx");
}

/// The same name for every specialization of a class template.
std::string ownerName(const FunctionDecl &Declared) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Declared.getDeclContext());
  return Class ? Class->getNameAsString() : "";
}

} // namespace

bool CallCollector::isOfInterest(const FunctionDecl &Declared) const {
  return (Declared.hasAttr<CUDAGlobalAttr>() ||
          Declared.hasAttr<CUDADeviceAttr>()) &&
         !Declared.isImplicit() &&
         isProjectCode(familyOf(Declared).getLocation(), Out.SM);
}

NodeId CallCollector::idOf(const FunctionDecl &Family) {
  // One macro may declare several overloads, and one file several namespaces'.
  return Family.getQualifiedNameAsString() + "()@" +
         Out.Places.reported(Family.getLocation()).key() + ":" +
         std::to_string(Out.Places.spelled(Family.getBeginLoc()).Offset);
}

Function &CallCollector::functionOf(const FunctionDecl &Declared) {
  const FunctionDecl &Family = familyOf(Declared);
  std::vector<Function> &All = Out.Facts.Functions;
  const auto [Entry, IsNew] = Indices.try_emplace(&Family, All.size());
  if (!IsNew)
    return All[Entry->second];

  Function &Added = All.emplace_back();
  Added.Id = idOf(Family);
  Added.Name = Family.getNameAsString();
  Added.QualifiedName = Family.getQualifiedNameAsString();
  Added.Where = Out.Places.reported(Family.getLocation());
  Added.IsKernel = Family.hasAttr<CUDAGlobalAttr>();
  Added.IsTemplate = Family.isTemplated();
  Added.HasExternalLinkage = Family.isExternallyVisible();
  Added.IsExternC = Family.isExternC();
  Added.RunsOnHost = Family.hasAttr<CUDAHostAttr>();
  Added.MinArity = Family.getMostRecentDecl()->getMinRequiredArguments();
  Added.MaxArity = maxArity(Family);
  Added.ParameterCount = Family.getNumParams();

  const auto *Method = dyn_cast<CXXMethodDecl>(&Family);
  if (Method && Method->getParent()->isLambda())
    Added.Obstacle = {Added.Where,
                      "a lambda reads it, or calls a function that does"};
  else if (!Family.getIdentifier() || (Method && Method->isVirtual()))
    Added.Obstacle = {Added.Where, "'" + Added.Name +
                                       "' reads it, and cannot take another "
                                       "parameter"};
  else if (!isOfInterest(Family))
    Added.Obstacle = {Added.Where,
                      "'" + Added.Name +
                          "' reads it outside the project's device code"};
  return Added;
}

void CallCollector::visit(const FunctionDecl &Declared) {
  if (Declared.getIdentifier() && &familyOf(Declared) == &Declared)
    ByName[Declared.getDeclName()].push_back(&Declared);
  if (!isOfInterest(Declared))
    return;
  if (Declared.hasAttr<CUDAGlobalAttr>()) {
    unsigned &Bytes = functionOf(Declared).ParameterBytes;
    Bytes = std::max(Bytes, parameterBytes(Declared));
  }
  if (!Declared.isTemplateInstantiation())
    addDeclaration(Declared);
  // The rest of its family would make this unit look like its home.
  const TemplateSpecializationKind Kind =
      Declared.getTemplateSpecializationKind();
  if (Kind == TSK_ExplicitInstantiationDeclaration ||
      (Kind == TSK_ExplicitSpecialization && !Declared.isDefined()))
    if (Function &Found = functionOf(Declared); !Found.Obstacle)
      Found.Obstacle = {Out.Places.reported(Declared.getLocation()),
                        "another file defines a specialization of '" +
                            Found.Name + "', which reads it"};
}

void CallCollector::addDeclaration(const FunctionDecl &Declared) {
  Function &Found = functionOf(Declared);
  const FunctionTypeLoc Type = Declared.getFunctionTypeLoc();
  if (Type && Out.Places.isPlain(Type.getLParenLoc()) &&
      Out.Places.isPlain(Declared.getLocation())) {
    const Place List = Out.Places.spelled(Type.getLParenLoc());
    // Otherwise a macro that expands to nothing stands in the list.
    if (!Declared.param_empty() ||
        (Out.Places.token(List) + 1).is(tok::r_paren, "void"))
      Found.ParameterLists.push_back(List);
  }
  if ((Found.ParameterLists.empty() || !Type ||
       !(Found.ParameterLists.back() ==
         Out.Places.spelled(Type.getLParenLoc()))) &&
      !Found.Obstacle)
    Found.Obstacle = {Out.Places.reported(Declared.getLocation()),
                      "a macro declares '" + Found.Name + "', which reads it"};
  if (!Declared.doesThisDeclarationHaveABody())
    return;
  Found.Definitions.emplace_back(Out.Places.reported(Declared.getBeginLoc()),
                                 Out.Places.reported(Declared.getEndLoc()));
}

void CallCollector::addRead(const FunctionDecl &Reader, const NodeId &Texture) {
  Function &Found = functionOf(Reader);
  Out.link(Texture, Found.Id);
  if (Found.Reads.empty() || Found.Reads.back() != Texture)
    Found.Reads.push_back(Texture);
}

/// Invalid unless an argument can be added after the `(`.
Place CallCollector::argumentsOf(const CallExpr &Invocation) {
  const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Invocation);
  const SourceLocation Before = Launch ? Launch->getConfig()->getEndLoc()
                                       : Invocation.getCallee()->getEndLoc();
  if (!Out.Places.isPlain(Before) ||
      !Out.Places.isPlain(Invocation.getRParenLoc()))
    return {};
  Cursor Open = Out.Places.token(Before) + 1;
  while (Open->Text.starts_with(">"))
    ++Open;
  const bool HasArguments = Invocation.getNumArgs() > 0 &&
                            !isa<CXXDefaultArgExpr>(Invocation.getArg(0));
  return Open.is(tok::l_paren) && HasArguments != (Open + 1).is(tok::r_paren)
             ? Place::of(Open)
             : Place();
}

/// OpenMP's `default(none)` forbids a variable that the pragma does not list.
bool CallCollector::mayLimitVariables(SourceRange Code) {
  return Out.Code.text().anyToken(Out.Code.tokensOf(Code), [](Cursor At) {
    return (At.is("default") && (At + 1).is(tok::l_paren)) ||
           (At.is(tok::string_literal) && At->Text.starts_with("\"omp ") &&
            At->Text.contains("default"));
  });
}

/// As in `#ifndef FILTER`, `#define FILTER nearest`.
void CallCollector::noteChosenCallee(const CallExpr &Invocation,
                                     SourceLocation Name) {
  const Cursor Body = Out.Places.token(Name);
  const Directive *Line = Body->InDirective;
  if (Out.SM.isWrittenInCommandLineFile(Out.SM.getSpellingLoc(Name)) ||
      (Line && Body == Line->subject() + 1 && Body->InBranch &&
       Body->InBranch->opening().spells(Line->subject()->Text)))
    OpenCalls.push_back(&Invocation);
}

/// Whether running `Code` could bind a texture, write one of its fields, or
/// choose another device.
bool CallCollector::mayBind(const Stmt *Code) {
  if (!Code)
    return false;
  const auto *Value = dyn_cast<Expr>(Code);
  if (Value && refersToLegacyClass(Value->getType()))
    return true;
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Code))
    return mayBind(Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Code))
    return mayBind(Default->getExpr());
  // Another configuration compiles other statements.
  if (isa<CompoundStmt>(Code) && isProjectCode(Code->getBeginLoc(), Out.SM) &&
      Out.Code.mayRunOtherCode(Code->getSourceRange()))
    return true;
  if (llvm::any_of(Code->children(), [&](const Stmt *S) { return mayBind(S); }))
    return true;

  const FunctionDecl *Callee = nullptr;
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(Code))
    Callee = Construction->getConstructor();
  else if (const auto *Invocation = dyn_cast<CallExpr>(Code)) {
    if (Invocation->isTypeDependent())
      return false;
    Callee = Invocation->getDirectCallee();
  } else
    return false;

  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (!Callee || (Method && Method->isVirtual()) || changesDevice(*Callee))
    return true;
  if (!Callee->hasBody(Callee))
    return !Callee->isTrivial() && !Callee->getBuiltinID() &&
           !Callee->isImplicit() &&
           isProjectCode(Callee->getLocation(), Out.SM);
  if (const auto Known = Binders.find(Callee); Known != Binders.end())
    return Known->second;
  // A function that is still being read counts as binding, which errs safely.
  Binders[Callee] = true;
  bool Binds = mayBind(Callee->getBody());
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Callee))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      Binds = Binds || mayBind(Initializer->getInit());
  return Binders[Callee] = Binds;
}

std::optional<CallCollector::Use>
CallCollector::describeUse(const FunctionDecl &Named, SourceLocation Name,
                           const Surroundings &Around) {
  Use Found{&Named, {}, {}};
  const auto Refuse = [&](const Twine &Why) {
    Found.Obstacle = {Out.Places.reported(Name), Why.str()};
    return Found;
  };
  const std::string Quoted = "'" + Named.getNameAsString() + "'";

  size_t Steps = Around.skipImplicit(1);
  const auto *Invocation = dyn_cast_or_null<CallExpr>(Around.above(Steps));
  if (!Invocation || Invocation->getCallee() != Around.above(Steps - 1)) {
    while (isa_and_nonnull<UnaryOperator, CastExpr, ParenExpr>(
        Around.above(Steps)))
      ++Steps;
    if (onlyConfigures(Around.above(Steps)))
      return std::nullopt;
    return Refuse("the address of " + Quoted + ", which reads it, is taken");
  }

  noteChosenCallee(*Invocation, Name);
  Found.Described.Arguments = argumentsOf(*Invocation);
  if (!Out.Places.isPlain(Name) || !Found.Described.Arguments.isValid())
    return Refuse("a macro calls " + Quoted + ", which reads it");
  const FunctionDecl *Caller = Around.function();
  if (!isa<CUDAKernelCallExpr>(Invocation)) {
    if (!Caller || !Around.isOnDevice())
      return Refuse(Quoted + ", which reads it, is called outside device code");
    Found.Described.Caller = functionOf(*Caller).Id;
    return Found;
  }

  if (Around.isOnDevice())
    return Refuse("device code launches " + Quoted + ", which reads it");
  const auto MayBind = [&](const Expr *Argument) { return mayBind(Argument); };
  const Cursor Open = Out.Places.token(Found.Described.Arguments);
  if (llvm::any_of(Invocation->arguments(), MayBind) ||
      Out.Code.hasMacroWithOtherCode({Open, Open.skipBrackets()}))
    return Refuse("an argument of the launch of " + Quoted + " may bind it");
  if (Caller && mayLimitVariables({Caller->getBeginLoc(), Name}))
    return Refuse("an OpenMP region may not name it at the launch of " +
                  Quoted);
  Found.Described.Scope =
      namespacePath(Around.Declarations.back()->getDeclContext());
  Found.Described.VisibleTextures = Out.Facts.Parts.Textures.size();
  Found.Described.Conditions = Out.conditionsAt(Name);
  llvm::append_range(Found.Described.Conditions,
                     Out.conditionsAt(familyOf(Named).getLocation()));
  Found.Described.IsInMergedCode = Around.isInMergedCode();
  return Found;
}

void CallCollector::record(const Use &Found) {
  Function &Callee = functionOf(*Found.Callee);
  if (Found.Obstacle) {
    if (!Callee.Obstacle)
      Callee.Obstacle = Found.Obstacle;
  } else if (RecordedCalls
                 .insert(Found.Described.Caller + Callee.Id +
                         Found.Described.Arguments.key())
                 .second) {
    Out.Facts.Calls.emplace_back(Found.Described).Callee = Callee.Id;
  }
}

void CallCollector::visitUse(const FunctionDecl &Named, SourceLocation Name,
                             const Surroundings &Around) {
  Resolved.insert(Name);
  if (!isOfInterest(Named))
    return;
  if (const std::optional<Use> Found = describeUse(Named, Name, Around)) {
    record(*Found);
    if (Named.hasAttr<CUDAGlobalAttr>())
      Out.Merged.addLaunch(functionOf(Named).Id, Around);
  }
}

void CallCollector::visitUse(const OverloadExpr &Lookup,
                             const Surroundings &Around) {
  for (const NamedDecl *Candidate : Lookup.decls()) {
    const FunctionDecl *Named = Candidate->getUnderlyingDecl()->getAsFunction();
    if (!Named || !isOfInterest(*Named))
      continue;
    if (auto Found = describeUse(*Named, Lookup.getNameLoc(), Around))
      Unresolved.emplace_back(Lookup.getNameLoc(), std::move(*Found));
  }
}

void CallCollector::findRivals() {
  for (const auto &[Family, Index] : Indices) {
    Function &Found = Out.Facts.Functions[Index];
    for (const CallExpr *Call : OpenCalls)
      if (!Found.Obstacle && Found.IsKernel == isa<CUDAKernelCallExpr>(Call) &&
          Found.MinArity <= Call->getNumArgs() &&
          Call->getNumArgs() <= Found.MaxArity)
        Found.Obstacle = {Out.Places.reported(Call->getBeginLoc()),
                          "a build's flag may make this a call of '" +
                              Found.Name + "', which reads it"};
    for (const FunctionDecl *Other : ByName.lookup(Family->getDeclName())) {
      const bool IsClose = ownerName(*Other) == ownerName(*Family);
      const bool HasMember =
          isa<CXXMethodDecl>(Other) || isa<CXXMethodDecl>(Family);
      if (Other != Family && (IsClose || (HasMember && isOfInterest(*Other))))
        Found.Rivals.push_back(
            {idOf(*Other),
             Other->getMostRecentDecl()->getMinRequiredArguments(),
             maxArity(*Other), IsClose});
    }
  }
}

void CallCollector::finish() {
  for (const auto &[Name, Found] : Unresolved)
    if (!Resolved.contains(Name))
      record(Found);
  // Only the functions of a unit with textures can need a parameter.
  if (!Out.Facts.Parts.Textures.empty())
    findRivals();
}

} // namespace clang::tidy::cuda::texture
