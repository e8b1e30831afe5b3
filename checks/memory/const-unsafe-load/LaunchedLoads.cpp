// Read-only loads of memory that a launch lets something else write.

#include "checks/base/check/EventNotes.h"
#include "checks/base/flow/Ranges.h"
#include "checks/base/flow/trace/Launches.h"
#include "checks/memory/const-unsafe-load/Findings.h"
#include "checks/memory/const-unsafe-load/PointerUses.h"

namespace clang::tidy::cuda {
namespace {

constexpr Violation AliasedArguments{
    "aliased-arguments", "one buffer is passed as '{0}', which is loaded as "
                         "read-only, and as '{1}', "
                         "which is written; the load may return the old value"},
    RestrictAcrossWait{
        "dependent-launch",
        "'{0}' is const and restrict, so it is loaded as read-only; that load "
        "may move above the wait, and miss what the earlier kernel writes"},
    LoadAcrossWait{"dependent-launch",
                   "this read-only load may move above the wait, and miss what "
                   "the earlier kernel writes"},
    EarlyRead{"early-read",
              "this is read before the wait, and so may miss what "
              "the earlier kernel writes"};

/// The pointer parameter that an access goes through.
const ParmVarDecl *parameterOf(const Event &One) {
  const ParmVarDecl *Parameter =
      One.isAccess() ? One.Address->Base->parameter() : nullptr;
  return Parameter && Parameter->getType()->isPointerType() ? Parameter
                                                            : nullptr;
}

/// Those that nvcc loads through as `__ldg` does, with no word of it in the
/// source.
llvm::DenseSet<const ParmVarDecl *> restrictedInputs(const Trace &Run) {
  llvm::DenseSet<const ParmVarDecl *> Inputs;
  for (const ParmVarDecl *Parameter : Run.Entry.parameters())
    if (Run.Entry.hasAttr<CUDAGlobalAttr>() &&
        Parameter->getType().isRestrictQualified() &&
        pointsToConst(Parameter->getType()) &&
        !Parameter->getType()->getPointeeType().isVolatileQualified())
      Inputs.insert(Parameter);
  for (const Event &One : Run.Events)
    if (One.Kind != Event::Read)
      Inputs.erase(parameterOf(One));
  return Inputs;
}

/// `__ldcg` and a volatile read are made as they say.
bool isLeftToCompiler(const Event &Read) {
  const auto *Call = dyn_cast<CallExpr>(Read.Source);
  return !(Call && libraryAccess(*Call, Read.In->Function->getASTContext())) &&
         !Read.Source->getType().isVolatileQualified();
}

/// Where no launch asks for an overlap, the wait does nothing.
bool mayOverlap(const FunctionDecl &Entry, Unit &Code) {
  const ArrayRef<LaunchSite> Sites = Code.ranges().launchesOf(Entry);
  return Sites.empty() ||
         llvm::any_of(Sites, std::mem_fn(&LaunchSite::MayHaveAttributes));
}

/// The inputs that the earlier kernel is not expected to write: those that are
/// named so, and those that the kernel reads before it waits.
llvm::DenseSet<const ParmVarDecl *> settledInputs(const Trace &Run,
                                                  const Event &Wait) {
  llvm::DenseSet<const ParmVarDecl *> Settled;
  for (const ParmVarDecl *Parameter : Run.Entry.parameters())
    if (const SmallVector<std::string> Words = wordsOf(nameOf(*Parameter));
        llvm::any_of(Words, [](StringRef Word) {
          return llvm::is_contained({"weight", "weights", "bias", "gamma",
                                     "beta", "lut", "coefficients"},
                                    Word);
        }))
      Settled.insert(Parameter);
  for (const Event &One : ArrayRef(Run.Events.data(), &Wait))
    if (One.Kind == Event::Read && parameterOf(One))
      Settled.insert(parameterOf(One));
  return Settled;
}

/// Whether the launch's own numbers keep each thread to its own items, or keep
/// the two apart.
bool staysApart(const Event &Read, const Event &Write, const Event &Launch,
                const Launches &Known, Trace &Kernel) {
  if (Known.Shapes.empty())
    return false;
  Arguments Given = Known.Given;
  const ArrayRef<ParmVarDecl *> Parameters = Kernel.Entry.parameters();
  for (const auto &[Parameter, Argument] :
       llvm::zip(Parameters, Launch.Arguments))
    if (Parameter->getType()->isIntegerType() &&
        (Argument->isConstant() || llvm::count(Launch.Arguments, Argument) > 1))
      Given[Parameter] =
          Argument->isConstant()
              ? Argument->Constant
              : 4096 * (1 + llvm::find(Launch.Arguments, Argument) -
                        Launch.Arguments.begin());
  Witness Example(Known.Shapes.front(), Given);
  for (const int64_t Axis : {0, 1, 2})
    Example.choose(
        *Kernel.Build.atom(Operation::BlockIndex, FromBlock, {}, Axis)->atom(),
        1 + 2 * Axis);
  const Witness::Lanes From = Example.evaluate(
                           Kernel.Build.offsetOf(Read.Address)),
                       To = Example.evaluate(
                           Kernel.Build.offsetOf(Write.Address));
  if (llvm::is_contained(From.Numbers, Witness::Nothing) ||
      llvm::is_contained(To.Numbers, Witness::Nothing))
    return false;
  if (From.Numbers == To.Numbers)
    return &Read < &Write && From.Numbers.size() > 1;
  // Other blocks and iterations are not looked at.
  return Known.IsShapeKnown && !From.IsGuessed && !To.IsGuessed &&
         !((Read.Address->From | Write.Address->From) &
           (FromBlock | FromIteration)) &&
         llvm::none_of(From.Numbers, [&](int64_t Loaded) {
           return llvm::any_of(To.Numbers, [&](int64_t Stored) {
             return Loaded < Stored + Write.Bytes &&
                    Stored < Loaded + Read.Bytes;
           });
         });
}

/// A read-only load through one, and a write through the other that it may
/// miss. A thread that reads its own item and then writes it misses nothing.
std::pair<const Event *, const Event *>
findClash(const Event &Launch, Trace &Kernel, const ParmVarDecl &Input,
          const ParmVarDecl &Output, Unit &Code) {
  const Launches Known(Kernel, Code);
  const bool IsRestricted = restrictedInputs(Kernel).contains(&Input);
  SmallVector<const Event *> Reads, Writes;
  constexpr size_t Enough = 64;
  for (const Event &One : Kernel.Events) {
    const bool IsRead = One.Kind == Event::Read;
    if (parameterOf(One) == (IsRead ? &Input : &Output) &&
        (!IsRead || One.IsReadOnly ||
         (IsRestricted && isLeftToCompiler(One))) &&
        !Known.rulesOut(One.When) && (IsRead ? Reads : Writes).size() < Enough)
      (IsRead ? Reads : Writes).push_back(&One);
  }
  for (const Event *Read : Reads)
    for (const Event *Write : Writes)
      if (Write < Read && meets(*Write, *Read, Kernel.Build) &&
          Kernel.canRunBoth(*Write, *Read, MayVary) &&
          !staysApart(*Read, *Write, Launch, Known, Kernel))
        return {Read, Write};
  // With no barrier between, a neighbour may have written its item already.
  for (const Event *Read : Reads) {
    const auto IsOwn = [&](const Event *Write) {
      return Write->Address->Terms == Read->Address->Terms &&
             Write->Address->Constant - Read->Address->Constant < Read->Bytes &&
             Read->Address->Constant - Write->Address->Constant < Write->Bytes;
    };
    for (const Event *Write :
         llvm::any_of(Writes, IsOwn) ? ArrayRef<const Event *>() : Writes)
      if (Read < Write &&
          (Read->Address->Terms == Write->Address->Terms
               ? std::abs(Read->Address->Constant - Write->Address->Constant) <
                     WarpSize * Write->Bytes
               : !((Read->Address->From | Write->Address->From) &
                   (FromIteration | FromUnknown)) &&
                     (Read->Address->From & Write->Address->From &
                      FromThread)) &&
          meets(*Write, *Read, Kernel.Build) &&
          Kernel.canRunBoth(*Write, *Read, MayVary) &&
          std::none_of(Read, Write, std::mem_fn(&Event::mayOrderBlock)) &&
          !staysApart(*Read, *Write, Launch, Known, Kernel))
        return {Read, Write};
  }
  return {};
}

bool passesPointerTwice(const CallExpr &Call, const FunctionBody &Body,
                        const ASTContext &Context) {
  SmallVector<const Expr *> Pointers;
  for (const Expr *Argument : Call.arguments()) {
    if (!Argument->getType()->isPointerType() ||
        isa<CXXDefaultArgExpr>(Argument))
      continue;
    const Expr &Bare = Body.resolved(*Argument);
    if (!Bare.getType()->isPointerType() && !Bare.getType()->isArrayType())
      continue;
    if (llvm::any_of(Pointers, [&](const Expr *Other) {
          return isSameExpression(Bare, *Other, Context);
        }))
      return true;
    Pointers.push_back(&Bare);
  }
  return false;
}

void examineLaunch(const Event &Launch, Unit &Code) {
  const FunctionDecl *Callee = Launch.call().getDirectCallee();
  const size_t Count =
      Callee ? std::min<size_t>(Callee->getNumParams(), Launch.Arguments.size())
             : 0;
  for (unsigned In = 0; In < Count; ++In)
    for (unsigned Out = 0; Out < Count; ++Out) {
      const Value Buffer = Launch.Arguments[In];
      Trace *Kernel =
          In != Out && Buffer->Base && Buffer == Launch.Arguments[Out]
              ? Code.traces().of(*Callee)
              : nullptr;
      if (!Kernel)
        continue;
      const ParmVarDecl &Input = *Kernel->Entry.getParamDecl(In),
                        &Output = *Kernel->Entry.getParamDecl(Out);
      const auto [Read, Write] =
          findClash(Launch, *Kernel, Input, Output, Code);
      if (!Read)
        continue;
      const Activation *Entry = Launch.In;
      while (Entry->Caller)
        Entry = Entry->Caller;
      Draft Found(Code, AliasedArguments, Launch.placeIn(*Entry), nameOf(Input),
                  nameOf(Output));
      if (Found.Loc != Launch.Loc)
        Found.note(Launch.Loc, "the launch is here");
      Found.note(Write->inUserCode(), "the memory is written here");
      Found.note(Read->inUserCode(), "and loaded here");
      Code.report(std::move(Found));
    }
}

void removeRestrict(const ParmVarDecl &Parameter, Unit &Code,
                    FixBuilder &Repair) {
  const Cursor Name = Code.Places.token(Parameter.getLocation());
  if (Name && Code.Places.isPlain(Parameter.getLocation()) &&
      (Name - 1).is("__restrict__", "__restrict"))
    Repair.add({Place::of(Name - 1), Name->Offset - (Name - 1)->Offset, ""});
}

} // namespace

void findAliasedArguments(Unit &Code) {
  Reach Launchers(llvm::IsaPred<CUDAKernelCallExpr>);
  for (const FunctionDecl *Function : Code.sampleOfFunctions()) {
    if (Function->isDependentContext() || runsOnDeviceAlone(*Function) ||
        !anyStatement(Function->getBody(), [&](const Stmt &S) {
          const auto *Call = dyn_cast<CallExpr>(&S);
          const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
          return Callee && Call->getNumArgs() > 1 &&
                 (isa<CUDAKernelCallExpr>(Call) ||
                  (isProjectCode(Callee->getLocation(), Code.SM) &&
                   Launchers.from(*Callee))) &&
                 passesPointerTwice(*Call, Code.bodyOf(*Function),
                                    Code.Context);
        }))
      continue;
    for (const Event &One : Code.traces().onHost(*Function).Events)
      if (One.Kind == Event::Launch)
        examineLaunch(One, Code);
  }
}

void findUnorderedLoads(Unit &Code, bool EarlyReads) {
  for (Trace *Run : Code.traces().onDevice()) {
    const auto Wait = llvm::find_if(Run->Events, [](const Event &One) {
      return One.Kind == Event::DependencyWait;
    });
    if (Wait == Run->Events.end() || !mayOverlap(Run->Entry, Code))
      continue;
    llvm::DenseSet<const ParmVarDecl *> Inputs = restrictedInputs(*Run);
    const llvm::DenseSet<const ParmVarDecl *> Settled =
        settledInputs(*Run, *Wait);
    for (const Event &Read : Run->Events) {
      const ParmVarDecl *Parameter = parameterOf(Read);
      const bool IsEarly = &Read < &*Wait,
                 IsRestricted =
                     Inputs.contains(Parameter) && isLeftToCompiler(Read);
      if (Read.Kind != Event::Read ||
          !(IsEarly ? EarlyReads && Parameter
                    : (Read.IsReadOnly || IsRestricted) &&
                          (EarlyReads || !Settled.contains(Parameter))) ||
          !Run->canRunBoth(*Wait, Read, MayVary))
        continue;
      const bool BlamesParameter = !IsEarly && !Read.IsReadOnly;
      Draft Found(Code,
                  IsEarly           ? EarlyRead
                  : BlamesParameter ? RestrictAcrossWait
                                    : LoadAcrossWait,
                  BlamesParameter ? Parameter->getLocation()
                                  : placeBeside(Read, *Wait),
                  BlamesParameter ? nameOf(*Parameter) : "");
      noteEvent(Found, *Wait, placeBeside(*Wait, Read), "the wait is here");
      if (Found.Loc != Read.inUserCode())
        Found.note(Read.inUserCode(), "the load is here");
      if (BlamesParameter) {
        Found.suggest(
            Found.Loc,
            "drop '__restrict__', unless the earlier kernel never writes this");
        removeRestrict(*Parameter, Code, Found.Repair);
        Inputs.erase(Parameter);
      }
      Code.report(std::move(Found));
    }
  }
}

} // namespace clang::tidy::cuda
