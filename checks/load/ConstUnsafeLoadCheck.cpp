#include "checks/load/ConstUnsafeLoadCheck.h"
#include "checks/load/LibraryLoads.h"
#include "checks/load/PointerUses.h"
#include "checks/load/StaleLoads.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

namespace clang::tidy::cuda {

using namespace analysis;

namespace {

bool isLoadFunction(const FunctionDecl &Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return Function.hasAttr<CUDADeviceAttr>() &&
         !Function.isTemplateInstantiation() &&
         !Function.isFunctionTemplateSpecialization() &&
         !(Method && Method->isVirtual()) &&
         llvm::any_of(wordsOf(nameOf(Function)), [](StringRef Word) {
           return Word == "load" || Word == "ldg";
         });
}

enum class Rivalry { None, MayChangeCalls, TakesConst };

/// What `Other` means for making the parameter at `Index` const.
Rivalry rivalryWith(const FunctionDecl &Other, const FunctionDecl &Load,
                    unsigned Index) {
  const ASTContext &Context = Load.getASTContext();
  if (Other.getNumParams() != Load.getNumParams())
    return Index < Other.getNumParams() &&
                   Other.getMinRequiredArguments() <= Load.getNumParams() &&
                   Load.getMinRequiredArguments() <= Other.getNumParams()
               ? Rivalry::MayChangeCalls
               : Rivalry::None;

  bool IsSameElsewhere = true, IsMoreSpecific = true;
  for (unsigned I = 0; I < Load.getNumParams(); ++I) {
    const QualType Ours = Load.getParamDecl(I)->getType().getNonReferenceType();
    const QualType Theirs =
        Other.getParamDecl(I)->getType().getNonReferenceType();
    if (Context.hasSameUnqualifiedType(Ours, Theirs))
      continue;
    const bool AreConcrete =
        !Ours->isDependentType() && !Theirs->isDependentType();
    // Tags, and pointers to different types, tell overloads apart.
    if (AreConcrete &&
        ((Ours->isRecordType() && Theirs->isRecordType()) ||
         (Ours->isPointerType() && Theirs->isPointerType() &&
          !Theirs->isVoidPointerType() &&
          !Context.hasSameUnqualifiedType(Ours->getPointeeType(),
                                          Theirs->getPointeeType()))))
      return Rivalry::None;
    if (I != Index) {
      IsSameElsewhere = false;
      IsMoreSpecific &= !Ours->isDependentType() && Theirs->isDependentType();
    }
  }

  const QualType Ours = Load.getParamDecl(Index)->getType()->getPointeeType();
  const QualType Theirs = Other.getParamDecl(Index)->getType();
  if (!pointsToConst(Theirs) ||
      !Context.hasSameType(Theirs->getPointeeType(), Ours.withConst()))
    return Rivalry::MayChangeCalls;
  if (IsSameElsewhere)
    return Rivalry::TakesConst;
  // Calls with const were ambiguous, and the others keep their overload.
  return IsMoreSpecific && Ours->isDependentType() ? Rivalry::None
                                                   : Rivalry::MayChangeCalls;
}

Rivalry rivalryOf(const FunctionDecl &Load, unsigned Index) {
  Rivalry Worst = Rivalry::None;
  for (const NamedDecl *D :
       Load.getDeclContext()->getRedeclContext()->lookup(Load.getDeclName()))
    if (const FunctionDecl *Other = D->getUnderlyingDecl()->getAsFunction();
        Other && asWritten(*Other) != asWritten(Load))
      Worst = std::max(Worst, rivalryWith(*Other, Load, Index));
  return Worst;
}

/// Whether code that the fix would not edit repeats the signature.
bool isSignatureRepeated(const FunctionDecl &Load, Program &Code) {
  const FunctionTemplateDecl *Template = Load.getDescribedFunctionTemplate();
  return Code.isAddressTaken(Load) ||
         (Template &&
          llvm::any_of(Template->specializations(), [](const auto *Special) {
            const auto Kind = Special->getTemplateSpecializationKind();
            return Kind != TSK_ImplicitInstantiation && Kind != TSK_Undeclared;
          }));
}

struct MutableSource {
  Finding Found;
  llvm::SetVector<const ParmVarDecl *> Needs;
};

std::optional<MutableSource> examine(const FunctionDecl &Load, unsigned Index,
                                     Program &Code) {
  const ParmVarDecl &Source = *Load.getParamDecl(Index);
  if (!pointsToMutable(Source.getType()) ||
      Source.getType()->getPointeeType()->isPointerType() ||
      Source.getType()->isFunctionPointerType())
    return std::nullopt;
  PointerUses Uses(Code, /*StopAtLibrary=*/false);
  const Rivalry Rivals = rivalryOf(Load, Index);
  if (Rivals == Rivalry::TakesConst ||
      !Uses.onlyReads(Source, Code.bodyOf(Load)) || !Uses.Reads)
    return std::nullopt;

  Finding Found(Source.getLocation(),
                "'" + Load.getName() + "' only reads through '" +
                    Source.getName() +
                    "', but takes a pointer to non-const; its callers must "
                    "give up const",
                Code.context());
  Found.Repair = Uses.Repair;
  for (const FunctionDecl *Declaration : Load.redecls())
    addConst(Declaration->getParamDecl(Index)->getTypeSourceInfo(),
             Found.Repair);
  if (isSignatureRepeated(Load, Code))
    Found.Repair.abandon();
  if (Rivals == Rivalry::MayChangeCalls)
    Found.suggest(Source.getLocation(),
                  "add const; calls may then select another overload");
  return MutableSource{std::move(Found), std::move(Uses.Needs)};
}

using MutableSources = llvm::MapVector<const ParmVarDecl *, MutableSource>;

/// A load that passes its pointer on can take const only if the callee does.
void settleDependencies(MutableSources &Sources, ProgramCheck &Check) {
  for (bool Changed = true; Changed;) {
    llvm::DenseSet<const ParmVarDecl *> Blocked;
    Changed = false;
    for (auto &[Parameter, Source] : Sources)
      for (const ParmVarDecl *Needed : Source.Needs) {
        const auto Callee = Sources.find(Needed);
        if (Callee == Sources.end()) {
          Blocked.insert(Parameter);
          continue;
        }
        const Finding &First = Callee->second.Found;
        if (Needed != Parameter && !Source.Found.Repair.isAbandoned() &&
            (First.Repair.isAbandoned() || First.Suggestion ||
             !Check.isFixedWithOthers(First.Loc))) {
          Source.Found.Repair.abandon();
          Source.Found.note(Needed->getLocation(),
                            "this parameter must take const first");
          Changed = true;
        }
      }
    Sources.remove_if(
        [&](const auto &Entry) { return Blocked.contains(Entry.first); });
    Changed |= !Blocked.empty();
  }
}

void findMutableSources(Program &Code, ProgramCheck &Check) {
  MutableSources Sources;
  for (const FunctionDecl *Function : Code.functions())
    if (isLoadFunction(*Function))
      for (unsigned Index = 0; Index < Function->getNumParams(); ++Index)
        if (auto Source = examine(*Function, Index, Code))
          Sources.try_emplace(Function->getParamDecl(Index),
                              std::move(*Source));
  settleDependencies(Sources, Check);
  for (auto &[Parameter, Source] : Sources)
    Check.report(std::move(Source.Found));
}

bool dropsConst(const ExplicitCastExpr &Cast) {
  if (!pointsToMutable(Cast.getTypeAsWritten()))
    return false;
  const Expr *Operand = Cast.getSubExprAsWritten()->IgnoreParens();
  while (isa<ExplicitCastExpr>(Operand) && Operand->getType()->isIntegerType())
    Operand =
        cast<ExplicitCastExpr>(Operand)->getSubExprAsWritten()->IgnoreParens();
  return pointsToConst(pointerTypeOf(*Operand));
}

/// Switches to the runtime's load where the library's cannot take const.
void letLoadTakeConst(const CallExpr &Call, const FunctionDecl &Callee,
                      Fix &Repair) {
  const CalleeName Written(Call);
  if (llvm::any_of(Written.Arguments, [](const TemplateArgumentLoc &Given) {
        return Given.getArgument().getKind() == TemplateArgument::Type &&
               Given.getArgument().getAsType()->isPointerType();
      }))
    Repair.abandon();

  if (nameOf(Callee) == "ThreadLoad" && threadLoadRejectsConst(Callee)) {
    const DeclRefExpr *Modifier = Written.Arguments.empty()
                                      ? nullptr
                                      : spelledEnumerator(Written.Arguments[0]);
    const StringRef Name = Modifier ? Modifier->getDecl()->getName() : "";
    if (!Modifier || Name == "LOAD_DEFAULT" || Name == "LOAD_VOLATILE")
      useRuntimeThreadLoad(Call, Name, Repair);
  } else if (nameOf(Callee) == "LoadDirectBlockedVectorized" &&
             pointsToMutable(Callee.getParamDecl(1)->getType())) {
    Repair.replace(Written.Name, "cufetch::loadBlocked");
    if (Written.RAngle.isValid())
      Repair.removeAfter(Written.Name, Written.RAngle);
    Repair.include(LoadHeader, Written.Name.getBegin());
  }
}

void examine(const ExplicitCastExpr &Cast, const FunctionBody &Body,
             Program &Code, ProgramCheck &Check) {
  PointerUses Uses(Code, /*StopAtLibrary=*/true);
  if (!Uses.onlyReads(Cast, Body) || !Uses.Needs.empty())
    return;
  // What a generic callee does with its iterator is its own affair.
  const bool IsPassedOn = Uses.Loads.remove_if([&](const CallExpr *Load) {
    return !Body.contains(*Body.function().getBody(), *Load);
  });
  if (Uses.Loads.empty())
    return;

  const auto CalleeOf = [&](const CallExpr *Load) {
    return possibleCallees(*Load, Code.context()).front();
  };
  const FunctionDecl &First = *CalleeOf(Uses.Loads.front());
  const auto *Method = dyn_cast<CXXMethodDecl>(&First);
  Finding Found(Cast.getBeginLoc(),
                "const is cast away to feed '" +
                    (Method ? Method->getParent()->getName() + "::" : Twine()) +
                    First.getName() + "', which only reads",
                Code.context());
  Found.IsInTemplate = Body.function().isDependentContext();
  Found.Repair = Uses.Repair;
  for (const CallExpr *Load : Uses.Loads)
    letLoadTakeConst(*Load, *CalleeOf(Load), Found.Repair);
  if (IsPassedOn)
    Found.Repair.abandon();
  Check.report(std::move(Found));
}

void findConstCasts(Program &Code, ProgramCheck &Check) {
  llvm::SetVector<const FunctionBody *> Bodies;
  for (const auto &[Call, Body] :
       Code.callsMatching([](const FunctionDecl &Callee) {
         const std::optional<LibraryAccess> Access = libraryAccess(Callee);
         return Access && !Access->IsStore;
       }))
    Bodies.insert(Body);
  for (const FunctionBody *Body : Bodies)
    for (const Stmt *S : Body->statements())
      if (const auto *Cast = dyn_cast<ExplicitCastExpr>(S);
          Cast && dropsConst(*Cast))
        examine(*Cast, *Body, Code, Check);
}

/// Turns `__ldg(&p[i])` into `p[i]`, and any other into a dereference.
void dereference(const CallExpr &Call, const FunctionBody &Body, Fix &Repair) {
  const ASTContext &Context = Body.function().getASTContext();
  const SourceRange Name = CalleeName(Call).Name;
  const CharSourceRange Written = writtenRange(Name, Context);
  const VarDecl *Result = Body.initializedBy(Call);
  // A reference would now follow later writes.
  if (Written.isInvalid() || (Result && Result->getType()->isReferenceType())) {
    Repair.abandon();
    return;
  }

  const Expr &Address = *Call.getArg(0)->IgnoreImpCasts();
  const auto *Taken = dyn_cast<UnaryOperator>(&Address);
  if (Taken && Taken->getOpcode() == UO_AddrOf &&
      bindsTightly(*Taken->getSubExpr()) &&
      Taken->getOperatorLoc().isMacroID() == Call.getRParenLoc().isMacroID()) {
    Repair.removeUpTo(Name, Taken->getSubExpr()->getSourceRange());
    Repair.removeAfter(Taken->getSubExpr()->getSourceRange(),
                       Call.getRParenLoc());
    return;
  }
  // `a/*p` would open a comment.
  const bool FollowsSlash = *Context.getSourceManager().getCharacterData(
                                Written.getBegin().getLocWithOffset(-1)) == '/';
  const Stmt *User = Body.parent(Call);
  while (isa_and_nonnull<MaterializeTemporaryExpr, ImplicitCastExpr>(User))
    User = Body.parent(*User);
  const bool NeedsParentheses =
      FollowsSlash || isa_and_nonnull<MemberExpr>(User);
  if (isa<DeclRefExpr>(Address) && !Address.getBeginLoc().isMacroID()) {
    Repair.replace(CharSourceRange::getCharRange(Written.getBegin(),
                                                 Address.getBeginLoc()),
                   NeedsParentheses ? "(*" : "*");
    if (!NeedsParentheses)
      Repair.removeAfter(Address.getSourceRange(), Call.getRParenLoc());
    return;
  }
  Repair.replace(Name, NeedsParentheses ? "(*" : "*");
  if (NeedsParentheses)
    Repair.insertAfter(Call.getRParenLoc(), ")");
}

void makeCoherent(const CallExpr &Call, const FunctionBody &Body, Fix &Repair) {
  const FunctionDecl &Callee = *Call.getDirectCallee();
  if (nameOf(Callee) == "__ldg") {
    dereference(Call, Body, Repair);
    return;
  }
  const ArrayRef<TemplateArgumentLoc> Arguments = CalleeName(Call).Arguments;
  const DeclRefExpr *Modifier =
      Arguments.empty() ? nullptr : spelledEnumerator(Arguments[0]);
  // Even a mutable pointer may be const in another instantiation, or once its
  // cast is gone.
  if (threadLoadRejectsConst(Callee))
    useRuntimeThreadLoad(Call, "LOAD_DEFAULT", Repair);
  else if (Modifier && Modifier->getLocation().isMacroID() ==
                           Call.getRParenLoc().isMacroID())
    Repair.replace(SourceRange(Modifier->getLocation()), "LOAD_DEFAULT");
  else
    Repair.abandon();
}

void reportStaleLoads(Program &Code, ProgramCheck &Check) {
  for (const StaleLoad &Stale : findStaleLoads(Code)) {
    Finding Found(Stale.Loc,
                  "read-only load of memory that this kernel has written; it "
                  "may return the old value",
                  Code.context());
    Found.note(Stale.Write, "the memory is written here");
    if (Stale.Loc == Stale.Load->getExprLoc())
      makeCoherent(*Stale.Load, Code.bodyOf(*Stale.Function), Found.Repair);
    if (Stale.HasSoundCallers)
      Found.suggest(Stale.Loc, "use a coherent load; it may slow the other "
                               "callers, whose memory is read-only");
    Check.report(std::move(Found));
  }
}

} // namespace

void ConstUnsafeLoadCheck::analyze(Program &Code) {
  findMutableSources(Code, *this);
  findConstCasts(Code, *this);
  reportStaleLoads(Code, *this);
}

} // namespace clang::tidy::cuda
