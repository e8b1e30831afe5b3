// Reads a command line of nvcc, GCC or clang, and keeps what affects a parse.

#ifndef CUDA_TIDY_TOOL_INPUT_COMPILERCOMMAND_H
#define CUDA_TIDY_TOOL_INPUT_COMPILERCOMMAND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clang::tidy::cuda::tool {

enum class SourceKind { Cuda, Cxx, C };

struct CompilerCommand {
  std::string Compiler;
  /// Macros, forced includes and language switches, as clang spells them.
  std::vector<std::string> Flags;
  /// Each search flag with its folder, which is absolute.
  std::vector<std::pair<std::string, std::string>> Folders;
  std::optional<SourceKind> Kind;
  /// `c++14`, `gnu11` and the like.
  std::string Standard;
  /// The numbers of the `sm_` and `compute_` targets.
  std::set<unsigned> Architectures;
  std::string CudaPath;
};

/// `Arguments` start with the compiler, or with launchers such as ccache.
llvm::Error readCommand(llvm::ArrayRef<std::string> Arguments,
                        llvm::StringRef Folder, CompilerCommand &Into);

/// Flags alone, in either compiler's spelling.
llvm::Error readFlags(llvm::ArrayRef<std::string> Flags, llvm::StringRef Folder,
                      CompilerCommand &Into);

} // namespace clang::tidy::cuda::tool

#endif
