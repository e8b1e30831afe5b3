// Turns what clang compiled for a GPU into code for the CPU. The functions and
// variables whose names start with `cufetchSim` are in runtime/sim.

#ifndef CUDA_TIDY_TOOL_SIM_DEVICELOWERING_H
#define CUDA_TIDY_TOOL_SIM_DEVICELOWERING_H

#include "llvm/Support/Error.h"
#include <cstdint>
#include <string>
#include <vector>

namespace llvm {
class Function;
class GlobalVariable;
class Module;
} // namespace llvm

namespace clang::tidy::cuda::sim {

/// `Name` is the one by which the host side registers it.
struct Kernel {
  std::string Name;
  llvm::Function *Body;
  uint64_t MostThreads;
};

struct Variable {
  std::string Name;
  llvm::GlobalVariable *Image;
};

struct DeviceSymbols {
  std::vector<Kernel> Kernels;
  std::vector<Variable> Variables;
};

/// Afterwards `Device` can be linked into `Host`, and shares no name with it.
/// The error names what the code uses and the simulator does not model.
llvm::Expected<DeviceSymbols> lowerDeviceCode(llvm::Module &Device,
                                              const llvm::Module &Host,
                                              bool IsRelocatable);

} // namespace clang::tidy::cuda::sim

#endif
