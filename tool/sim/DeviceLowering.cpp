#include "tool/sim/DeviceLowering.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace clang::tidy::cuda::sim {
namespace {

enum AddressSpace { GlobalSpace = 1, SharedSpace = 3, ConstantSpace = 4 };

/// The name under which the CPU has what device code calls `Name`, if it does.
std::string counterpartOf(StringRef Name) {
  if (Name.consume_front("__nv_"))
    return ("cufetchSimMath_" + Name).str();
  return StringSwitch<StringRef>(Name)
      .Case("threadIdx", "cufetchSimThreadIdx")
      .Case("blockIdx", "cufetchSimBlockIdx")
      .Case("blockDim", "cufetchSimBlockDim")
      .Case("gridDim", "cufetchSimGridDim")
      .Case("llvm.nvvm.barrier.cta.sync.aligned.all", "cufetchSimBarrier")
      .Case("llvm.nvvm.barrier.cta.red.popc.aligned.all",
            "cufetchSimBarrierCount")
      .Case("llvm.nvvm.barrier.cta.red.or.aligned.all", "cufetchSimBarrierOr")
      .Case("llvm.nvvm.barrier.cta.red.and.aligned.all", "cufetchSimBarrierAnd")
      .StartsWith("llvm.nvvm.membar.", "cufetchSimFence")
      .Case("llvm.nvvm.read.ptx.sreg.clock", "cufetchSimClock")
      .Case("llvm.nvvm.read.ptx.sreg.clock64", "cufetchSimClock64")
      .Case("llvm.trap", "cufetchSimTrap")
      .Case("__assertfail", "cufetchSimAssert")
      .Cases({"cufetchSimAccess", "printf", "malloc", "free",
              "__cxa_pure_virtual"},
             Name)
      .Default("")
      .str();
}

bool isKernel(const Function &Function) {
  return Function.getCallingConv() == CallingConv::PTX_Kernel &&
         !Function.isDeclaration();
}

bool isDeviceVariable(const GlobalVariable &Global) {
  return is_contained({GlobalSpace, ConstantSpace}, Global.getAddressSpace()) &&
         !Global.getName().starts_with("llvm.") &&
         counterpartOf(Global.getName()).empty();
}

bool mayChange(const GlobalVariable &Global) {
  return !Global.isConstant() || Global.isExternallyInitialized() ||
         Global.isDeclaration();
}

/// With `-rdc`, clang renames a static variable when it sees the host use it.
/// Functions that it has written by then still have the old name.
void followRenamedStatics(Module &Device) {
  for (GlobalVariable &Global : Device.globals())
    if (const auto [Old, Hash] = Global.getName().split("__static__");
        !Hash.empty())
      if (GlobalVariable *Stale = Device.getNamedGlobal(Old))
        Stale->replaceAllUsesWith(&Global);
}

/// So that only code which a kernel can reach has to be modelled.
void dropUnreachable(Module &Device, bool IsRelocatable) {
  SmallVector<GlobalValue *> Roots;
  for (GlobalObject &Global : Device.global_objects()) {
    Global.setComdat(nullptr);
    if (Global.isDeclaration() || Global.hasAppendingLinkage())
      continue;
    if (!IsRelocatable)
      Global.setLinkage(GlobalValue::InternalLinkage);
    const auto *Code = dyn_cast<Function>(&Global);
    if (Code ? isKernel(*Code) : Global.getAddressSpace() != 0)
      Roots.push_back(&Global);
  }
  appendToCompilerUsed(Device, Roots);
  ModuleAnalysisManager NoAnalyses;
  GlobalDCEPass().run(Device, NoAnalyses);
}

/// `Inner`, and one chain of its callers up to a kernel.
std::string describeCallers(const Function &Inner) {
  std::string Text;
  SmallPtrSet<const Function *, 8> Seen;
  for (const Function *Next = &Inner; Next && Seen.insert(Next).second;) {
    Text += "\n  in " + demangle(Next->getName());
    const auto Call = find_if(Next->users(), IsaPred<CallBase>);
    Next = Call == Next->user_end() ? nullptr
                                    : cast<CallBase>(*Call)->getFunction();
  }
  return Text;
}

/// Empty if the CPU can do what `Call` does.
std::string describeUnmodelled(const CallBase &Call) {
  if (const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    const StringRef Text = Assembly->getAsmString().trim();
    return Text.empty() ? "" : "inline PTX '" + Text.str() + "'";
  }
  const StringRef Name = Call.getCalledOperand()->getName();
  return Name.starts_with("llvm.nvvm.") && counterpartOf(Name).empty()
             ? "the GPU instruction '" + Name.substr(10).str() + "'"
             : "";
}

Error checkModelled(const Module &Device) {
  for (const Function &Function : Device)
    for (const Instruction &Step : instructions(Function))
      if (const auto *Call = dyn_cast<CallBase>(&Step))
        if (const std::string What = describeUnmodelled(*Call); !What.empty())
          return createStringError("the simulator does not model " + What +
                                   describeCallers(Function));
  return Error::success();
}

/// A GPU saturates where C++ leaves a conversion undefined, and always fuses
/// where a CPU may.
void adoptGpuArithmetic(Function &Function) {
  for (Instruction &Step : make_early_inc_range(instructions(Function))) {
    IRBuilder<> Builder(&Step);
    Value *Replacement = nullptr;
    if (isa<FPToSIInst, FPToUIInst>(Step)) {
      // Narrow integers are converted as 32 bits, and then cut.
      Type *Result = Step.getType();
      Type *Wide = Result->getWithNewBitWidth(
          std::max(Result->getScalarSizeInBits(), 32U));
      Replacement = Builder.CreateTrunc(
          Builder.CreateIntrinsic(Wide,
                                  isa<FPToSIInst>(Step) ? Intrinsic::fptosi_sat
                                                        : Intrinsic::fptoui_sat,
                                  {Step.getOperand(0)}),
          Result);
    } else if (const auto *Call = dyn_cast<CallInst>(&Step);
               Call && Call->getIntrinsicID() == Intrinsic::fmuladd) {
      Replacement = Builder.CreateFMA(Step.getOperand(0), Step.getOperand(1),
                                      Step.getOperand(2));
    }
    if (Replacement) {
      Step.replaceAllUsesWith(Replacement);
      Step.eraseFromParent();
    }
  }
}

/// Makes each function ask for the running device's copy of `Image`.
void redirectToCopy(GlobalVariable &Image) {
  Module &Device = *Image.getParent();
  convertUsersOfConstantsToInstructions(&Image);
  PointerType *Pointer = PointerType::getUnqual(Device.getContext());
  const FunctionCallee FindCopy =
      Device.getOrInsertFunction("cufetchSimVariable", Pointer, Pointer);
  SetVector<Function *> Users;
  for (User *User : Image.users())
    if (auto *Step = dyn_cast<Instruction>(User))
      Users.insert(Step->getFunction());
  for (Function *User : Users) {
    IRBuilder<> Builder(&*User->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value *Copy = Builder.CreateAddrSpaceCast(
        Builder.CreateCall(FindCopy,
                           ConstantExpr::getAddrSpaceCast(&Image, Pointer)),
        Image.getType());
    Image.replaceUsesWithIf(Copy, [&](const Use &Use) {
      const auto *Step = dyn_cast<Instruction>(Use.getUser());
      return Step && Step->getFunction() == User;
    });
  }
}

void replaceByExternal(GlobalValue &Global, StringRef Name) {
  Module &Device = *Global.getParent();
  if (Global.getName() == Name)
    return;
  Constant *External = nullptr;
  if (auto *Type = dyn_cast<FunctionType>(Global.getValueType()))
    External =
        cast<Constant>(Device.getOrInsertFunction(Name, Type).getCallee());
  else
    External = Device.getOrInsertGlobal(Name, Global.getValueType());
  Global.replaceAllUsesWith(ConstantExpr::getPointerBitCastOrAddrSpaceCast(
      External, Global.getType()));
  Global.eraseFromParent();
}

/// Binds what the simulator provides, and keeps the rest apart from host code.
void renameSymbols(Module &Device) {
  for (GlobalValue *Global :
       to_vector(make_pointer_range(Device.global_values()))) {
    const StringRef Name = Global->getName();
    std::string Counterpart =
        Global->isDeclaration() ? counterpartOf(Name) : "";
    if (Global->isDeclaration() && Global->getAddressSpace() == SharedSpace)
      Counterpart = "cufetchSimSharedMemory";
    if (!Counterpart.empty())
      replaceByExternal(*Global, Counterpart);
    else if (!Name.starts_with("llvm.") && !Name.starts_with("cufetchSim"))
      Global->setName(Name + ".device");
  }
}

void adoptHostTarget(Module &Device, const Module &Host) {
  Device.setTargetTriple(Host.getTargetTriple());
  Device.setDataLayout(Host.getDataLayout());
  if (NamedMDNode *Flags = Device.getModuleFlagsMetadata())
    Device.eraseNamedMetadata(Flags);
  const bool ChecksAddresses = any_of(Host, [](const Function &Function) {
    return Function.hasFnAttribute(Attribute::SanitizeAddress);
  });
  for (Function &Function : Device) {
    Function.setCallingConv(CallingConv::C);
    Function.removeFnAttr("target-cpu");
    Function.removeFnAttr("target-features");
    if (Function.isDeclaration())
      continue;
    if (ChecksAddresses)
      Function.addFnAttr(Attribute::SanitizeAddress);
    // x86 would return half of a float4 in x87 registers, which alter NaNs.
    if (Function.getReturnType()->isStructTy()) {
      Function.removeFnAttr(Attribute::OptimizeNone);
      Function.removeFnAttr(Attribute::NoInline);
      Function.addFnAttr(Attribute::AlwaysInline);
    }
  }
  // Code for a GPU takes every symbol for local; a shared library may not.
  for (GlobalValue &Global : Device.global_values())
    if (Global.isDeclaration() || !Global.hasLocalLinkage())
      Global.setDSOLocal(false);
}

uint64_t mostThreadsOf(const Function &Kernel) {
  uint64_t Threads = 0;
  to_integer(Kernel.getFnAttribute("nvvm.maxntid").getValueAsString(), Threads);
  return Threads;
}

} // namespace

Expected<DeviceSymbols> lowerDeviceCode(Module &Device, const Module &Host,
                                        bool IsRelocatable) {
  followRenamedStatics(Device);
  dropUnreachable(Device, IsRelocatable);
  if (Error Unmodelled = checkModelled(Device))
    return Unmodelled;

  DeviceSymbols Symbols;
  for (Function &Function : Device) {
    adoptGpuArithmetic(Function);
    if (isKernel(Function))
      Symbols.Kernels.push_back(
          {Function.getName().str(), &Function, mostThreadsOf(Function)});
  }
  for (GlobalVariable &Global : Device.globals()) {
    if (!isDeviceVariable(Global))
      continue;
    if (mayChange(Global))
      redirectToCopy(Global);
    Global.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
    if (!Global.isDeclaration())
      Symbols.Variables.push_back({Global.getName().str(), &Global});
  }
  renameSymbols(Device);
  adoptHostTarget(Device, Host);
  return Symbols;
}

} // namespace clang::tidy::cuda::sim
