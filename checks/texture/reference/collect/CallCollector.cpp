#include "checks/texture/reference/collect/CallCollector.h"
#include "checks/base/cuda/TextureApi.h"
#include "checks/texture/reference/collect/ListFinder.h"
#include "checks/texture/reference/collect/SettledCalls.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"

namespace clang::tidy::cuda::texture {
namespace {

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

} // namespace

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
  Added.Scope = namespacePath(Family.getDeclContext());
  Added.Where = Out.Places.reported(Family.getLocation());
  Added.IsKernel = Family.hasAttr<CUDAGlobalAttr>();
  if (Added.IsKernel)
    Added.Signature = Family.getType().getCanonicalType().getAsString();
  Added.IsTemplate = Family.isTemplated();
  Added.IsInline = Family.getMostRecentDecl()->isInlined() ||
                   Family.getMostRecentDecl()->isWeak();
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
  else if ((!Family.getIdentifier() &&
            Family.getOverloadedOperator() != OO_Call) ||
           (Method && Method->isVirtual()))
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
  if ((Declared.getIdentifier() ||
       (Declared.getOverloadedOperator() == OO_Call && isOfInterest(Declared) &&
        !isLambdaCallOperator(&Declared))) &&
      &familyOf(Declared) == &Declared && !Declared.isInStdNamespace())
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
  if (Kind == TSK_ExplicitInstantiationDefinition)
    if (const std::optional<List> Own = findInstantiationList(Declared, Out)) {
      functionOf(Declared).ParameterLists.push_back(*Own);
      Out.see(Declared.getPointOfInstantiation());
    }
  if (Kind == TSK_ExplicitInstantiationDeclaration ||
      (Kind == TSK_ExplicitSpecialization && !Declared.isDefined()))
    if (Function &Found = functionOf(Declared); !Found.Obstacle)
      Found.Obstacle = {Out.Places.reported(Declared.getLocation()),
                        "another file defines a specialization of '" +
                            Found.Name + "', which reads it"};
}

void CallCollector::addDeclaration(const FunctionDecl &Declared) {
  Function &Found = functionOf(Declared);
  if (const std::optional<List> Own = findParameterList(Declared, Out))
    Found.ParameterLists.push_back(*Own);
  else if (!Found.Obstacle)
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

/// OpenMP's `default(none)` forbids a variable that the pragma does not list.
bool CallCollector::mayLimitVariables(SourceRange Code) {
  return Out.Code.text().anyToken(Out.Code.tokensOf(Code), [](Cursor At) {
    return (At.is("default") && (At + 1).is(tok::l_paren)) ||
           (At.is(tok::string_literal) && At->Text.starts_with("\"omp ") &&
            At->Text.contains("default"));
  });
}

std::optional<CallCollector::Use>
CallCollector::describeUse(const FunctionDecl &Named, SourceLocation Name,
                           const Surroundings &Around) {
  Use Found{&Named};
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

  if (Out.mayComeFromFlag(Name))
    OpenCalls.push_back(Invocation);
  const std::optional<List> Arguments =
      findArgumentList(*Invocation, Name, Out);
  if (!Arguments)
    return Refuse("a macro calls " + Quoted + ", which reads it");
  Found.Described.Arguments = *Arguments;
  Found.Described.Name = Out.Places.spelled(Name);
  Out.followMacro(Found.Described.Name);
  Found.Invocation = Invocation;
  const FunctionDecl *Caller = Found.Caller = holderOfParameters(Around);
  if (!isa<CUDAKernelCallExpr>(Invocation)) {
    if (!Caller || !Around.isOnDevice())
      return Refuse(Quoted + ", which reads it, is called outside device code");
    Found.Described.Caller = functionOf(*Caller).Id;
    return Found;
  }

  if (Around.isOnDevice())
    return Refuse("device code launches " + Quoted + ", which reads it");
  if (Caller && mayLimitVariables({Caller->getBeginLoc(), Name}))
    return Refuse("an OpenMP region may not name it at the launch of " +
                  Quoted);
  Found.Described.Scope =
      namespacePath(Around.Declarations.back()->getDeclContext());
  Found.Described.IsInMergedCode = Around.isInMergedCode();
  return Found;
}

void CallCollector::record(const Use &Found) {
  Function &Callee = functionOf(*Found.Callee);
  const List &Arguments = Found.Described.Arguments;
  if (Found.Obstacle) {
    if (!Callee.Obstacle)
      Callee.Obstacle = Found.Obstacle;
    return;
  }
  const auto [Entry, IsNew] =
      CallIndices.try_emplace(Found.Described.Caller + Callee.Id +
                                  Arguments.Mark.key() + Arguments.Site.key(),
                              Out.Facts.Calls.size());
  if (IsNew)
    Out.Facts.Calls.emplace_back(Found.Described).Callee = Callee.Id;
  Sites.push_back(
      {Entry->second, Found.Callee, Found.Caller, Found.Invocation});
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
  llvm::DenseMap<DeclarationName, size_t> Lists;
  for (const auto &[Family, Index] : Indices) {
    Function &Found = Out.Facts.Functions[Index];
    for (const CallExpr *Call : OpenCalls)
      if (!Found.Obstacle && Found.IsKernel == isa<CUDAKernelCallExpr>(Call) &&
          Found.MinArity <= Call->getNumArgs() &&
          Call->getNumArgs() <= Found.MaxArity)
        Found.Obstacle = {Out.Places.reported(Call->getBeginLoc()),
                          "a build's flag may make this a call of '" +
                              Found.Name + "', which reads it"};
    const ArrayRef<const FunctionDecl *> Others = namesakesOf(*Family);
    if (llvm::all_of(Others, [Own = Family](const FunctionDecl *One) {
          return One == Own;
        }))
      continue;
    const auto [Entry, IsNew] =
        Lists.try_emplace(Family->getDeclName(), Out.Facts.Namesakes.size());
    if (IsNew) {
      std::vector<Namesake> &All = Out.Facts.Namesakes.emplace_back();
      for (const FunctionDecl *Other : Others)
        All.push_back(asNamesake(*Other));
    }
    Found.Among.emplace(asNamesake(*Family), Entry->second);
  }
}

ArrayRef<const FunctionDecl *>
CallCollector::namesakesOf(const FunctionDecl &Family) const {
  const auto Found = ByName.find(Family.getDeclName());
  return Found == ByName.end() ? ArrayRef<const FunctionDecl *>()
                               : Found->second;
}

const Namesake &CallCollector::asNamesake(const FunctionDecl &Family) {
  const auto [Entry, IsNew] = Namesakes.try_emplace(&Family);
  Namesake &Made = Entry->second;
  if (!IsNew)
    return Made;
  Made.Id = idOf(Family);
  Made.MinArity = Family.getMostRecentDecl()->getMinRequiredArguments();
  Made.MaxArity = maxArity(Family);
  Made.IsKernel = Family.hasAttr<CUDAGlobalAttr>();
  Made.IsProjectDeviceCode = isOfInterest(Family);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Family.getDeclContext())) {
    Made.Class = Class->getName();
    Made.IsAlsoInherited =
        llvm::any_of(Class->lookup(Family.getDeclName()),
                     llvm::IsaPred<UsingShadowDecl, UnresolvedUsingValueDecl>);
  }
  return Made;
}

void CallCollector::describeLaunch(const CallSite &Launch) {
  Call &Described = Out.Facts.Calls[Launch.Index];
  Described.LaterTextures =
      Declarations.declaredAfter(Launch.Written->getRParenLoc());
  const Cursor Mark = Out.Places.token(Described.Arguments.Mark);
  const Cursor Last =
      Mark.is(tok::l_paren)
          ? Mark.skipBrackets()
          : Out.Code.tokensOf(Launch.Written->getSourceRange()).end();
  Function &Kernel = functionOf(*Launch.Callee);
  if (!Kernel.Obstacle &&
      (llvm::any_of(Launch.Written->arguments(),
                    [&](const Expr *Argument) {
                      return Binds.mayBind(Argument, Described.ForeignCallees);
                    }) ||
       Out.Code.hasMacroWithOtherCode({Mark, Last})))
    Kernel.Obstacle = {Described.Arguments.Site,
                       "an argument of the launch of '" + Kernel.Name +
                           "' may bind it"};
  sortAndUnique(Described.ForeignCallees);
}

void CallCollector::settleCalls() {
  std::vector<bool> IsOpen(Out.Facts.Calls.size());
  for (const CallSite &One : Sites) {
    const FunctionDecl &Family = familyOf(*One.Callee);
    if (IsOpen[One.Index] || !functionOf(Family).Among)
      continue;
    SmallVector<const FunctionDecl *> Overloads{&Family};
    bool HasOtherClass = false, HasOtherScope = false;
    const Namesake &Own = asNamesake(Family);
    for (const FunctionDecl *Other : namesakesOf(Family)) {
      if (Other == &Family || !asNamesake(*Other).isRivalOf(Own))
        continue;
      if (Other->getDeclContext()->getRedeclContext()->Equals(
              Family.getDeclContext()->getRedeclContext()))
        Overloads.push_back(Other);
      else
        (asNamesake(*Other).isCloseTo(Own) ? HasOtherScope : HasOtherClass) =
            true;
    }
    if (Overloads.size() == 1 && !HasOtherScope && !HasOtherClass)
      continue;
    IsOpen[One.Index] =
        !One.Caller || HasOtherScope ||
        (HasOtherClass && !hasSettledClass(*One.Written, *One.Caller, Out)) ||
        (Overloads.size() > 1 &&
         !hasSettledArguments(*One.Written, *One.Caller, Overloads, Out));
  }
  for (auto [Described, Open] : llvm::zip(Out.Facts.Calls, IsOpen))
    Described.IsSettled = !Open;
}

void CallCollector::finish() {
  for (const auto &[Name, Found] : Unresolved)
    if (!Resolved.contains(Name))
      record(Found);
  for (const CallSite &One : Sites)
    if (isa<CUDAKernelCallExpr>(One.Written))
      describeLaunch(One);
  // No other unit's functions can need a parameter.
  if (Out.Facts.Parts.Textures.empty() &&
      llvm::none_of(Out.Facts.Functions, [](const Function &One) {
        return One.IsKernel && One.Definitions.empty();
      }))
    return;
  findRivals();
  settleCalls();
}

const FunctionDecl *holderOfParameters(const Surroundings &Around) {
  const FunctionDecl *Inner = Around.function();
  while (Inner && isLambdaCallOperator(Inner)) {
    const CXXRecordDecl &Closure = *cast<CXXMethodDecl>(Inner)->getParent();
    const auto *Outer = dyn_cast<FunctionDecl>(Closure.getDeclContext());
    // A closure that is returned would outlive what it refers to.
    if (Closure.getLambdaCaptureDefault() == LCD_None || !Outer ||
        (!isLambdaCallOperator(Outer) &&
         (Outer->getDeclaredReturnType()->getContainedAutoType() ||
          (!Outer->hasAttr<CUDAGlobalAttr>() &&
           !Outer->hasAttr<CUDADeviceAttr>()))))
      break;
    Inner = Outer;
  }
  return Inner;
}

} // namespace clang::tidy::cuda::texture
