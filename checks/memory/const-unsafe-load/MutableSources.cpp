#include "checks/memory/const-unsafe-load/Findings.h"
#include "checks/memory/const-unsafe-load/PointerUses.h"

namespace clang::tidy::cuda {
namespace {

constexpr Violation TakesMutable{
    "mutable-source", "'{0}' only reads through '{1}', but takes a pointer to "
                      "non-const; its callers must give up const"};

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
  Draft Found;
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

  // An explicit specialization shares the signature, and may write.
  if (const FunctionTemplateDecl *Template =
          Load.getDescribedFunctionTemplate())
    for (const FunctionDecl *Special : Template->specializations())
      if (const FunctionDecl *Own = Special->getDefinition();
          Own &&
          Own->getTemplateSpecializationKind() == TSK_ExplicitSpecialization &&
          Own->getBody() && Index < Own->getNumParams() &&
          !PointerUses(Code, /*StopAtLibrary=*/false)
               .onlyReads(*Own->getParamDecl(Index), Code.bodyOf(*Own)))
        return std::nullopt;

  Draft Found(Code, TakesMutable, Source.getLocation(), Load.getName(),
              Source.getName());
  Found.Repair = Uses.Repair;
  Found.Repair.changes(Load);
  for (const FunctionDecl *Declaration : Load.redecls())
    addConst(Declaration->getParamDecl(Index)->getTypeSourceInfo(),
             Found.Repair);
  if (isSignatureRepeated(Load, Code))
    Found.Repair.abandon();
  if (Rivals == Rivalry::MayChangeCalls) {
    Found.Repair.reselects(Load.getName());
    Found.suggest(Source.getLocation(),
                  "add const; calls may then select another overload");
  }
  return MutableSource{std::move(Found), std::move(Uses.Needs)};
}

using MutableSources = llvm::MapVector<const ParmVarDecl *, MutableSource>;

/// A load that passes its pointer on can take const only if the callee does.
void settleDependencies(MutableSources &Sources, Unit &Code) {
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
        const Draft &First = Callee->second.Found;
        if (Needed != Parameter && !Source.Found.Repair.isAbandoned() &&
            (First.Repair.isAbandoned() || First.Suggestion ||
             Code.isSilenced(First.Loc) ||
             !Code.isFixedWithOthers(First.Found.Where))) {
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

} // namespace

void findMutableSources(Unit &Code) {
  MutableSources Sources;
  for (const FunctionDecl *Function : Code.functions())
    if (isLoadFunction(*Function))
      for (unsigned Index = 0; Index < Function->getNumParams(); ++Index)
        if (auto Source = examine(*Function, Index, Code))
          Sources.try_emplace(Function->getParamDecl(Index),
                              std::move(*Source));
  settleDependencies(Sources, Code);
  for (auto &[Parameter, Source] : Sources)
    Code.report(std::move(Source.Found));
}

} // namespace clang::tidy::cuda
