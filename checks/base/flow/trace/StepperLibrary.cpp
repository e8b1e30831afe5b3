// What the functions of CUDA, CUB and the C++ library do to a trace.

#include "checks/base/flow/Collectives.h"
#include "checks/base/flow/trace/Stepper.h"
#include "checks/base/source/Ownership.h"
#include "llvm/Support/Regex.h"

namespace clang::tidy::cuda {

/// At any depth, as libraries have inner namespaces for their versions.
static bool isWithin(const Decl &D, StringRef Name) {
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
        Namespace && nameOf(*Namespace) == Name)
      return true;
  return false;
}

bool Stepper::isPlainFunction(const FunctionDecl &Callee) const {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const std::string Name =
      (Method ? nameOf(*Method->getParent()) : "").lower() +
      nameOf(Callee).lower();
  // A fence alone makes no thread wait.
  if (StringRef(Name).starts_with("__threadfence"))
    return true;
  if (llvm::any_of(
          std::array{"sync", "barrier", "bar_", "fence", "wait", "arrive",
                     "latch", "semaphore", "pipeline", "atomic", "invoke",
                     "apply", "for_each"},
          [&](StringRef Word) { return StringRef(Name).contains(Word); }))
    return isOnHost() && isCudaFunction(Callee);
  if (Callee.getBuiltinID())
    return true;
  // CUB's operators and iterators, and a method that only reads its storage.
  if (Method && !isOnHost() && isInNamespace(Callee, "cub"))
    return Callee.isOverloadedOperator() ? !StringRef(Name).contains("prefix")
                                         : nameOf(Callee) == "RunLengthDecode";
  return !isProjectCode(Callee.getLocation(), Context.getSourceManager()) &&
         (isWithin(Callee, "std") || isInNamespace(Callee, "wmma") ||
          Callee.getDeclContext()
              ->getEnclosingNamespaceContext()
              ->isTranslationUnit());
}

Value Stepper::builtinVariable(StringRef Name, unsigned Axis) {
  const bool IsThread = Name == "threadIdx", IsShape = Name == "blockDim";
  Result.AsksThread |= IsThread;
  return IsThread  ? Build.atom(Operation::ThreadIndex, FromThread, {}, Axis)
         : IsShape ? Build.atom(Operation::BlockSize, FromShape, {}, Axis)
         : Name == "blockIdx"
             ? Build.atom(Operation::BlockIndex, FromBlock, {}, Axis)
             : Build.atom(Operation::GridSize, FromInput, {}, Axis);
}

Value Stepper::copyOfBuiltin(StringRef Name) {
  const Value Copy = newObject(Object::Local);
  for (const unsigned Axis : {0, 1, 2})
    store(Build.plus(Copy, Axis * sizeOf(Context.UnsignedIntTy)),
          builtinVariable(Name, Axis), Context.UnsignedIntTy);
  return Copy;
}

/// `dim3`, `half2` and their kin have methods where others have plain accesses.
Value Stepper::callNumberMethod(const Invocation &Call) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Call.Callee);
  const StringRef Class =
      Method && Call.This ? nameOf(*Method->getParent()) : "";
  const auto *Made = dyn_cast<CXXConstructExpr>(&Call.Source);
  if (Class == "dim3" && Made && Call.Arguments.size() == 1) {
    store(Call.This, Call.Arguments[0], Made->getType());
    return Call.This;
  }
  const auto *Assignment = dyn_cast<CXXOperatorCallExpr>(&Call.Source);
  if (!Assignment || Assignment->getOperator() != OO_Equal ||
      !(Class.starts_with("__half") || Class.starts_with("__nv_bfloat16")))
    return nullptr;
  const Expr &Source = *Assignment->getArg(1);
  if (Source.isGLValue())
    access(Event::Read, Call.Arguments[0], Source.getType(), Source);
  const bool IsCopy = Context.hasSameUnqualifiedType(
      Source.getType(), Assignment->getArg(0)->getType());
  const Value Partial = partialIn(Call.Arguments[0], Source.getType());
  Value Held =
      IsCopy ? Call.Arguments[0] : unknown(Assignment->getArg(0)->getType());
  if (!IsCopy && Partial)
    fill(Held, sizeOf(Assignment->getArg(0)->getType()), Partial);
  assign(*Assignment->getArg(0), Call.This, Held);
  return Call.This;
}

Value Stepper::callLibrary(const Invocation &Call) {
  const FunctionDecl &Callee = Call.Callee;
  // A project may have its own copy of CUB.
  if (isProjectCode(Callee.getLocation(), Context.getSourceManager()) &&
      !Callee.getBuiltinID() && !isInNamespace(Callee, "cub"))
    return nullptr;
  if (const Value Known = callPlain(Call))
    return Known;
  if (isOnHost())
    return callOnHost(Call);
  if (const Value Known = How == IntoLibraries ? nullptr : callCollective(Call))
    return Known;
  if (const Value Known = callAccess(Call))
    return Known;
  if (const Value Known = callNumberMethod(Call))
    return Known;
  if (isWithin(Callee, "cooperative_groups"))
    return callGroup(Call);
  return isCudaFunction(Callee) || Callee.getBuiltinID() ? callIntrinsic(Call)
                                                         : nullptr;
}

Value Stepper::callPlain(const Invocation &Call) {
  const StringRef Name = nameOf(Call.Callee);
  const ArrayRef<Value> Given = Call.Arguments;
  const QualType Type = Call.Source.getType();
  if (Call.This || Given.empty() ||
      !(isWithin(Call.Callee, "std") || isCudaFunction(Call.Callee) ||
        Call.Callee.getBuiltinID()))
    return nullptr;
  if (Name == "__builtin_expect" || Name == "__builtin_assume_aligned" ||
      (Given.size() == 1 &&
       llvm::is_contained({"move", "forward", "addressof", "as_const"}, Name)))
    return Given[0];
  if (Name == "__builtin_assume" || Name == "__assume") {
    branch(Build.isZero(Given[0]), Call.Source.getExprLoc(), [&](bool Fails) {
      if (Fails)
        jump(Path::Exit, Call.Source.getExprLoc());
    });
    return Given[0];
  }
  if (Name == "memset" && Given.size() == 3 && Given[1]->is(0) &&
      Given[2]->isConstant() && Given[0]->Base && remembers(*Given[0]->Base)) {
    fill(Given[0], Given[2]->Constant, Given[1], Call.Source.getExprLoc());
    return Given[0];
  }
  if (Given.size() != 2)
    return nullptr;
  if (Name == "__mul24" || Name == "__umul24")
    return Build.arithmetic(Operation::Multiply, Given[0], Given[1]);
  if (!Type->isIntegerType() ||
      !llvm::is_contained({"min", "max", "umin", "umax"}, Name))
    return nullptr;
  const bool Refers = Call.Callee.getParamDecl(0)->getType()->isReferenceType();
  const Value A = Refers ? load(Given[0], Type) : Given[0],
              B = Refers ? load(Given[1], Type) : Given[1];
  const Value Chosen = Build.select(
      combine(Name.ends_with("min") ? BO_LT : BO_GT, A, B, Type, Type), A, B);
  if (!Call.Source.isGLValue())
    return Chosen;
  const Value Address = newObject(Object::Local);
  store(Address, Chosen, Type);
  return Address;
}

Value Stepper::callAccess(const Invocation &Call) {
  const std::optional<LibraryAccess> Library = libraryAccess(Call.Callee);
  const auto *Written = dyn_cast<CallExpr>(&Call.Source);
  if (!Library || !Written || Library->Argument >= Call.Arguments.size() ||
      !Written->getArg(Library->Argument)->getType()->isPointerType())
    return nullptr;
  Value Address = Call.Arguments[Library->Argument];
  QualType Item =
      Written->getArg(Library->Argument)->IgnoreImpCasts()->getType();
  Item = Item->isPointerType() ? Item->getPointeeType()
                               : Context.getBaseElementType(Item);
  if (Item->isIncompleteType())
    Item = Context.CharTy;
  const bool IsAtomic = nameOf(Call.Callee).starts_with("atomic");
  if (Library->Kind == LibraryAccess::Tile)
    Address = Build.plus(Address, Build.fresh(FromUnknown), sizeOf(Item));
  if (Event *Added = access(IsAtomic           ? Event::Atomic
                            : Library->IsStore ? Event::Write
                                               : Event::Read,
                            Address, Item, Call.Source)) {
    Added->IsReadOnly = isReadOnlyLoad(Call.Callee);
    if (Library->IsStore && Library->Kind != LibraryAccess::Tile)
      Added->Held = Call.Arguments.back();
  }
  const QualType Type = Call.Source.getType();
  if (!Library->IsStore && Library->Kind != LibraryAccess::Tile &&
      Type->isScalarType())
    return content(Address, Type);
  expose(Call);
  return unknown(Type);
}

Value Stepper::callIntrinsic(const Invocation &Call) {
  const StringRef Name = nameOf(Call.Callee);
  const ArrayRef<Value> Given = Call.Arguments;
  const SourceLocation Loc = Call.Source.getExprLoc();
  const QualType Type = Call.Source.getType();
  if (Name.starts_with("__syncthreads")) {
    record(Event::Barrier, Loc, &Call.Source);
    return Build.fresh(FromInput);
  }
  if (Name == "cudaGridDependencySynchronize") {
    record(Event::DependencyWait, Loc, &Call.Source);
    return unknown(Type);
  }
  // The wait is for a thread's own copies, which may land at once.
  if (Name == "__pipeline_commit" || Name == "__pipeline_wait_prior")
    return unknown(Type);
  if (Name == "__pipeline_memcpy_async" && Given.size() > 2 &&
      Given[2]->isConstant()) {
    if (Event *Copy =
            access(Event::Write, Given[0], Context.CharTy, Call.Source)) {
      Copy->Bytes = Copy->Alignment = std::max<int64_t>(Given[2]->Constant, 1);
      Copy->Retyped = nullptr;
    }
    return unknown(Type);
  }
  if (Name.starts_with("tex") && !Given.empty()) {
    record(Event::Call, Loc, &Call.Source)
        .Arguments.assign(Given.begin(), Given.end());
    expose(Call);
    return unknown(Type);
  }
  static const llvm::Regex OfWarp(
      "^__(syncwarp|(shfl|ballot|any|all|uni|match|reduce)(_[a-z_]+)?)$");
  if (!Name.starts_with("__") || !OfWarp.match(Name))
    return nullptr;
  Event &Added = record(Event::WarpOperation, Loc, &Call.Source);
  Added.Arguments.assign(Given.begin(), Given.end());
  if (Name.contains("sync") && !Given.empty())
    Added.Held = Given[0];
  expose(Call);
  return unknown(Type);
}

Value Stepper::callGroup(const Invocation &Call) {
  const StringRef Name = nameOf(Call.Callee);
  const auto *Written = dyn_cast<CallExpr>(&Call.Source);
  const Expr *Subject = nullptr;
  if (const auto *Member = dyn_cast_or_null<CXXMemberCallExpr>(Written))
    Subject = Member->getImplicitObjectArgument();
  else if (const auto *Static =
               Written ? dyn_cast<MemberExpr>(
                             Written->getCallee()->IgnoreParenImpCasts())
                       : nullptr)
    Subject = Static->getBase();
  else if (Written && Written->getNumArgs() > 0)
    Subject = Written->getArg(0);
  const CXXRecordDecl *Group =
      Subject ? Subject->IgnoreParenImpCasts()->getType()->getAsCXXRecordDecl()
              : nullptr;
  const bool IsBlock = Group && nameOf(*Group) == "thread_block";
  int64_t Tile = 0;
  if (const auto *Instance =
          dyn_cast_or_null<ClassTemplateSpecializationDecl>(Group);
      Instance && nameOf(*Group) == "thread_block_tile" &&
      Instance->getTemplateArgs()[0].getKind() == TemplateArgument::Integral)
    Tile = Instance->getTemplateArgs()[0].getAsIntegral().getExtValue();

  const Value Rank = Build.atom(Operation::ThreadRank, FromThread);
  Result.AsksThread = true;
  if (Name == "thread_rank" && (IsBlock || Tile))
    return IsBlock ? Rank
                   : Build.arithmetic(Operation::Remainder, Rank,
                                      Build.number(Tile));
  if ((Name == "size" || Name == "num_threads") && IsBlock)
    return Build.atom(Operation::BlockSize, FromShape, {}, 3);
  if (IsBlock && (Name == "thread_index" || Name == "group_index"))
    return copyOfBuiltin(Name == "thread_index" ? "threadIdx" : "blockIdx");
  if (Name == "sync" && IsBlock)
    record(Event::Barrier, Call.Source.getExprLoc(), &Call.Source);
  else if (Tile && Tile <= WarpSize && !Name.contains("rank") &&
           !Name.contains("size"))
    record(Event::WarpOperation, Call.Source.getExprLoc(), &Call.Source);
  else if (Written && !Name.contains("rank") && !Name.contains("size") &&
           !Name.ends_with("_index") && !Name.starts_with("this_") &&
           !Name.starts_with("num_") && Name != "tiled_partition")
    return nullptr;
  if (Name != "sync")
    expose(Call);
  return unknown(Call.Source.getType());
}

Value Stepper::callCollective(const Invocation &Call) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Call.Callee);
  const std::optional<Collective> Class =
      Method && Call.This ? collectiveOf(*Method->getParent()) : std::nullopt;
  if (!Class)
    return nullptr;
  // The object is a reference to its storage.
  if (isa<CXXConstructorDecl>(Method)) {
    Value Storage = Call.Arguments.empty() ? nullptr : Call.Arguments[0];
    if (!Storage) {
      Value &Own = Globals[Method->getParent()];
      Storage = Own = Own ? Own : newObject(Object::Shared);
    }
    store(Call.This, Storage, Context.VoidPtrTy);
    return Call.This;
  }
  if (Class->usesStorage(*Method)) {
    const Value Storage = load(Call.This, Context.VoidPtrTy);
    Event &Added =
        record(Event::Collective, Call.Source.getExprLoc(), &Call.Source);
    Added.Address = Storage;
    Added.Bytes = Class->StorageBytes;
    // With a count of valid items, the other threads' do not matter.
    if (Class->givesFirstThreadAlone(*Method) &&
        Call.Arguments.size() == (nameOf(*Method) == "Reduce" ? 2U : 1U))
      Added.Held =
          partialIn(Call.Arguments[0], Method->getParamDecl(0)->getType());
  }
  if (!Class->IsForBlock)
    record(Event::WarpOperation, Call.Source.getExprLoc(), &Call.Source);
  const Invocation Arguments{Call.Source, Call.Callee, nullptr, Call.Arguments};
  if (!callAccess(Arguments))
    expose(Arguments);
  const QualType Type = Call.Source.getType();
  if (!Class->givesFirstThreadAlone(*Method))
    return unknown(Type);
  const Value Partial =
      Build.atom(Operation::Partial, FromPartial | FromUnknown, {},
                 Class->threads(), &Call.Source);
  if (!Type->isRecordType())
    return Partial;
  const Value Made = newObject(Object::Local);
  fill(Made, sizeOf(Type), Partial);
  return Made;
}

Value Stepper::callOnHost(const Invocation &Call) {
  const StringRef Name = nameOf(Call.Callee);
  if (!isCudaFunction(Call.Callee))
    return nullptr;
  if (const RecordDecl *Format = Call.Source.getType()->getAsRecordDecl();
      Format && Name == "cudaCreateChannelDesc" && Call.Arguments.size() == 5) {
    const Value Made = newObject(Object::Local);
    for (const auto &[Field, Argument] :
         llvm::zip(Format->fields(), Call.Arguments))
      store(fieldOf(Made, *Field), Argument, Field->getType());
    return Made;
  }
  if (!llvm::is_contained(
          {"cudaCreateTextureObject", "cudaMallocArray", "cudaMalloc3DArray"},
          Name) ||
      Call.Arguments.empty())
    return nullptr;
  // The call's own store must not cost what is known of its neighbours.
  const Value Target = Call.Arguments[0];
  Invocation Inner = Call;
  Inner.Arguments[0] = Build.number(0);
  const Value Status = passOver(Inner);
  store(Target,
        Build.atom(Operation::Handle, FromHandle, {},
                   int64_t(Result.Events.size()) - 1),
        Context.VoidPtrTy, Call.Source.getExprLoc());
  return Status;
}

void Stepper::executeAssembly(const GCCAsmStmt &Assembly) {
  const std::string Written = Assembly.getAsmString();
  const StringRef Text = Written;
  const SourceLocation Loc = Assembly.getAsmLoc();
  SmallVector<Value, 4> Inputs;
  for (const Expr *Input : Assembly.inputs())
    Inputs.push_back(evaluate(Input));
  if (isStopped())
    return;

  static const llvm::Regex Orders("bar\\.|barrier|wait|fence|membar|atom\\."),
      OfWarp("(shfl|vote|match|redux|warp|elect|mma|matrix)\\.sync"),
      Leaves("(^|[^a-z_.])(exit|trap) *;");
  if (Text.contains("griddepcontrol.wait"))
    record(Event::DependencyWait, Loc);
  else if (OfWarp.match(Text))
    record(Event::WarpOperation, Loc);
  else if (Orders.match(Text))
    record(Event::Fence, Loc);
  if (isReadOnlyLoad(Assembly))
    for (const auto &[Input, Address] : llvm::zip(Assembly.inputs(), Inputs)) {
      const QualType Type = Input->IgnoreParenCasts()->getType();
      if (Type->isPointerType() && Address->Base)
        if (Event *Load = access(Event::Read, Address,
                                 Type->getPointeeType()->isIncompleteType()
                                     ? QualType(Context.CharTy)
                                     : Type->getPointeeType(),
                                 *Input)) {
          Load->Loc = Loc;
          Load->IsReadOnly = true;
        }
    }
  // It may write where an address leads.
  else
    for (const Value Input : Inputs)
      garble(Input);

  for (const Expr *Output : Assembly.outputs())
    assign(*Output, evaluate(Output),
           Text.contains("%laneid") && Assembly.getNumOutputs() == 1 &&
                   Text.count(';') <= 1
               ? Build.arithmetic(Operation::Remainder,
                                  Build.atom(Operation::ThreadRank, FromThread),
                                  Build.number(WarpSize))
               : unknown(Output->getType()));
  if (Leaves.match(Text) && !Text.contains('@'))
    jump(Path::Exit, Loc);
}

} // namespace clang::tidy::cuda
