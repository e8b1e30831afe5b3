#ifndef CUDA_TIDY_TOOL_SIM_REGISTRATION_H
#define CUDA_TIDY_TOOL_SIM_REGISTRATION_H

#include "tool/sim/DeviceLowering.h"
#include <memory>

namespace clang::tidy::cuda::sim {

/// Links the lowered `Device` into `Host`, with a constructor that registers
/// its kernels and variables with the simulator.
llvm::Error joinSides(llvm::Module &Host, std::unique_ptr<llvm::Module> Device,
                      const DeviceSymbols &Symbols);

} // namespace clang::tidy::cuda::sim

#endif
