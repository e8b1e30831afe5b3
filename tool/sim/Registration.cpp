// The tables that this file writes are declared in runtime/sim/src/module.h.

#include "tool/sim/Registration.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace clang::tidy::cuda::sim {
namespace {

constexpr StringLiteral TableName = "cufetchSimModuleTable";
/// Before the program's own constructors, which may bind and launch.
constexpr int ConstructorPriority = 101;

Type *storedType(const Argument &Parameter) {
  return Parameter.hasByValAttr() ? Parameter.getParamByValType()
                                  : Parameter.getType();
}

class TableWriter {
public:
  explicit TableWriter(Module &Device)
      : Device(Device), Builder(Device.getContext()) {}

  void write(const DeviceSymbols &Symbols) {
    std::vector<Constant *> Kernels, Variables;
    Kernels.reserve(Symbols.Kernels.size());
    for (const Kernel &Kernel : Symbols.Kernels)
      Kernels.push_back(describe(Kernel));
    Variables.reserve(Symbols.Variables.size());
    for (const Variable &Variable : Symbols.Variables)
      Variables.push_back(describe(Variable));
    GlobalVariable *Table =
        store({store(Kernels), Builder.getInt64(Kernels.size()),
               store(Variables), Builder.getInt64(Variables.size())});
    Table->setName(TableName);
    Table->setLinkage(GlobalValue::ExternalLinkage);
  }

private:
  /// Every field has eight bytes, so a struct serves as an array too.
  GlobalVariable *store(ArrayRef<Constant *> Fields) {
    Constant *Value = ConstantStruct::getAnon(Device.getContext(), Fields);
    return new GlobalVariable(Device, Value->getType(), true,
                              GlobalValue::PrivateLinkage, Value);
  }

  Constant *text(StringRef Text) {
    return Builder.CreateGlobalString(Text, "", 0, &Device);
  }

  Constant *sizeOf(Type *Type) {
    return Builder.getInt64(Device.getDataLayout().getTypeAllocSize(Type));
  }

  Constant *describe(const Kernel &Kernel) {
    std::vector<Constant *> Sizes;
    for (const Argument &Parameter : Kernel.Body->args())
      Sizes.push_back(sizeOf(storedType(Parameter)));
    return ConstantStruct::getAnon(
        {text(Kernel.Name), writeEntry(*Kernel.Body), store(Sizes),
         Builder.getInt64(Sizes.size()), Builder.getInt64(Kernel.MostThreads)});
  }

  Constant *describe(const Variable &Variable) {
    return ConstantStruct::getAnon(
        {text(Variable.Name),
         ConstantExpr::getAddrSpaceCast(Variable.Image, Builder.getPtrTy()),
         sizeOf(Variable.Image->getValueType())});
  }

  /// Calls `Body` with the arguments whose addresses it is given.
  Function *writeEntry(Function &Body) {
    PointerType *Pointer = Builder.getPtrTy();
    Function *Entry = Function::Create(
        FunctionType::get(Builder.getVoidTy(), Pointer, false),
        GlobalValue::InternalLinkage, Body.getName() + ".entry", Device);
    Builder.SetInsertPoint(BasicBlock::Create(Device.getContext(), "", Entry));
    std::vector<Value *> Values;
    for (const Argument &Parameter : Body.args()) {
      Value *Address = Builder.CreateLoad(
          Pointer, Builder.CreateConstGEP1_32(Pointer, Entry->getArg(0),
                                              Parameter.getArgNo()));
      Values.push_back(Parameter.hasByValAttr()
                           ? Address
                           : Builder.CreateLoad(Parameter.getType(), Address));
    }
    Builder.CreateCall(&Body, Values)
        ->setAttributes(
            Body.getAttributes().removeFnAttributes(Device.getContext()));
    Builder.CreateRetVoid();
    return Entry;
  }

  Module &Device;
  IRBuilder<> Builder;
};

/// Clang's calls of the CUDA runtime's private functions go to the simulator,
/// whose own take the same arguments or the first few of them.
void redirectHostCalls(Module &Host) {
  const std::pair<StringRef, StringRef> Renames[] = {
      {"__cudaRegisterFunction", "cufetchSimRegisterKernel"},
      {"__cudaRegisterVar", "cufetchSimRegisterVariable"},
      {"__cudaPushCallConfiguration", "cufetchSimPushConfiguration"},
      {"__cudaPopCallConfiguration", "cufetchSimPopConfiguration"}};
  for (const auto &[From, To] : Renames)
    if (Function *Callee = Host.getFunction(From))
      Callee->setName(To);
}

/// nvcc gives a kernel's stub the kernel's own name, by which plain C++ knows
/// it. Clang adds a prefix.
void nameStubsAsNvcc(Module &Host) {
  const Function *Register = Host.getFunction("__cudaRegisterFunction");
  if (!Register)
    return;
  for (const User *Use : Register->users()) {
    auto *Stub = cast<Function>(Use->getOperand(1));
    if (StringRef Name; !Stub->hasLocalLinkage() &&
                        getConstantStringInfo(Use->getOperand(2), Name))
      GlobalAlias::create(GlobalValue::WeakAnyLinkage, Name, Stub);
  }
}

/// Empties the functions that would hand a GPU binary to the driver.
void dropGpuBinary(Module &Host) {
  for (const StringRef Name : {"__cuda_module_ctor", "__cuda_module_dtor"})
    if (Function *Hook = Host.getFunction(Name)) {
      Hook->deleteBody();
      Hook->setLinkage(GlobalValue::InternalLinkage);
      IRBuilder<>(BasicBlock::Create(Host.getContext(), "", Hook))
          .CreateRetVoid();
    }
  for (GlobalAlias &Alias : make_early_inc_range(Host.aliases()))
    if (Alias.getName().starts_with("__fatbinwrap"))
      Alias.eraseFromParent();
}

/// Clang leaves the host's copy of a device variable undefined.
void zeroShadows(Module &Host, const DeviceSymbols &Symbols) {
  for (const Variable &Variable : Symbols.Variables)
    if (GlobalVariable *Shadow = Host.getNamedGlobal(Variable.Name);
        Shadow && Shadow->hasInitializer() &&
        isa<UndefValue>(Shadow->getInitializer()))
      Shadow->setInitializer(Constant::getNullValue(Shadow->getValueType()));
}

void writeConstructor(Module &Host, GlobalVariable &Table) {
  IRBuilder<> Builder(Host.getContext());
  Function *Constructor = Function::Create(
      FunctionType::get(Builder.getVoidTy(), false),
      GlobalValue::InternalLinkage, "cufetchSimConstructor", Host);
  Builder.SetInsertPoint(
      BasicBlock::Create(Host.getContext(), "", Constructor));
  Builder.CreateCall(Host.getOrInsertFunction("cufetchSimRegisterModule",
                                              Builder.getVoidTy(),
                                              Builder.getPtrTy()),
                     &Table);
  if (Function *Register = Host.getFunction("__cuda_register_globals"))
    Builder.CreateCall(Register, &Table);
  Builder.CreateRetVoid();
  appendToGlobalCtors(Host, Constructor, ConstructorPriority);
}

} // namespace

Error joinSides(Module &Host, std::unique_ptr<Module> Device,
                const DeviceSymbols &Symbols) {
  TableWriter(*Device).write(Symbols);
  nameStubsAsNvcc(Host);
  redirectHostCalls(Host);
  dropGpuBinary(Host);
  zeroShadows(Host, Symbols);
  if (Linker::linkModules(Host, std::move(Device)))
    return createStringError("the host and device sides do not link");
  GlobalVariable &Table = *Host.getNamedGlobal(TableName);
  Table.setLinkage(GlobalValue::InternalLinkage);
  writeConstructor(Host, Table);
  return Error::success();
}

} // namespace clang::tidy::cuda::sim
