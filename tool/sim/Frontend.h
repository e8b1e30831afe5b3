#ifndef CUDA_TIDY_TOOL_SIM_FRONTEND_H
#define CUDA_TIDY_TOOL_SIM_FRONTEND_H

#include "tool/sim/Options.h"
#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace clang::tidy::cuda::sim {

/// Runs the one compilation in a clang command line, as far as unoptimised IR.
/// Gives null after it has printed errors.
std::unique_ptr<llvm::Module> compileToIr(const Arguments &Command,
                                          llvm::LLVMContext &Context);

} // namespace clang::tidy::cuda::sim

#endif
