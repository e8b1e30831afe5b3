// cuda-texture-lifetime: texture objects that leak, or end too early.

#include "checks/base/check/Check.h"
#include "checks/base/check/EventNotes.h"
#include "checks/base/flow/trace/Handles.h"
#include "checks/texture/lifetime/Owners.h"

namespace clang::tidy::cuda {
namespace {

constexpr Violation Leak{
    "leak", "a texture object is not destroyed on the way here, so each such "
            "call leaks one, until no more can be created"},
    InFlight{"in-flight", "the texture object is destroyed while a launch may "
                          "still read it, which is undefined"},
    OwnerInFlight{"in-flight",
                  "'{0}' destroys its texture object here, while a launch may "
                  "still read it, which is undefined"},
    CopiedOwner{
        "copied-owner",
        "this copy of {0} destroys the texture object when it ends, and "
        "leaves the original with a dead handle"};

bool isDestruction(const Event &One) {
  return One.Kind == Event::Call &&
         One.callee() == "cudaDestroyTextureObject" &&
         One.Arguments.size() == 1;
}

/// A call that is out of sight may wait too.
bool mayWait(const Event &One) {
  if (One.Kind == Event::ScopeEnd) {
    const VarDecl *Variable =
        One.Address->Base ? One.Address->Base->Variable : nullptr;
    const CXXRecordDecl *Class =
        Variable ? Variable->getType()->getAsCXXRecordDecl() : nullptr;
    // What a library's class holds may be device memory, or a guard.
    return Class && Class->getDestructor() &&
           (mayWaitWithin(*Class->getDestructor()) ||
            (!isProjectCode(Class->getLocation(),
                            Class->getASTContext().getSourceManager()) &&
             (!Class->isInStdNamespace() || nameOf(*Class).ends_with("_ptr"))));
  }
  if (One.Kind != Event::Call)
    return false;
  if (anyStatement(One.Source, [](const Stmt &S) {
        return isa<DeclRefExpr>(S) &&
               nameOf(*cast<DeclRefExpr>(S).getDecl()).ends_with("Synchronize");
      }))
    return true;
  const auto *Call = dyn_cast<CallExpr>(One.Source);
  const FunctionDecl *Callee =
      Call ? Call->getDirectCallee()
           : cast<CXXConstructExpr>(One.Source)->getConstructor();
  if (!Callee || isCudaFunction(*Callee))
    return !Callee || waitsForDevice(nameOf(*Callee));
  return !Callee->isNoReturn() && !Callee->getBuiltinID() &&
         !Callee->isInStdNamespace() && !isInNamespace(*Callee, "std") &&
         (isProjectCode(Callee->getLocation(),
                        Callee->getASTContext().getSourceManager()) ||
          !Callee->getDeclContext()->getRedeclContext()->isTranslationUnit());
}

/// Whether the launch, under `Uses`, may be followed by `End` with no wait.
bool mayStillRun(const Event &Launch, Value Uses, const Event &End,
                 Trace &Run) {
  SmallVector<Value> Parts{Uses, Run.conditionOf(Launch.When),
                           Run.conditionOf(End.When)};
  for (const Event &Between : ArrayRef(&Launch, &End))
    // A wait in a loop counts for all its iterations, and so may those left
    // out.
    if (mayWait(Between) || Between.Kind == Event::LoopCut)
      Parts.push_back(Run.Build.negation(Run.conditionOf(
          Between.When,
          Between.Kind == Event::LoopCut ? 0 : FromIteration | FromStatus)));
  return Trace::canHold(Run.Build.all(Parts)) == true;
}

void findUseInFlight(const Event &End, Trace &Run, Unit &Code) {
  const Value Handle = End.Arguments[0];
  SmallVector<std::pair<const Event *, Value>> Origins;
  for (const Event *Creation : callsOf("cudaCreateTextureObject", Run))
    if (const Value IsIt = isCreatedBy(Handle, *Creation, Run); !IsIt->is(0))
      Origins.emplace_back(Creation, IsIt);
  for (const Event &Launch : llvm::reverse(ArrayRef(Run.Events.data(), &End))) {
    if (Launch.Kind != Event::Launch)
      continue;
    SmallVector<Value> Uses;
    for (const Value Argument : Launch.Arguments) {
      Uses.push_back(
          Run.Build.number(Argument == Handle && !Handle->isConstant()));
      for (const auto &[Creation, IsIt] : Origins)
        Uses.push_back(
            Run.Build.all({IsIt, holdsCreated(Argument, *Creation, Run)}));
    }
    if (const Value IsUsed = Run.Build.any(Uses);
        IsUsed->is(0) || !mayStillRun(Launch, IsUsed, End, Run))
      continue;
    Draft Found(Code, InFlight, placeBeside(End, Launch));
    noteEvent(Found, Launch, placeBeside(Launch, End),
              "nothing waits for this launch");
    return Code.report(std::move(Found));
  }
}

bool storesHandle(const Event &Launch) {
  const FunctionDecl *Kernel = Launch.call().getDirectCallee();
  return Kernel && anyStatement(Kernel->getBody(), [](const Stmt &S) {
           return operatorOf(&S) == OO_Equal &&
                  cast<Expr>(S).getType()->isSpecificBuiltinType(
                      BuiltinType::ULongLong);
         });
}

/// Whether the handle gets anywhere but into the entry's own variables.
bool escapes(const Event &Creation, Trace &Run) {
  llvm::DenseSet<const Object *> Holders;
  bool IsKept = false;
  const auto Carries = [&](Value Held) {
    if (!Held)
      return false;
    // A guard or a lambda may refer to the variable.
    return Holders.contains(Held->Base) ||
           !isCreatedBy(Held, Creation, Run)->is(0) ||
           (Held->Base &&
            llvm::any_of(Held->Base->Cells, [&](const auto &Part) {
              return Holders.contains(Part.second.Held->Base);
            }));
  };
  for (const Event &One :
       ArrayRef(Run.Events).drop_front(&Creation - Run.Events.data() + 1)) {
    if (One.Kind == Event::Write && Carries(One.Held)) {
      const Object *Holder = One.Address->Base;
      if (!Holder || !Holder->isPrivate() || !One.Address->Terms.empty())
        return true;
      Holders.insert(Holder);
    }
    if ((One.Kind == Event::Return && Carries(One.Held)) ||
        (One.Kind == Event::ScopeEnd && Carries(One.Address)) ||
        (One.Kind == Event::Launch && llvm::any_of(One.Arguments, Carries) &&
         storesHandle(One)) ||
        (One.Kind == Event::Call && !isDestruction(One) &&
         !One.callee().starts_with("cudaCreate") &&
         llvm::any_of(One.Arguments, [&](Value Argument) {
           return Carries(Argument) ||
                  (Argument->Base && Argument->Base->Origin &&
                   Carries(Argument->Base->Origin));
         })))
      return true;
  }
  for (const Object *Holder : Holders) {
    if (Holder->Variable && Holder->Variable->getType().isDestructedType())
      return true;
    IsKept |= Holder->Variable && !Holder->Owner->Caller;
  }
  return !IsKept;
}

/// After an error of CUDA's, little is expected to work.
bool followsStatus(const Event &One) {
  for (const Path *Step = One.When; Step; Step = Step->Outer)
    if (Step->Kind == Path::Branch && (Step->Condition->From & FromStatus))
      return true;
  return false;
}

void findLeak(const Event &Creation, Trace &Run, Unit &Code) {
  // A graph keeps the handles of the launches that it has captured.
  if (!Run.IsComplete || Run.Entry.isMain() ||
      !callsOf("cudaStreamBeginCapture", Run).empty() || escapes(Creation, Run))
    return;
  Values &Build = Run.Build;
  SmallVector<Value> Alive{Run.conditionOf(Creation.When)};
  for (const Event &One :
       ArrayRef(Run.Events).drop_front(&Creation - Run.Events.data())) {
    if (isDestruction(One))
      Alive.push_back(Build.negation(Build.all(
          {Run.conditionOf(One.When, FromIteration | FromStatus),
           isCreatedBy(One.Arguments[0], Creation, Run, /*IfUnknown=*/true)})));
    else if (One.callee() == "cudaDeviceReset" || One.Kind == Event::LoopCut)
      Alive.push_back(Build.negation(Run.conditionOf(One.When)));

    if (One.Kind != Event::Return || followsStatus(One) ||
        Trace::canHold(
            Build.all({Build.all(Alive), Run.conditionOf(One.When)})) != true)
      continue;
    Draft Found(Code, Leak, One.Loc);
    noteEvent(Found, Creation, Creation.placeIn(*One.In), "it is created here");
    Code.report(std::move(Found));
  }
}

/// The owners that a function has as its own variables.
void findOwnersInFlight(const FunctionDecl &Function, Owners &Known,
                        Unit &Code) {
  const auto IsOwner = [&](const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    return Name && Known.destructionBy(Name->getDecl()->getType());
  };
  if (!anyStatement(Function.getBody(), [&](const Stmt &S) {
        return isa<CUDAKernelCallExpr>(S) && anyStatement(&S, IsOwner);
      }))
    return;
  Trace &Run = Code.traces().onHost(Function);
  for (const Event &End : Run.Events) {
    const VarDecl *Owner = End.Kind == Event::ScopeEnd && End.Address->Base
                               ? End.Address->Base->Variable
                               : nullptr;
    const CallExpr *Destruction =
        Owner ? Known.destructionBy(Owner->getType()) : nullptr;
    if (!Destruction || End.In->Caller)
      continue;
    // An owner that is handed on may live longer.
    const FunctionBody &Body = Code.bodyOf(Function);
    if (llvm::any_of(Body.uses(*Owner),
                     [&](const Expr *Use) {
                       const Stmt *User = Body.user(*Use);
                       return isa_and_nonnull<CXXConstructExpr, ReturnStmt>(
                                  User) ||
                              (isa_and_nonnull<CallExpr>(User) &&
                               !isa<CUDAKernelCallExpr>(User));
                     }) ||
        !isa<CXXConstructExpr>(Owner->getInit()->IgnoreImplicit()) ||
        cast<CXXConstructExpr>(Owner->getInit()->IgnoreImplicit())
            ->getConstructor()
            ->isCopyOrMoveConstructor())
      continue;
    for (const Event &Launch : ArrayRef(Run.Events.data(), &End))
      if (Launch.Kind == Event::Launch && Launch.In == End.In &&
          anyStatement(
              Launch.Source,
              [&](const Stmt &S) {
                if (!isa<DeclRefExpr>(S) || namedDecl(cast<Expr>(S)) != Owner)
                  return false;
                // Its width or its pointer is not its handle.
                const auto *Member =
                    dyn_cast_or_null<MemberExpr>(Body.user(cast<Expr>(S)));
                const auto *Part =
                    Member ? dyn_cast<Expr>(
                                 isa<CXXMethodDecl>(Member->getMemberDecl())
                                     ? Body.user(*Member)
                                     : Member)
                           : nullptr;
                return !Part || Part->getType()->isRecordType() ||
                       Code.Context.hasSameUnqualifiedType(
                           Part->getType(), Code.Context.UnsignedLongLongTy);
              }) &&
          mayStillRun(Launch, Run.Build.number(1), End, Run)) {
        Draft Found(Code, OwnerInFlight, End.Loc, nameOf(*Owner));
        Found.note(Launch.Loc, "nothing waits for this launch");
        Found.note(Destruction->getExprLoc(), "the destructor is here");
        Code.report(std::move(Found));
      }
  }
}

/// A temporary that no constructor has given an object.
bool isEmptyOwner(const Expr &Item) {
  const auto *Made = dyn_cast<CXXConstructExpr>(Item.IgnoreImplicit());
  return Made && Made->getNumArgs() == 0 &&
         !Made->getConstructor()->isUserProvided();
}

/// The class that the expression copies with no code of the class's own.
const CXXRecordDecl *copiedBy(const Stmt &S) {
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(&S))
    return calleeName(*Call) == "push_back" && Call->getNumArgs() == 1 &&
                   Call->getRecordDecl() &&
                   Call->getRecordDecl()->isInStdNamespace() &&
                   !isEmptyOwner(*Call->getArg(0))
               ? Call->getArg(0)->getType()->getAsCXXRecordDecl()
               : nullptr;
  const auto *Made = dyn_cast<CXXConstructExpr>(&S);
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(&S);
  const auto *Method =
      Made   ? Made->getConstructor()
      : Call ? dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee())
             : nullptr;
  if (!Method || Method->isUserProvided() ||
      (Made ? !Made->getConstructor()->isCopyOrMoveConstructor() ||
                  Made->isElidable()
            : Call->getOperator() != OO_Equal))
    return nullptr;
  // A variable that is returned is built in its place.
  const auto *Source =
      Made ? dyn_cast_or_null<VarDecl>(namedDecl(*Made->getArg(0))) : nullptr;
  return Source && Source->isNRVOVariable() ? nullptr : Method->getParent();
}

void findCopies(const FunctionDecl &Function, Owners &Known, Unit &Code) {
  forEachStatement(Function, [&](const Stmt &S) {
    const CXXRecordDecl *Class = copiedBy(S);
    const CallExpr *Destruction =
        Class && !Class->isLambda() ? Known.destructionOfCopy(*Class) : nullptr;
    if (!Destruction)
      return;
    Draft Found(Code, CopiedOwner, cast<Expr>(S).getExprLoc(),
                quoted(Code.Context.getCanonicalTagType(Class), Code.Context));
    Found.note(Destruction->getExprLoc(),
               "the destructor is here; pass the bare handle instead");
    Code.report(std::move(Found));
  });
}

class TextureLifetimeCheck : public UnitCheck {
  using UnitCheck::UnitCheck;

  bool supports(const LangOptions &Language) const override {
    return Language.CPlusPlus;
  }

  void check(Unit &Code) override {
    for (Trace *Run : Code.traces().withTextureObjects()) {
      for (const Event *End : callsOf("cudaDestroyTextureObject", *Run))
        if (isDestruction(*End))
          findUseInFlight(*End, *Run, Code);
      for (const Event *Creation : callsOf("cudaCreateTextureObject", *Run))
        findLeak(*Creation, *Run, Code);
    }
    Owners Known(Code);
    if (!Known.isEmpty())
      for (const FunctionDecl *Function : Code.sampleOfFunctions())
        if (!Function->isDependentContext() && !runsOnDeviceAlone(*Function)) {
          findCopies(*Function, Known, Code);
          findOwnersInFlight(*Function, Known, Code);
        }
  }
};

} // namespace

std::unique_ptr<Check> createTextureLifetime(CheckOptions &Options) {
  return std::make_unique<TextureLifetimeCheck>(Options);
}

} // namespace clang::tidy::cuda
