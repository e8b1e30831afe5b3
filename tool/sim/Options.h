#ifndef CUDA_TIDY_TOOL_SIM_OPTIONS_H
#define CUDA_TIDY_TOOL_SIM_OPTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace clang::tidy::cuda::sim {

using Arguments = std::vector<std::string>;

/// The command line, which is a subset of nvcc's.
struct Options {
  Arguments Inputs;
  std::string Output;
  std::string DependencyFile;
  std::string CudaPath;
  std::string Architecture = "sm_80";
  /// Flags in clang's spelling, by the steps that take them.
  Arguments Preprocessor, Standard, CodeGeneration, Host, Linker;
  bool CompileOnly = false;
  bool AllInputsAreCuda = false;
  bool IsRelocatable = false;
  bool FusesMultiplyAdd = true;
  bool HasDebugInfo = false;
  bool WantsHelp = false;
};

llvm::Expected<Options> parseOptions(llvm::ArrayRef<const char *> Words);

extern const char Usage[];

} // namespace clang::tidy::cuda::sim

#endif
