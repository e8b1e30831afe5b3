#include "checks/base/flow/trace/Traces.h"
#include "checks/base/flow/trace/Stepper.h"
#include "llvm/ADT/MapVector.h"

namespace clang::tidy::cuda {

/// No further instance of a template is traced after this many steps.
constexpr unsigned StepsForTemplate = 100000, MostInstances = 8;

Trace *Traces::of(const FunctionDecl &Kernel) {
  const FunctionDecl *Definition = Kernel.getDefinition();
  if (!Definition || !Definition->getBody() || Definition->isDependentContext())
    return nullptr;
  std::unique_ptr<Trace> &Known = ByEntry[Definition];
  if (!Known)
    Known = Stepper::run(*Definition, Stepper::OnDevice);
  return Known.get();
}

void Traces::addInstances(ArrayRef<const FunctionDecl *> Instances) {
  // Neighbours are much alike, so they are taken from far apart.
  const size_t Count = std::min<size_t>(Instances.size(), MostInstances);
  unsigned Steps = 0;
  for (const size_t Rank : {0, 7, 4, 2, 6, 1, 5, 3})
    if (Trace *Made = Rank < Count && Steps < StepsForTemplate
                          ? of(*Instances[Rank * (Instances.size() - 1) /
                                          std::max<size_t>(Count - 1, 1)])
                          : nullptr) {
      Steps += Made->Steps;
      All->push_back(Made);
    }
}

ArrayRef<Trace *> Traces::onDevice() {
  if (All)
    return *All;
  All.emplace();
  llvm::MapVector<const FunctionDecl *, std::vector<const FunctionDecl *>>
      Entries;
  for (const FunctionDecl *Function : Code.functions())
    if (!Function->isDependentContext() && mayRunOnDevice(*Function) &&
        (Function->hasAttr<CUDAGlobalAttr>() ||
         (!isa<CXXConstructorDecl, CXXDestructorDecl>(Function) &&
          !Code.isCalledOnDevice(*Function))))
      Entries[asWritten(*Function)].push_back(Function);
  for (const auto &[Written, Instances] : Entries)
    addInstances(Instances);
  return *All;
}

Trace &Traces::onHost(const FunctionDecl &Definition) {
  std::unique_ptr<Trace> &Known = HostTraces[&Definition];
  if (!Known)
    Known = Stepper::run(Definition, Stepper::OnHost);
  return *Known;
}

ArrayRef<Trace *> Traces::withTextureObjects() {
  if (Textured)
    return *Textured;
  Textured.emplace();
  const auto IsTextureCall = [](const FunctionDecl &Callee) {
    return nameOf(Callee) == "cudaCreateTextureObject" ||
           nameOf(Callee) == "cudaDestroyTextureObject";
  };
  if (Code.callsMatching(IsTextureCall).empty())
    return *Textured;
  Reach Calls([&](const Stmt &S) {
    const auto *Call = dyn_cast<CallExpr>(&S);
    return Call && Call->getDirectCallee() &&
           IsTextureCall(*Call->getDirectCallee());
  });
  for (const FunctionDecl *Function : Code.sampleOfFunctions())
    if (!Function->isDependentContext() && !runsOnDeviceAlone(*Function) &&
        Calls.from(*Function))
      Textured->push_back(&onHost(*Function));
  return *Textured;
}

bool Reach::from(const FunctionDecl &Function) {
  if (const auto [Entry, IsNew] = Known.try_emplace(&Function, false); !IsNew)
    return Entry->second;
  const bool Reaches = anyStatement(Function.getBody(), [&](const Stmt &S) {
    const auto *Call = dyn_cast<CallExpr>(&S);
    const auto *Made = dyn_cast<CXXConstructExpr>(&S);
    const FunctionDecl *Callee = Made ? Made->getConstructor()
                                 : Call && !isa<CUDAKernelCallExpr>(Call)
                                     ? Call->getDirectCallee()
                                     : nullptr;
    return Matches(S) || (Callee && from(*Callee));
  });
  return Known[&Function] = Reaches;
}

} // namespace clang::tidy::cuda
