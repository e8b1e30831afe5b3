// Reads a command line of nvcc, GCC or clang, and keeps what affects a parse.

#pragma once

#include "checks/base/cuda/Targets.h"
#include "checks/base/source/IncludeGraph.h"

namespace clang::tidy::cuda {

enum class SourceKind { Cuda, Cxx, C };

/// By a program's name: CUDA for nvcc, C for `gcc`, and nothing for `make`.
std::optional<SourceKind> languageOfCompiler(StringRef Program);

enum class Product {
  /// No build says.
  Unknown,
  /// An object file, a library or a program.
  Linked,
  /// PTX, a cubin or a fatbin, which the driver loads.
  Module,
};

struct CompilerCommand {
  std::string Compiler;
  /// Macros, forced includes and language switches, as clang spells them.
  std::vector<std::string> Flags;
  SearchPath Folders;
  std::optional<SourceKind> Kind;
  /// `c++14`, `gnu11` and the like.
  std::string Standard;
  /// The numbers of the `sm_` and `compute_` targets.
  std::set<unsigned> Architectures;
  /// What the source is compiled for. A `-code` says only how it is assembled.
  std::set<DeviceTarget> Targets;
  /// It asks for all that the toolkit has.
  bool HasAllTargets = false;
  /// nvcc's options about linkage that are `false`, with one dash.
  std::set<std::string> TurnedOff;
  std::string CudaPath;
  Product Output = Product::Unknown;

  bool isNvcc() const;
  /// `Kind`, or else what the file's extension says; `Fallback` for a header.
  SourceKind kindOf(StringRef File, SourceKind Fallback) const;
};

/// `Arguments` start with the compiler, or with launchers such as ccache.
llvm::Error readCommand(llvm::ArrayRef<std::string> Arguments,
                        llvm::StringRef Folder, CompilerCommand &Into);

/// Flags alone, in either compiler's spelling.
llvm::Error readFlags(llvm::ArrayRef<std::string> Flags, llvm::StringRef Folder,
                      CompilerCommand &Into);

/// Adds what nvcc takes from `NVCC_PREPEND_FLAGS` and `NVCC_APPEND_FLAGS`.
llvm::Error readNvccEnvironment(llvm::StringRef Folder, CompilerCommand &Into);

} // namespace clang::tidy::cuda
